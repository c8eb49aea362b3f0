"""The ids that an instructor has accepted for students. One table serves all weeks of a course."""

import csv
import io
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from coursekit.datasets.grid import fold
from coursekit.files import storage
from coursekit.files.errors import UserError
from coursekit.files.tables import as_text, column, from_text, read_table
from coursekit.workspace.places import CONFIRMED_IDS

COLUMNS = ("student", "id")


class ConfirmedIds:
    def __init__(self, folder: Path) -> None:
        self.path = folder / CONFIRMED_IDS
        self.pairs: list[tuple[str, str]] = []  # each a student's name and an id
        self._lines, self._places = [list(COLUMNS)], [0, 1]  # the table, and its two columns
        self._preamble: list[list[str]] = []
        self._separator = ","
        if self.path.is_file() and self.path.read_bytes().strip():
            grid = read_table(self.path, COLUMNS)
            advice = "It needs the columns 'student' and 'id'."
            self._lines, self._preamble = [grid.header, *grid.rows], grid.preamble
            self._separator = grid.separator
            self._places = [column(grid, name, self.path, advice) for name in COLUMNS]
            for line, row in zip(grid.lines, grid.rows, strict=True):
                student, own = (from_text(row[j].strip()) for j in self._places)
                if bool(student) != bool(own):
                    raise UserError(f"{self.path}, line {line}, needs both a student and an id.")
                self.pairs += [(student, own)] * bool(own)

    def of(self, student: str) -> list[str]:
        return self._by_name.get(fold(student), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for student, own in self.pairs:
            index.setdefault(fold(student), []).append(own)
        return index

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Append rows. What else the instructor has typed into the table is kept."""
        for pair in pairs:
            cells = dict(zip(self._places, map(as_text, pair), strict=True))
            self._lines.append([cells.get(j, "") for j in range(len(self._lines[0]))])
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows([*self._preamble, *self._lines])
        storage.write_bytes(self.path, text.getvalue().encode("utf-8-sig", "replace"))
