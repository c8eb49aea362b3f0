"""Pictures that are laid out in rows and columns: a confusion matrix, and a set of small images."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from coursekit.core.validation import as_matrix, check_integer
from coursekit.plots.canvas import COLORS
from coursekit.plots.layout import LABELS
from coursekit.plots.text import caption, plain_names

SIGNED = LinearSegmentedColormap.from_list("signed", [COLORS[0], "white", COLORS[1]])
LONGEST_CLASS = 20  # a longer name would take the matrix's room
GAP, TITLE = 0.12, 0.3  # the room beside an image and above it, in widths of an image


def confusion(
    ax: Axes, counts: Any, labels: Sequence[Any] | None = None, *, by_row: bool = False
) -> None:
    """Draw a confusion matrix, indexed [true, predicted], with its classes named by `labels`.

    Right answers are blue and errors orange, on one scale: a cell is as dark as its count is large.
    The counts of errors are bold, so that a few can still be found. Cells that hold 0 stay empty.
    With `by_row`, a cell is as dark as its share of its row, so that a rare class shows too.
    """
    counts = as_matrix(counts, "counts")
    names = plain_names(range(len(counts)) if labels is None else labels, LONGEST_CLASS)
    K = len(names)
    if counts.shape != (K, K):
        raise ValueError(
            f"counts has shape {counts.shape}, but {K} classes need shape ({K}, {K}). "
            "Make it with metrics.confusion_matrix(y_true, y_pred, labels=labels)."
        )
    whole = counts.sum(axis=1, keepdims=True) if by_row else counts.max()
    shade = np.where(np.eye(K), -counts, counts) / np.where(whole, whole, 1)
    # Pale enough for black text. Cells stretch, or long names would leave only a small square.
    wordy = len("".join(names)) > 24 and max(map(len, names)) > 3
    ax.imshow(0.6 * shade, cmap=SIGNED, vmin=-1, vmax=1, aspect="auto" if wordy else "equal")
    size = min(LABELS, 140 / K)
    for true, predicted in np.argwhere(counts):
        text = np.format_float_positional(counts[true, predicted], precision=2, trim="-")
        weight = "normal" if true == predicted else "bold"
        ax.text(predicted, true, text, ha="center", va="center", fontsize=size, weight=weight)
    # Long names are written once, beside the rows, and the columns refer to them by number.
    numbers = [f"({k + 1})" for k in range(K)]
    rows = [f"{name} {number}" for name, number in zip(names, numbers, strict=True)]
    ax.set_xticks(range(K), numbers if wordy else names, fontsize=size)
    ax.set_yticks(range(K), rows if wordy else names, fontsize=size)
    ax.set(xlabel="predicted class", ylabel="true class")


def images(
    ax: Axes,
    pictures: Any,
    titles: Sequence[Any] | None = None,
    *,
    columns: int = 10,
    signed: bool = False,
) -> None:
    """Tile `pictures`, of shape (m, height, width), on one Axes and on one scale of colours.

    Large values are dark, like ink. With `signed`, positive values are orange, 0 is white, and
    negative values are blue.
    """
    pictures = np.asarray(pictures, dtype=float)
    if pictures.ndim != 3 or pictures.size == 0:
        raise ValueError(
            f"pictures has shape {pictures.shape}, but (images, height, width) is needed. "
            "For rows of 64 pixels, try pictures.reshape(-1, 8, 8)."
        )
    if titles is not None and len(titles) != len(pictures):
        raise ValueError(f"There are {len(titles)} titles for {len(pictures)} pictures.")
    columns = min(check_integer(columns, "columns"), len(pictures))
    height, above = pictures.shape[1] / pictures.shape[2], GAP if titles is None else TITLE
    largest = np.abs(pictures).max() or 1
    low, high = (-largest, largest) if signed else (pictures.min(), pictures.max())
    for i, picture in enumerate(pictures):
        left, top = i % columns * (1 + GAP), i // columns * (height + above)
        right, bottom = left + 1, top + height
        colours = SIGNED if signed else "gray_r"
        ax.imshow(picture, cmap=colours, vmin=low, vmax=high, extent=(left, right, bottom, top))
        ax.fill([left, right, right, left], [top, top, bottom, bottom], fill=False, color="0.75")
        if titles is not None:
            ax.text(left + 0.5, top - 0.03, caption(titles[i]), ha="center", va="bottom")
    ax.set(xlim=(-GAP, columns * (1 + GAP)), ylim=(bottom + GAP, -above))
    ax.set_axis_off()
