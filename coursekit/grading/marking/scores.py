"""From verdicts and the instructor's marks to points, totals and grades.csv."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, field

from coursekit.files.tables import as_text, number
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.ledger import MarksRow
from coursekit.grading.marking.people import Person
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.reviews import ENTER_MARK, KEEPS_POINTS, Doubt
from coursekit.grading.marking.versions import ADJUSTMENT, Key, Version
from coursekit.sheets.rubric import task_of
from coursekit.sheets.sheet import Sheet, SheetCell

OWN_COLUMNS = ("student", "adjustment", "total", "needs_review", "points_so_far")


@dataclass
class Score:
    """One student's row. None stands for points that are not known, which is not zero."""

    student: str
    key: str
    points: dict[str, float | None] = field(default_factory=dict)
    adjustment: float = 0
    total: float | None = None
    review: list[Doubt] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)  # the written answers that wait for a mark
    comments: dict[str, str] = field(default_factory=dict)
    automatic: dict[str, float | None] = field(default_factory=dict)

    @property
    def is_final(self) -> bool:
        return not (self.review or self.total is None or None in self.points.values())


def score(result: Result, sheet: Sheet, marks: Marks) -> Score:
    """A mark that was entered replaces the automatic one, and settles any doubt about it."""
    row = Score(result.student, result.key)
    complete = True
    for part in sheet.exercises:
        automatic, doubt = _automatic(result, part)
        key, row.automatic[part.id] = (row.student, part.id), automatic
        mark = _entered(row, marks, part.id)
        if mark is not None and mark > part.points:  # it was given when there were more
            text = f"its mark {mark:g} is above {part.points:g}; change it"
            cause = f"{part.id}: its mark is above {part.points:g}"
            row.review.append(Doubt(*key, text, cause, "Change the mark in marks.csv."))
            mark = None
        row.points[part.id] = automatic if mark is None else mark
        if mark is None:
            if doubt:
                cause, accepting = f"{part.id}: {doubt}", "" if automatic is None else KEEPS_POINTS
                basis = f"{marks.basis(key, automatic)} {task_of(part, sheet)}"
                row.review.append(Doubt(*key, doubt, cause, ENTER_MARK, accepting, basis))
            if automatic is None:
                complete &= part.is_written and not result.problem
                if part.flag("task") or (part.is_written and result.may_answer(part.id)):
                    row.unmarked += [] if result.problem else [part.id]
    adjustment = _entered(row, marks, ADJUSTMENT)
    row.adjustment = adjustment or 0
    if complete:
        row.total = max(0, sum(points or 0 for points in row.points.values()) + row.adjustment)
    if result.doubt and adjustment is None:
        remedy = f"Correct the files, or enter an {ADJUSTMENT} in marks.csv."
        accepting = "keeps the points as graded" if complete else ""
        shown = f"{result.version} {row.automatic}"
        row.review.insert(
            0, Doubt(row.student, "", result.doubt, result.doubt, remedy, accepting, shown)
        )
    if result.problem and not complete:
        remedy = "Correct the files, or enter a mark for every exercise in marks.csv."
        row.review.insert(0, Doubt(row.student, "", result.problem, result.problem, remedy))
    row.review = [doubt for doubt in row.review if not marks.decisions.settle(doubt)]
    return row


def _automatic(result: Result, part: SheetCell) -> tuple[float | None, str]:
    if result.problem:
        return None, ""
    if part.is_written:
        answer = result.written[part.id]
        # The work for a task may be anywhere in the notebook, so finding none proves nothing.
        if part.flag("task") or result.may_answer(part.id):
            return None, ""
        return (None, "no answer found") if answer is None else (0, "")
    verdict = result.tests[part.id]
    if verdict.status == "not run":
        return None, verdict.doubt
    return verdict.points(part), verdict.doubt


def table_rows(result: Result, sheet: Sheet, versions: Mapping[Key, Version]) -> list[MarksRow]:
    """The student's rows in the marks table."""
    known = [part for part in sheet.exercises if result.covers(part)]
    rows = [(part.id, part.points, _automatic(result, part)[0]) for part in known]
    return [
        MarksRow(
            result.student, exercise, out_of, automatic, str(versions[result.student, exercise])
        )
        for exercise, out_of, automatic in [*rows, (ADJUSTMENT, None, None)]
    ]


def _entered(row: Score, marks: Marks, exercise: str) -> float | None:
    entry = marks.entry(row.student, exercise)
    if entry.comment:
        row.comments[exercise] = entry.comment
    if doubt := marks.doubts.get((row.student, exercise)):
        row.review.append(doubt)
    return entry.mark


def grades_csv(scores: list[Score], sheet: Sheet, people: Mapping[str, Person]) -> bytes:
    ids = [part.id for part in sheet.exercises]
    adjusted = any(row.adjustment for row in scores)
    titles = [f"{name} (exercise)" if name in OWN_COLUMNS else name for name in ids]
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    facts = [f"{name} (student)" if name in ids else name for name in ("student_id", "late")]
    last = ["total", "needs_review", *facts, "points_so_far"]
    writer.writerow(["student", *titles, *["adjustment"] * adjusted, *last])
    for row in scores:
        total = None if None in row.points.values() else row.total
        points = [*(row.points[name] for name in ids), *[row.adjustment] * adjusted, total]
        person, review = people[row.key], as_text("; ".join(map(str, row.review)))
        late = {True: "yes", False: "no", None: ""}[person.late]
        writer.writerow(
            [
                as_text(row.student),
                *map(number, points),
                review,
                as_text(person.id),
                late,
                number(row.total),
            ]
        )
    return text.getvalue().encode("utf-8-sig", "replace")  # with the mark that Excel needs
