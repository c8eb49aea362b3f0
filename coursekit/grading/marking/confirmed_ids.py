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

NAME = "confirmed-ids.csv"
COLUMNS = ("student", "id")


class ConfirmedIds:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.pairs: list[tuple[str, str]] = []  # each a student's name and an id
        if self.path.is_file() and self.path.read_bytes().strip():
            grid = read_table(self.path, COLUMNS)
            advice = "It needs the columns 'student' and 'id'."
            places = [column(grid, name, self.path, advice) for name in COLUMNS]
            for line, row in zip(grid.lines, grid.rows, strict=True):
                student, own = (from_text(row[j].strip()) for j in places)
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
        self.pairs = sorted({*self.pairs, *pairs})
        text = io.StringIO()
        csv.writer(text).writerows([COLUMNS, *(map(as_text, pair) for pair in self.pairs)])
        storage.write_bytes(self.path, text.getvalue().encode("utf-8-sig", "replace"))
