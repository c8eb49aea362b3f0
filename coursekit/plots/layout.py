"""Keep a figure's labels legible on a phone and in a hall."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

LABELS = 12  # points. Enlarged by a fifth, as on a slide, they are 20 pixels


def enlarge_labels(artists: Iterable[Artist]) -> None:
    """Raise all text whose size nobody chose. Matplotlib's own settings stay as they are."""
    usual = matplotlib.rcParams["font.size"]
    for artist in artists:
        for text in artist.findobj(Text):
            if text.get_fontsize() == usual < LABELS:
                text.set_fontsize(LABELS)


def layout_of(fig: Figure) -> dict[str, Any]:
    """Of a drawn figure, in pixels: its smallest ``label``, and its ``panels``.

    A panel is [left, top, width, height]. Together they cover the picture, in reading order.
    """
    sizes = [t.get_fontsize() for t in fig.findobj(Text) if t.get_visible() and t.get_text()]
    boxes: list[Bbox] = []
    for part in [*fig.axes, *fig.legends, *fig.texts]:
        if (box := part.get_tightbbox()) is None:
            continue
        if boxes and _needs_its_neighbour(part):
            lefts = [(other.x0 < box.x0, other.x0) for other in boxes]
            box = Bbox.union([box, boxes.pop(lefts.index(max(lefts)))])
        boxes.append(box)
    width, height = fig.canvas.get_width_height()
    spans = [[(box.x0, box.x1), (height - box.y1, height - box.y0)] for box in boxes]
    return {
        "label": round(float(min(sizes, default=LABELS)) * fig.dpi / 72, 1),
        "panels": list(_panels(spans, [(0, width), (0, height)])),
    }


def _needs_its_neighbour(part: Artist) -> bool:
    """A colour bar stays with the panel on its left, as does one that borrows its scale."""
    if not isinstance(part, Axes):
        return False
    is_shared = len(part.get_shared_y_axes().get_siblings(part)) > 1
    return part.get_label() == "<colorbar>" or (is_shared and not part.get_yticklabels())


def _panels(spans: list, region: list[tuple[int, int]]) -> Iterator[list[int]]:
    """Cut the region wherever a straight line misses all that is drawn: rows first."""
    for axis in (1, 0):
        ordered = sorted(span[axis] for span in spans)
        reached = itertools.accumulate((end for _, end in ordered), max)
        gaps = zip(reached, (start for start, _ in ordered[1:]), strict=False)
        if cuts := [round((end + start) / 2) for end, start in gaps if end < start - 1]:
            for low, high in itertools.pairwise([region[axis][0], *cuts, region[axis][1]]):
                inside = [span for span in spans if low <= sum(span[axis]) / 2 < high]
                yield from _panels(inside, [*region[:axis], (low, high), *region[axis + 1 :]])
            return
    (left, right), (top, bottom) = region
    yield [left, top, right - left, bottom - top]
