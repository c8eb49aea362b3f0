"""Filling a gradebook with the totals. What Canvas and Moodle do differently is in their files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from coursekit.datasets.grid import Grid
from coursekit.files.errors import UserError
from coursekit.files.tables import listed, number, parse_number
from coursekit.grading.lms.names import Names, resembles

# A plain folder may name its students by any of these.
LOGINS = ("SIS User ID", "SIS Login ID", "Email address", "ID number", "Username")
NUMBERED = re.compile(r"[^\d@]*?(\d+)(?:\.0+)?")  # "Participant 12", in any language; or "12"
DUST = 1e-9  # so that a half is rounded up
SCALED_DIGITS = 2  # as many as both systems show
NOT_FINAL = "Not filled until their marks are final"
SEVERAL_TEAMS = "Not filled, as the name fits several teams. Enter these grades by hand"

Row = list[str]


class Graded(Protocol):
    student: str
    key: str
    total: float | None
    points: dict[str, float | None]
    comments: dict[str, str]

    @property
    def is_final(self) -> bool: ...


@dataclass(frozen=True)
class Gradebook:
    path: Path
    grid: Grid
    platform: str  # whose ids the id column holds: "canvas", "moodle" or "other"
    id_column: int
    grade_column: int
    comment_column: int | None = None

    def __post_init__(self) -> None:
        if len({self.id_column, self.grade_column, self.comment_column}) < 3:
            raise UserError(
                "--id-column, --grade-column and --comment-column must name different columns."
            )

    def name(self, row: Row) -> str:
        """The person's name, or nothing if the gradebook hides it."""
        raise NotImplementedError

    def teams(self, name: str) -> list[list[Row]]:
        """The rows of each team whose name the download may spell like this."""
        raise NotImplementedError

    def is_called(self, row: Row, name: str) -> bool:
        """Whether the download may give this name to the person in the row."""
        return not self.name(row) or resembles(name, self.name(row))

    def mismatch(self, student: str, identifier: str) -> str:
        """What it means that a submission's id and its name do not fit one row."""
        raise NotImplementedError

    def closed(self, row: Row) -> str:
        """Why the row can take no points, if it cannot."""
        raise NotImplementedError

    def maximum(self, row: Row) -> float | None:
        raise NotImplementedError

    def upload(
        self, filled: dict[int, Graded], grid: Grid, out_of: float
    ) -> tuple[Grid, list[str]]:
        """The table to upload and any warnings, given the filled one and who is in which row."""
        raise NotImplementedError

    def status(self, row: Row) -> str:
        """What the gradebook says of the submission, in its own words."""
        return ""

    def is_late(self, row: Row) -> bool | None:
        """None if the status does not say, or is not understood."""
        return None

    def id_of(self, row: Row) -> str:
        found = NUMBERED.fullmatch(text := row[self.id_column].strip())
        return found[1] if found and self.platform != "other" else text

    def aliases(self, row: Row) -> set[str]:
        """All by which the person may call themselves."""
        logins = [row[self.id_column].strip(), *(self.cell(row, name) for name in LOGINS)]
        logins += [text.strip() for text in row[: self.grade_column] if "@" in text]
        surname, _, given = self.name(row).partition(",")
        names = [self.name(row), f"{given} {surname}".strip()]
        return {*names, *logins, *(login.partition("@")[0] for login in logins)} - {""}

    @cached_property
    def students(self) -> list[Row]:
        """Canvas has rows for the points possible and the posting policy too, with no id."""
        return [row for row in self.grid.rows if row[self.id_column].strip()]

    def cell(self, row: Row, *names: str) -> str:
        return next((row[j].strip() for name in names for j in self.grid.find(name)), "")

    def teams_of(self, student: str, key: str) -> list[list[Row]]:
        """The teams that a submission's name may mean."""
        found = [team for name in _names(student, key) for team in self.teams(name)]
        return list({id(team[0]): team for team in found}.values())

    def rows_of(self, student: str, key: str) -> tuple[list[Row], str]:
        """The rows that get this student's or team's mark, or else the reason why none does.

        An id alone proves nothing: a team has one of its own, and any file name can hold numbers.
        """
        platform, _, identifier = key.partition(":")
        if teams := self.teams_of(student, key):
            return (teams[0], "") if len(teams) == 1 else ([], SEVERAL_TEAMS)
        if platform == self.platform:
            rows = self._by_id.get(identifier, [])
            fits = [r for r in rows if any(self.is_called(r, n) for n in _names(student, key))]
            if not fits and (why := self.mismatch(student, identifier if rows else "")):
                return [], why
            rows = fits
        else:
            names = Names([student])
            found = [
                r for alias, rows in self._by_alias.items() if names.meant_by(alias) for r in rows
            ]
            rows = list({id(row): row for row in found}.values())
        if len(rows) > 1:
            return [], "Matching several rows"
        return rows, "" if rows else "Submitted, but not in the gradebook"

    def fill(
        self, scores: Iterable[Graded], out_of: float, scale: bool = False
    ) -> tuple[bytes, list[str]]:
        """The table to upload, and what the instructor should know before doing so."""
        notes: dict[str, list[str]] = defaultdict(list)
        claims: dict[int, list[Graded]] = defaultdict(list)
        for score in scores:
            found, why = self.rows_of(score.student, score.key)
            for row in found:
                claims[id(row)].append(score)
            if why:
                notes[why].append(score.student)
        rows, filled = [list(row) for row in self.grid.rows], {}
        for position, row in enumerate(self.grid.rows):
            if not row[self.id_column].strip():
                continue
            if why := self._obstacle(row, claims[id(row)], scale):
                notes[why].append(self.name(row) or row[self.id_column])
                continue
            filled[position] = score = claims[id(row)][0]
            total, limit = score.total or 0, self.maximum(row)
            grade = number(
                round(total * limit / out_of + DUST, SCALED_DIGITS)
                if scale and limit and out_of
                else total
            )
            rows[position][self.grade_column] = grade
            before = row[self.grade_column].strip()
            if before and parse_number(before) != parse_number(grade):
                notes["An earlier grade is replaced"].append(f"{score.student} (was {before})")
        upload, warnings = self.upload(filled, replace(self.grid, rows=rows), out_of)
        lines = [f"The totals are in column '{self.grid.header[self.grade_column].strip()}'."]
        # At first this is the whole class, and the next steps say what is missing.
        if waiting := notes.pop(NOT_FINAL, []):
            lines.append(f"{NOT_FINAL}: {listed(waiting)}")
        lines += warnings + [f"{why}: {'; '.join(names)}" for why, names in notes.items()]
        for limit in sorted({m for row in self.students if (m := self.maximum(row))} - {out_of}):
            done = "Scaled to fit." if scale else "To convert the totals, run again with --scale."
            lines.append(f"The gradebook is out of {limit:g}, the sheet of {out_of:g}. {done}")
        # Neither system accepts a title above the header, and Canvas reads only , and ;.
        separator = ";" if self.grid.separator == ";" else ","
        return replace(upload, preamble=[], separator=separator).to_bytes(), lines

    @cached_property
    def _by_id(self) -> dict[str, list[Row]]:
        index = defaultdict(list)
        for row in self.students:
            if found := NUMBERED.fullmatch(row[self.id_column].strip()):
                index[found[1]].append(row)
        return index

    @cached_property
    def _by_alias(self) -> dict[str, list[Row]]:
        index = defaultdict(list)
        for row in self.students:
            for alias in self.aliases(row):
                index[alias].append(row)
        return index

    def _obstacle(self, row: Row, claims: list[Graded], scale: bool) -> str:
        if not claims:
            return "These students are in the gradebook, but handed in nothing"
        if len(claims) > 1:
            return "Not filled, as several submissions match"
        if not claims[0].is_final:
            return NOT_FINAL
        if scale and not self.maximum(row):
            return "Not filled, as --scale finds no maximum"
        return self.closed(row)


def _names(student: str, key: str) -> set[str]:
    """What the download may call them: we add the id in brackets to tell namesakes apart."""
    return {student, student.removesuffix(f" ({key.partition(':')[2]})")}
