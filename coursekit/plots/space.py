"""Samples with three features, and a plane between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coursekit.core.arrays import Vector
from coursekit.core.validation import as_labels, as_matrix, as_vector, unique_labels
from coursekit.plots.canvas import COLORS, MARKERS
from coursekit.plots.text import caption, plain_names


def lifted(
    ax: Any,
    Z: Any,
    y: Any,
    w: Any,
    b: float,
    *,
    names: Sequence[str] = ("$z_1$", "$z_2$", "$z_3$"),
    bowl: bool = False,
) -> None:
    """Draw the rows of Z, shape (n, 3), their shadows on the floor, and the plane ⟨w, z⟩ + b = 0.

    Make the axes with ``figure(subplot_kw={"projection": "3d"})``. `names` label them.
    `bowl` adds the surface z₃ = z₁² + z₂², the curve in which the plane cuts it, and its shadow.
    """
    Z, w = as_matrix(Z, "Z"), as_vector(w, "w", 3)
    classes, codes = unique_labels(as_labels(y, len(Z)))
    if Z.shape[1] != 3 or w[2] == 0:
        raise ValueError("Z needs three columns, and w[2] must not be 0, or the plane is upright.")
    low, high = Z.min(axis=0), Z.max(axis=0)
    across, along = np.meshgrid(*np.column_stack([low, high])[:2])
    # Seen from above, the plane covers what is below it. Matplotlib would sort whole classes.
    ax.computed_zorder = False
    heights = -(w[0] * across + w[1] * along + b) / w[2]
    ax.plot_surface(across, along, heights, color="0.6", alpha=0.35, edgecolor="black", zorder=2)
    above = (Z @ w + b) / w[2] > 0
    ax.scatter(*Z.T[:2], low[2], color="0.8", s=6, depthshade=False, zorder=0)
    entries = ["$y = -1$", "$y = +1$"] if classes.tolist() == [-1, 1] else plain_names(classes)
    for k, entry in enumerate(entries):
        look = {"color": COLORS[k % len(COLORS)], "marker": MARKERS[k % len(MARKERS)], "s": 18}
        ax.scatter(*Z[(codes == k) & ~above].T, **look, depthshade=False, zorder=1, label=entry)
        ax.scatter(*Z[(codes == k) & above].T, **look, depthshade=False, zorder=3)
    if bowl:
        _bowl(ax, w, b, low[2], high[2])
    ax.set(xlabel=caption(names[0]), ylabel=caption(names[1]), zlabel=caption(names[2]))
    ax.set_zlim(low[2], high[2])
    ax.locator_params(nbins=4)
    ax.view_init(elev=9, azim=-55)
    ax.legend(loc="upper left", handletextpad=0.3)


def _bowl(ax: Any, w: Vector, b: float, floor: float, top: float) -> None:
    angles = np.linspace(0, 2 * np.pi, 73)
    ring = np.array([np.cos(angles), np.sin(angles)])
    radii = np.linspace(np.sqrt(max(floor, 0)), np.sqrt(top), 25)[:, None]
    mesh = radii * ring[0], radii * ring[1], radii**2 * np.ones_like(angles)
    ax.plot_wireframe(*mesh, rstride=24, cstride=6, color="0.55", linewidth=0.5, zorder=0.5)
    # Put z₃ = z₁² + z₂² into the plane's equation, and complete the squares.
    centre = -w[:2] / (2 * w[2])
    if (radius2 := centre @ centre - b / w[2]) > 0:
        cut = centre[:, None] + np.sqrt(radius2) * ring
        ax.plot(*cut, np.sum(cut**2, axis=0), color="black", zorder=2.5)
        ax.plot(*cut, floor, color="black", linestyle="--", linewidth=1, zorder=0.5)
