"""A first look at a table whose columns hold numbers, categories and gaps."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from coursekit.core.arrays import Vector
from coursekit.core.validation import as_labels, check_integer, unique_labels
from coursekit.plots.canvas import COLORS, MARKERS, figure
from coursekit.plots.text import plain, plain_names

MOST_CATEGORIES = 4  # on one axis; the rarer ones share a place
MOST_POINTS = 600  # more would hide each other
MOST_CLASSES = 12  # more names would overlap
ROOM = 28  # letters that fit side by side under a panel
JITTER = 0.25
PANELS_IN_A_ROW = 4


def columns_by_class(X: Any, y: Any, *, most: int = 8) -> Figure:
    """A panel for each of the first `most` columns of X, with a strip of points for each class.

    The points are shaken a little along any axis of classes or categories, so that all show.
    """
    table = pd.DataFrame(X).iloc[:, : check_integer(most, "most")]
    classes, codes = unique_labels(as_labels(y, len(table)))
    rows, rng = some_rows(len(table)), np.random.default_rng(0)
    across, down = min(table.shape[1], PANELS_IN_A_ROW), math.ceil(table.shape[1] / PANELS_IN_A_ROW)
    height = 1.3 + 0.3 * min(len(classes), MOST_CLASSES)
    fig, _ = figure(across, down, size=(min(9.9, 2 + 2.5 * across), height * down), sharey=True)
    heights = codes + rng.uniform(-JITTER, JITTER, len(codes))
    for ax, (name, column) in zip(fig.axes, table.items(), strict=False):
        places = place_on_axis(ax.xaxis, column, str(name), rng)
        scatter_classes(ax, places[rows], heights[rows], codes[rows], classes, size=9)
    for ax in fig.axes[table.shape[1] :]:
        ax.set_axis_off()
    named = range(0, len(classes), math.ceil(len(classes) / MOST_CLASSES))
    fig.axes[0].set_yticks(named, plain_names(classes[named], 20))
    fig.axes[0].invert_yaxis()
    return fig


def some_rows(n: int) -> Any:
    """The positions of at most MOST_POINTS of n rows; the same ones every time."""
    return np.random.default_rng(0).permutation(n)[:MOST_POINTS]


def place_on_axis(axis: Any, column: pd.Series, name: str, rng: np.random.Generator) -> Vector:
    """Label an axis for this column, and return each cell's place on it; NaN for a gap."""
    axis.set_label_text(plain(name, ROOM))
    axis.set_major_formatter(ScalarFormatter(useOffset=False))
    for tick in axis.majorTicks if axis.axis_name == "x" else ():
        tick.label1.set(rotation=0, ha="center")  # an explorer's last column may have slanted them
    if column.dtype.kind in "iuf":
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
        return column.to_numpy(dtype=float, na_value=np.nan)
    text = column.astype(object).map(str, na_action="ignore")
    counts = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    shown = sorted(counts.index[: MOST_CATEGORIES - (len(counts) > MOST_CATEGORIES)])
    names = plain_names(shown, 14) + ["(other)"] * (len(counts) > len(shown))
    crowded = axis.axis_name == "x" and len(names) * max(map(len, names), default=0) > ROOM
    slant = {"rotation": 25, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(range(len(names)), names, **slant)
    places = np.array([shown.index(value) if value in shown else len(shown) for value in text])
    return np.where(text.isna(), np.nan, places + rng.uniform(-JITTER, JITTER, len(text)))


def scatter_classes(
    ax: Axes, across: Vector, up: Vector, codes: Any, classes: Any, *, size: float
) -> None:
    """The points, with a colour and a marker for each class."""
    for k, name in enumerate(plain_names(classes, 20)):
        look: dict[str, Any] = {
            "color": COLORS[k % len(COLORS)],
            "marker": MARKERS[k % len(MARKERS)],
            "snap": False,  # rounded to whole pixels, the arms of a small cross vanish
        }
        ax.scatter(
            across[codes == k], up[codes == k], s=size, linewidths=0, alpha=0.7, label=name, **look
        )
