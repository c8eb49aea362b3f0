"""Samples, lines and decision regions in the plane of two features.

Call `samples` first: it fixes the visible area, which the others then fill.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from coursekit.core.arrays import Matrix
from coursekit.core.validation import as_labels, as_matrix, as_vector, unique_labels
from coursekit.plots.canvas import COLORS, MARKERS
from coursekit.plots.text import caption, plain_names

Limits = tuple[float, float, float, float]
Style = dict[str, Any]
TINT = 0.16  # a region's share of its class's colour; the rest is white


def limits_around(X: Matrix, *, pad: float = 0.1, equal: bool = True) -> Limits:
    """(left, right, bottom, top) around the rows of X, and never a thin strip if `equal`."""
    low, high = X.min(axis=0), X.max(axis=0)
    extent = np.where(high > low, high - low, 1.0)
    if equal:
        extent = np.maximum(extent, 0.6 * extent.max())
    half = (0.5 + pad) * extent
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return left, right, bottom, top


def samples(
    ax: Axes,
    X: Any,
    y: Any,
    *,
    names: Sequence[str] = ("$x_1$", "$x_2$"),
    classes: Sequence[Any] | None = None,
    limits: Limits | None = None,
    equal: bool = True,
    legend: bool | str = True,
    **style: Any,
) -> None:
    """Draw the rows of X, shape (n, 2), with a colour and a marker for each class in y.

    `names` label the axes. `classes` fixes the order of the colours, which is sorted by default.
    `limits` is (left, right, bottom, top). `equal` gives both axes one scale, so that distances
    and angles are true. `legend` may name a corner. Other options go to ``scatter``.
    """
    X = as_matrix(X)
    y = as_labels(y, len(X))
    if X.shape[1] != 2:
        raise ValueError(f"X has {X.shape[1]} columns, but a picture needs two. Try X[:, :2].")
    classes = unique_labels(y)[0].tolist() if classes is None else list(classes)
    area = style.pop("s", 34 if len(X) <= 250 else 15)
    entries = ["$y = -1$", "$y = +1$"] if classes == [-1, 1] else plain_names(classes)
    for k, (label, name) in enumerate(zip(classes, entries, strict=True)):
        marker = MARKERS[k % len(MARKERS)]
        look: Style = {"color": COLORS[k % len(COLORS)], "marker": marker, "zorder": 3}
        size = area * (1.4 if marker in ("^", "v", "<", "*") else 1)  # these look smaller
        look |= {"s": size, "label": name, "edgecolors": "white", "linewidths": 0.4}
        ax.scatter(*X[y == label].T, **(look | style))
    left, right, bottom, top = limits or limits_around(X, equal=equal)
    ax.set(xlim=(left, right), ylim=(bottom, top))
    ax.set(xlabel=caption(names[0]), ylabel=caption(names[1]))
    ax.set_aspect("equal" if equal else "auto")
    if legend:
        spots = (X - [left, bottom]) / [right - left, top - bottom]
        corner = _emptiest_corner(spots, len(classes)) if legend is True else legend
        ax.legend(loc=corner, handletextpad=0.3)  # type: ignore[call-overload]


def _emptiest_corner(spots: Matrix, entries: int) -> str:
    """Where a legend hides the fewest spots, which are given as fractions of the axes."""
    across, up = spots.T
    width, height = 0.36, 0.07 + 0.08 * entries
    sides = {"left": across < width, "right": across > 1 - width}
    levels = {"upper": up > 1 - height, "lower": up < height}
    hidden = {f"{a} {b}": np.sum(levels[a] & sides[b]) for a in levels for b in sides}
    return min(hidden, key=hidden.__getitem__)


def highlight(ax: Axes, points: Any, **style: Any) -> None:
    """Put a ring around one point, or around each row of `points`."""
    ring: Style = {"s": 130, "facecolors": "none", "edgecolors": "black", "linewidths": 1.2}
    ring |= {"zorder": 4, **style}
    ax.scatter(*np.reshape(points, (-1, 2)).T, **ring)


def line(ax: Axes, w: Any, b: float = 0.0, *, shade: bool = False, **style: Any) -> None:
    """Draw the line ⟨w, x⟩ + b = 0; with `shade`, tint each side in its class's colour.

    w = 0 has no line, and gets none. Other options go to ``plot``.
    """
    w = as_vector(w, "w", 2)
    if not w.any():
        if shade:
            regions(ax, lambda X: np.full(len(X), int(b > 0)), classes=[0, 1], resolution=2)
        return
    length = np.hypot(*w)
    normal, along = w / length, np.array([-w[1], w[0]]) / length
    centre = np.array([np.mean(ax.get_xlim()), np.mean(ax.get_ylim())])
    distance = (w @ centre + b) / length
    reach = np.hypot(np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim()))  # enough to leave the picture
    ends = centre - distance * normal + np.outer([-reach, reach], along)
    ax.set_autoscale_on(False)
    look: Style = {"color": "black", "linewidth": 1.6, "zorder": 2}
    ax.plot(*ends.T, **(look | style))
    for k, side in enumerate((-1, 1) if shade else ()):
        far = ends[::-1] + side * (abs(distance) + reach) * normal
        ax.fill(*np.vstack([ends, far]).T, color=tint(k), linewidth=0, zorder=0)


def arrow(ax: Axes, start: Any, step: Any, text: str = "", *, color: str = "black") -> None:
    """Draw the vector `step` from the point `start`, with `text` just beyond its tip."""
    start, step = as_vector(start, "start", 2), as_vector(step, "step", 2)
    if not step.any():
        return
    head = {"arrowstyle": "-|>", "color": color, "linewidth": 1.6, "shrinkA": 0, "shrinkB": 0}
    tip, beyond = tuple(start + step), tuple(11 * step / np.hypot(*step))
    ax.annotate("", tip, tuple(start), arrowprops=head, zorder=5)
    if text:
        place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}
        ax.annotate(caption(text), tip, beyond, color=color, zorder=5, **place)


def grid(ax: Axes, resolution: int) -> Matrix:
    """Points that cover the visible area, row by row from the bottom. Shape (resolution², 2)."""
    x1, x2 = np.linspace(*ax.get_xlim(), resolution), np.linspace(*ax.get_ylim(), resolution)
    return np.stack(np.meshgrid(x1, x2), axis=-1).reshape(-1, 2)


def tint(k: int) -> tuple[float, ...]:
    """The pale colour of the region of class k."""
    return tuple(1 - TINT * (1 - np.array(to_rgb(COLORS[k % len(COLORS)]))))


def regions(
    ax: Axes,
    model: Any,
    *,
    classes: Sequence[Any] | None = None,
    resolution: int = 200,
) -> None:
    """Tint each point by its predicted class, and draw the boundaries between the classes.

    `model` is a fitted classifier, or a function from points (m, 2) to labels, which then needs
    `classes`. With a classifier's scores the boundaries are smooth even at a low `resolution`.
    """
    points = grid(ax, resolution)
    lead = _leads(model, points, classes).reshape(resolution, resolution, -1)
    x1, x2 = points.T.reshape(2, resolution, resolution)
    ax.set_autoscale_on(False)
    for k in np.flatnonzero((lead > 0).any(axis=(0, 1))).tolist():
        # Matplotlib's `contourf` and `contour` would spend most of their time on a colour map.
        tracer: Any = contour_generator(
            x1, x2, lead[..., k], fill_type="OuterCode", line_type="SeparateCode"
        )
        area = _joined(*tracer.filled(0, np.inf))
        ax.add_artist(PathPatch(area, color=tint(k), linewidth=0, antialiased=False, zorder=0))
        if (lead[..., k] < 0).any() and not (lead.shape[2] == 2 and k == 0):
            look: Style = {"fill": False, "linewidth": 1.2, "joinstyle": "round", "zorder": 2}
            ax.add_artist(PathPatch(_joined(*tracer.lines(0)), color="black", **look))


def _joined(corners: list[Matrix], codes: list[np.ndarray]) -> Path:
    return Path.make_compound_path(*map(Path, corners, codes))


def _leads(model: Callable | Any, points: Matrix, classes: Sequence[Any] | None) -> Matrix:
    """For each point and class, a number that is positive where that class wins."""
    if hasattr(model, "decision_function"):
        scores = model.decision_function(points)
        if scores.ndim == 1:
            return np.column_stack([-scores, scores])
        ranked = np.sort(scores, axis=1)
        best, second = ranked[:, -1:], ranked[:, -2:-1]
        if (best > second).all():
            return scores - np.where(scores == best, second, best)
    labels = np.asarray(getattr(model, "predict", model)(points))
    known = getattr(model, "classes_", unique_labels(labels)[0]) if classes is None else classes
    return np.column_stack([np.where(labels == label, 1.0, -1.0) for label in known])
