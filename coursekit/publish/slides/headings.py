"""Slides for cells that ask for none: what each section shows, under its heading."""

import itertools
from collections.abc import Iterator

from coursekit.publish.slides.pieces import MOST_LINES, Piece
from coursekit.publish.slides.slide import PICTURES, Slide, in_pages

INTRODUCED = ("formula", "list", "table", "quote")


def by_headings(pieces: list[Piece], free: set[Piece]) -> Iterator[Slide]:
    """Slides of the `free` ones among a notebook's `pieces`."""
    for is_text, run in itertools.groupby(pieces, lambda piece: piece in free and _is_text(piece)):
        if not is_text:
            yield from (Slide(p.place, [p]) for p in run if p in free and p.kind in PICTURES)
        elif shown := [each for piece in run for each in _gist(piece, pieces)]:
            yield from (Slide(page[0].place, page) for page in in_pages(shown))


def _is_text(piece: Piece) -> bool:
    return piece.kind not in ("title", "heading", "question", "lost", *PICTURES)


def _gist(piece: Piece, pieces: list[Piece]) -> list[Piece]:
    """Of a paragraph one sentence, and code only if it is short and prints something."""
    after = pieces[piece.place + 1 :]
    if piece.kind == "paragraph":
        return piece.parts[-1:] if after and after[0].kind in INTRODUCED else piece.parts[:1]
    if piece.kind == "fold":
        return []
    if piece.kind in ("code", "output"):
        kinds = {other.kind for other in pieces if other.cell == piece.cell}

        if kinds == {"code"} or not kinds.isdisjoint([*PICTURES, "source"]):
            return []
        return [piece] if piece.text.count("\n") < MOST_LINES else []
    return [piece]
