"""Moodle: the names in its download, and its grading worksheet.

A worksheet is in its user's language, but its columns always have this order: the id, the name,
other facts about the person, the status, perhaps the group and the marker, the grade, its maximum
or its scale, perhaps the state of marking, and whether the grade can be changed.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursekit.classroom.lms.archive import Entry
from coursekit.classroom.lms.gradebook import Gradebook, Graded, Row
from coursekit.classroom.lms.submission import Label, Submission
from coursekit.classroom.pages.typeset import for_mathjax
from coursekit.classroom.tables import column, parse_number
from coursekit.datasets.grid import Grid, fold

# The team of those who are in no group has no id.
PREFIX = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
DRAFT = re.compile(r".+[(（].+[)）]")  # "Draft (not submitted)" has brackets in every language
YES = {"yes", "ja", "oui", "sí", "sì", "si", "sim", "tak", "ano", "kyllä", "да", "是", "はい"}
NO = {"no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "ei", "нет", "否", "いいえ"}
OURS = re.compile(r'<div class="coursekit">.*?</div>', re.DOTALL)  # in a feedback comment
LOCALISED = (
    "Canvas's export has the columns Student and ID, and Moodle's has Identifier and Grade. "
    "If it is in another language, name its columns with --id-column and --grade-column."
)


def label(entry: Entry) -> Label | None:
    """Whose the file is, if it or a folder above it has a name of Moodle's form."""
    for index, part in enumerate(entry.parts):
        if found := PREFIX.fullmatch(part):
            below = entry.parts[index + 1 :]
            student = Submission(found["name"].strip(), "moodle", found["id"] or "")
            return student, (found["file"], *below) if found["file"] else below
    return None


@dataclass(frozen=True)
class Worksheet(Gradebook):
    def name(self, row: Row) -> str:
        # While marking is blind there is no name, and the status stands second, before the grade.
        second = row[1].strip() if self.id_column == 0 and self._shows_names else ""
        return self.cell(row, "Full name") or second

    def members(self, team: str) -> list[Row]:
        """A folder's number is then the group's, and may by chance be any participant's too."""
        rows = self._teams.get(_as_folder(team), [])
        return [row for row in rows if team in map(str.strip, row)] or rows  # case may part two

    def mismatch(self, student: str, identifier: str) -> str:
        return identifier and (
            "Not filled, as the name is not that of the participant with its number. If it is a "
            "team's, the worksheet needs its column Group"
        )

    def closed(self, row: Row) -> str:
        if self._is_scale(row):
            return "Not filled, as the assignment is graded on a scale, not in points"
        return "Not filled, as Moodle has locked the grade" if self._changeable(row) & NO else ""

    def maximum(self, row: Row) -> float | None:
        return parse_number(self._after_grade(row))

    def upload(
        self, filled: dict[int, Graded], grid: Grid, out_of: float
    ) -> tuple[Grid, list[str]]:
        rows = [self.grid.rows[position] for position in filled]
        warnings = []
        if drafts := [self.name(row) or row[self.id_column] for row in rows if self._is_draft(row)]:
            warnings.append(f"Filled, but only a draft that was not submitted: {'; '.join(drafts)}")
        if not self._is_english and any(not self._changeable(row) & YES for row in rows):
            warnings.append("It does not show us which grades are locked. Moodle will skip those.")
        if (at := self.comment_column) is not None:
            for position, score in filled.items():
                row = grid.rows[position]
                row[at] = OURS.sub("", row[at]) + _as_html(score.comments)
        elif any(score.comments for score in filled.values()):
            warnings.append(
                "It has no column 'Feedback comments', so the comments are only on the feedback "
                "pages. If it has one in another language, name it with --comment-column."
            )
        return grid, warnings

    def is_late(self, row: Row) -> bool | None:
        status = fold(self.cell(row, "Status"))
        return bool(re.search(r"\blate\b", status)) if status else None

    @cached_property
    def _is_english(self) -> bool:
        return self.grid.find("Grade") == [self.grade_column]

    def _after_grade(self, row: Row) -> str:
        if self._is_english:
            return self.cell(row, "Maximum Grade")
        return "".join(row[self.grade_column + 1 :][:1]).strip()

    def _is_scale(self, row: Row) -> bool:
        """A scale lists its steps on lines of their own."""
        return bool(self.cell(row, "Scale")) or "\n" in self._after_grade(row)

    def _changeable(self, row: Row) -> set[str]:
        named = self.cell(row, "Grade can be changed")
        return set(map(fold, [named] if named else row[self.grade_column + 2 :][:2]))

    def _is_draft(self, row: Row) -> bool:
        named = self.cell(row, "Status")
        cells = [named] if named else row[1 + self._shows_names : self.grade_column]
        return any(DRAFT.fullmatch(cell.strip()) for cell in cells)

    @cached_property
    def _shows_names(self) -> bool:
        """Names differ from row to row, and statuses repeat."""
        second = [row[1] for row in self.students]
        is_status = self.grid.find("Status") == [1] or 2 * len(set(second)) <= len(second)
        return self.grade_column > 1 and not is_status

    @cached_property
    def _teams(self) -> dict[str, list[Row]]:
        """The rows by what may be their group: one of the two cells before the grade."""
        unnamed = range(max(2, self.grade_column - 2), self.grade_column)
        teams: dict[str, list[Row]] = {}
        people = {_as_folder(self.name(row)) for row in self.students}
        for j in self.grid.find("Group") or ([] if self._is_english else unnamed):
            for row in self.students:
                # A marker, whose name may stand there too, can have handed in work as well.
                if (team := _as_folder(row[j])) and (self.grid.find("Group") or team not in people):
                    teams.setdefault(team, []).append(row)
        return teams


def _as_html(comments: dict[str, str]) -> str:
    """Moodle takes a comment for HTML. Ours is marked, so that others' are never replaced."""
    paragraphs = "".join(
        f"<p><b>{exercise.strip('()')}:</b></p>{for_mathjax(comment)}"
        for exercise, comment in comments.items()
    )
    return paragraphs and f'<div class="coursekit">{paragraphs}</div>'


def feedback_names(
    student: str, submission: Submission, gradebook: Gradebook | None
) -> tuple[list[str], str]:
    """Where the page must stand in a zip of feedback files, and any warning.

    Moodle splits a folder's name at each _, and takes the second field for a participant's number.
    That of a team's folder would send the page to a stranger, and only the worksheet can tell.
    """
    if not gradebook or gradebook.platform != "moodle":
        if submission.platform != "moodle" or not submission.id:
            return [], "Left out until --gradebook gives Moodle's worksheet"
        warning = "If these are teams, give --gradebook first, or their pages go to other students"
        return [_feedback_name(submission.name, submission.id)], warning
    rows = gradebook.rows_of(student, submission.key)[0]
    names = [_feedback_name(gradebook.name(row), gradebook.id_of(row)) for row in rows]
    return names, "" if names else "Left out, as no one row of the worksheet is theirs"


def _feedback_name(person: str, participant: str) -> str:
    name = " ".join(re.findall(r"[^\W_]+", person)) or "Participant"
    return f"{name}_{participant}_assignsubmission_file_/feedback.html"


def _as_folder(name: str) -> str:
    """A name without what Moodle removes to make a folder's."""
    return fold(re.sub(r"""[&<>"`|':\\/]""", "", name))


def read_worksheet(
    grid: Grid, path: Path, id_name: str | None, grade_name: str | None, comment_name: str | None
) -> Worksheet:
    ids = column(grid, id_name or "Identifier", path, LOCALISED)
    grades = column(grid, grade_name or "Grade", path, LOCALISED)
    # Moodle's participant numbers are in the first column, and are unrelated to any other.
    platform = "moodle" if grid.find("Identifier") == [ids] or ids == 0 else "other"
    comments = None
    if comment_name or grid.find("Feedback comments"):
        advice = "Name one with --comment-column."
        comments = column(grid, comment_name or "Feedback comments", path, advice)
    return Worksheet(path, grid, platform, ids, grades, comments)
