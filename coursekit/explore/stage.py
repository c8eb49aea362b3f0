"""A figure that can be redrawn quickly.

Most of Matplotlib's time goes into axes: their layout, ticks and labels. So the empty axes are
drawn once and kept as pixels, and only what a scene adds is drawn over them.
"""

from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from coursekit.plots.canvas import COLORS, figure
from coursekit.plots.layout import enlarge_labels

MAX_BACKGROUNDS = 32  # each takes about 1.5 MB


class Stage:
    """One figure, reused for scene after scene."""

    def __init__(self, columns: int, size: tuple[float, float] | None, **options: Any) -> None:
        self.figure, self.axes = figure(columns, size=size, **options)
        self._backgrounds: dict[tuple, Any] = {}

    def render(self, draw: Callable[[Any], str]) -> str:
        """Replace the last scene on the canvas by ``draw(axes)``, and return what that returns."""
        for ax in self.figure.axes:
            _clear(ax)
        caption = draw(self.axes)
        if not self._backgrounds:
            enlarge_labels([self.figure])
            # Lay out the first scene and keep that layout, so that the picture never jumps.
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
        scene = [a for ax in self.figure.axes for a in [*_contents(ax), ax.title]]
        enlarge_labels(scene)
        self._draw_background(scene)
        for ax in self.figure.axes:
            ax.title.set_y(1.0)  # Matplotlib misplaces a title that was hidden while it drew
        for artist in scene:
            self.figure.draw_artist(artist)
        return caption

    def _draw_background(self, scene: list[Artist]) -> None:
        canvas: Any = self.figure.canvas
        frame = tuple(map(_frame, self.figure.axes))
        if frame in self._backgrounds:
            canvas.restore_region(self._backgrounds[frame])
            for ax in self.figure.axes:
                ax.apply_aspect()
            return
        shown = [artist for artist in scene if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        canvas.draw()
        for artist in shown:
            artist.set_visible(True)
        if len(self._backgrounds) == MAX_BACKGROUNDS:
            del self._backgrounds[next(iter(self._backgrounds))]
        self._backgrounds[frame] = canvas.copy_from_bbox(self.figure.bbox)


def _contents(ax: Axes) -> list[Artist]:
    """What has been drawn on the axes, from back to front."""
    legend = ax.get_legend()
    drawn = [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists]
    return sorted([*drawn, *([legend] if legend else [])], key=Artist.get_zorder)


def _clear(ax: Axes) -> None:
    for artist in _contents(ax):
        artist.remove()
    ax.containers.clear()
    ax.title.set_text("")
    ax.set_prop_cycle(color=COLORS)
    ax.relim()
    ax.set_autoscale_on(True)


def _frame(ax: Axes) -> tuple:
    """All that decides what the axes look like when they are empty."""
    parts: list[Any] = [ax.axison, ax.get_aspect()]
    for axis, limits in ((ax.xaxis, ax.get_xlim()), (ax.yaxis, ax.get_ylim())):
        ticks = axis.get_majorticklocs()
        texts = axis.get_major_formatter().format_ticks(list(ticks))
        parts += [limits, axis.get_scale(), axis.get_label_text(), tuple(ticks), tuple(texts)]
    return tuple(parts)
