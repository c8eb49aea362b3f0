"""A column's cells as one string. Most of a large file is then never looked at cell by cell."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coursekit.core.arrays import Vector
from coursekit.core.rows import row_blocks

END = "\0"  # which no file that we read can hold
CELLS_AT_ONCE = 4000  # so many stay in the processor's cache while their rows are taken apart


class Packed(Sequence[str | None]):
    """Cells that each stand between two `END`s in `text`. An empty one is a gap, and gives None."""

    def __init__(self, text: str, length: int) -> None:
        self.text, self._length = text, length

    @cached_property
    def _cells(self) -> list[str | None]:
        cells = self.text.split(END)[1:-1]
        distinct = dict(zip(cells, cells, strict=True)) | {"": None}  # equal cells share memory
        return list(map(distinct.get, cells))

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str | None]:
        return iter(self._cells)

    def __getitem__(self, position: Any) -> Any:
        return self._cells[position]


def text_of(cells: Sequence[str | None]) -> str:
    """The cells as the text of a `Packed`."""
    if isinstance(cells, Packed):
        return cells.text
    return END.join(["", *(cell or "" for cell in cells), ""])


def columns_of(
    rows: Sequence[Sequence[str]], gaps: Sequence[Collection[str]], *, packed: bool
) -> list[Sequence[str | None]]:
    """Each column's tidied cells, with None for any of its `gaps`.

    A workbook cannot be `packed`, for its numbers would become mere text.
    """
    if not (packed and rows):
        return [[_tidy(row[j], marks) for row in rows] for j, marks in enumerate(gaps)]
    blocks = row_blocks(len(rows), len(gaps), CELLS_AT_ONCE)
    pieces = [list(map(END.join, zip(*rows[block], strict=True))) for block in blocks]
    texts = (END.join(["", *column, ""]) for column in zip(*pieces, strict=True))
    return [
        Packed(_tidy_all(text, marks), len(rows)) for text, marks in zip(texts, gaps, strict=True)
    ]


def _tidy_all(text: str, gaps: Collection[str]) -> str:
    if not text.isascii() or any(space in text for space in " \t\n\v\f\r\x1c\x1d\x1e\x1f"):
        cells = text.split(END)
        tidied = {cell: _tidy(cell, ()) or "" for cell in set(cells)}
        text = END.join(map(tidied.__getitem__, cells))
    # To look for one sign is much quicker than to look for a word.
    for gap in (gap for gap in gaps if all(sign in text for sign in gap)):
        text = re.sub(f"{END}{re.escape(gap)}(?={END})", END, text)
    return text


def _tidy(cell: str, gaps: Collection[str]) -> str | None:
    if type(cell) is str:  # and not a workbook's own number
        cell = unicodedata.normalize("NFC", cell.strip())
        cell = cell.replace("\r\n", "\n").replace("\u00a0", " ")
    return None if not cell or cell in gaps else cell


def plain_numbers(text: str, marks: Sequence[str]) -> dict[str, Vector]:
    """Each cell's number or NaN, for those decimal marks with which all are like -1.5 or 2e3."""
    signs = text.encode().translate(None, f"0123456789+-eE{END}".encode()).decode()
    marks = [mark for mark in marks if not signs.strip(mark)]
    if not (marks and text.strip(END)):
        return {}
    for _ in range(2 * (2 * END in text)):  # of several gaps in a row, one turn fills every second
        text = text.replace(2 * END, f"{END}nan{END}")
    line = text[1:-1].replace(",", ".").replace(END, ",")
    try:
        numbers = np.loadtxt([line], delimiter=",", ndmin=1)
    except ValueError:
        return {}
    return {} if np.isinf(numbers).any() else dict.fromkeys(marks, numbers)
