"""The outline of a Gaussian in the plane."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes


def ellipses(ax: Axes, mean: Any, covariance: Any, **style: Any) -> None:
    """Mark the mean, and draw the curves of equal density one and two deviations from it."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = circle * np.sqrt(variances.clip(0)) @ directions.T
    look: dict[str, Any] = {"color": "black", "linewidth": 1.6, "zorder": 4} | style
    for radius in (1, 2):
        ax.plot(*(mean + radius * outline).T, **look)
    ax.plot(*mean, marker="+", markersize=10, markeredgewidth=2, **look)
