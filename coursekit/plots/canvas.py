"""Make a figure, and show it in a notebook with a description for those who cannot see it."""

import base64
import io
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from coursekit.plots.layout import LABELS, enlarge_labels, layout_of

COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999", "#000000")
"""Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness."""

MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<")  # classes differ in shape too


def figure(
    columns: int = 1, rows: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes: one Axes, or an array of them.

    `size` is (width, height) in inches, and other options go to Matplotlib's ``subplots``.
    The figure is not registered with pyplot, so nothing appears until `show` is called.
    """
    size = size or ((6.0, 4.2) if columns == rows == 1 else (9.0, 0.4 + 3.4 * rows))
    fig = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    FigureCanvasAgg(fig)
    axes = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=COLORS)
        ax.tick_params(labelsize=LABELS)  # now, so that fewer ticks are chosen
        ax.spines[["top", "right"]].set_visible(False)
    return fig, axes


def show(fig: Figure, alt: str) -> None:
    """Display the figure. `alt` says in a sentence what it shows."""
    enlarge_labels([fig])
    fig.canvas.draw()
    data, metadata = picture(fig, alt)
    display(data, metadata=metadata, raw=True)


def picture(fig: Figure, alt: str, *, quick: bool = False) -> tuple[dict, dict]:
    """What is on the figure's canvas now, as Jupyter's (data, metadata) for a PNG."""
    pixels = Image.fromarray(np.asarray(fig.canvas.buffer_rgba()))  # type: ignore[attr-defined]
    file = io.BytesIO()
    pixels.convert("RGB").save(file, "PNG", compress_level=1 if quick else 6)
    png = base64.b64encode(file.getvalue()).decode("ascii")
    about = {"alt": alt} if quick else {"alt": alt, **layout_of(fig)}
    return {"image/png": png, "text/plain": alt}, {"image/png": about}
