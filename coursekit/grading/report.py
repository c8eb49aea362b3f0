"""Writing out what a run has found: the tables, the pages, the gradebook and a summary."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coursekit.files import storage
from coursekit.files.tables import listed
from coursekit.grading.lms.feedback_zip import pack
from coursekit.grading.lms.gradebook import Gradebook
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.id_reviews import review_personal_numbers
from coursekit.grading.marking.people import Person
from coursekit.grading.marking.reasons import without_reason
from coursekit.grading.marking.regrades import Regrades
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.reviews import by_cause
from coursekit.grading.marking.roster import Roster, file_name
from coursekit.grading.marking.scores import Score, grades_csv, score, table_rows
from coursekit.grading.marking.shares import share_out
from coursekit.grading.marking.versions import ADJUSTMENT, versions_of
from coursekit.grading.pages import render
from coursekit.grading.pages.marker_page import write_markers
from coursekit.grading.pages.similar import write_similar
from coursekit.grading.summary import print_summary, steps_to_finish, steps_to_return
from coursekit.sheets.rubric import shortfalls
from coursekit.sheets.sheet import Sheet

ABSENT = "no longer among the submissions"
UNNAMED = "others, which have no name; the attempts are in code/"


@dataclass(frozen=True)
class ReportOptions:
    """What is asked of a run, beyond the marks and the pages."""

    gradebook: Gradebook | None = None
    scale: bool = False
    markers: Sequence[str] = ()
    accept: Sequence[str] = ()  # the codes of causes of review; for this run only


def publish(
    folder: GradingFolder,
    sheet: Sheet,
    roster: Roster,
    people: Mapping[str, Person],
    wanted: ReportOptions,
    confirmed_ids: Path,
) -> None:
    names = roster.names
    students = sorted(names, key=lambda key: (names[key].casefold(), key))

    def stored(key: str) -> Result:
        return folder.result(names[key]) or Result(names[key], key, problem="its result is lost")

    versions = versions_of(map(stored, students), sheet)
    # Read now, and written at once: the instructor may have been marking while the batch ran.
    marks = Marks(folder, sheet, names.values(), versions, wanted.accept)

    def result_of(key: str) -> Result:
        result = stored(key)
        if key in roster.present:
            return result
        if result.setting == folder.state["proven"] and not result.problem:
            return replace(result, doubt=f"{ABSENT}; the marks are from an earlier run")
        return Result(result.student, key, version=result.version, problem=ABSENT)

    # A whole class's code may be large, and the tests' verdicts are all that this needs.
    verdicts = [Result(r.student, r.key, tests=r.tests) for r in map(result_of, students)]
    about_ids = review_personal_numbers(verdicts, people, sheet, marks, confirmed_ids)
    scores = [score(result_of(key), sheet, marks) for key in students]
    notes = [*folder.state["warnings"], *shortfalls(sheet), *roster.notes, *about_ids]
    notes += marks.save(
        row for key in students for row in table_rows(result_of(key), sheet, versions)
    )
    notes += _write_table(folder, folder.grades, grades_csv(scores, sheet, people))
    unmarked = [(row.student, exercise) for row in scores for exercise in row.unmarked]
    newly_shared = share_out(folder, wanted.markers, unmarked, marks)
    write_markers(folder, sheet, marks, [row.student for row in scores])
    pages = {"Points": folder.grades, "Overview": folder.path / "class.html"}
    regrades = Regrades(folder, scores, marks)
    if regrades.history:
        pages["Changed totals"] = folder.path / "changes.csv"
        notes += _write_table(folder, pages["Changed totals"], regrades.table())
    if write_similar(folder, sheet, map(result_of, students)):
        pages["Similar work"] = folder.path / "similar.html"
    mistakes: render.Mistakes = Counter()
    named: dict[str, list[str]] = defaultdict(list)
    for row in scores:
        result = result_of(row.key)
        render.write_feedback(folder, sheet, result, row, marks)
        for name, verdict in result.tests.items():
            if verdict.mistake or verdict.status == "failed":
                mistakes[name, verdict.mistake or UNNAMED] += 1
        for remark in _remarks(result, row, sheet):
            named[remark].append(row.student)
    render.write_exercises(folder, sheet, scores, marks)
    _remove_pages_of_others(folder, scores)
    notes += [f"{remark}: {listed(who)}." for remark, who in named.items()]
    if late := [names[key] for key in students if people[key].late]:
        notes.append(
            f"Handed in late: {'; '.join(late)}. For a penalty, enter an {ADJUSTMENT} in marks.csv."
        )
    if unexplained := without_reason(scores, sheet, marks):
        notes.append(
            f"These answers lost points, and the student is not told why: {listed(unexplained)}.\n"
            "You can enter a comment in marks.csv."
        )
    notes += _give_back(folder, sheet, roster, scores, wanted)
    causes = by_cause(doubt for row in scores for doubt in row.review)
    render.write_class(folder, sheet, scores, marks, mistakes, notes, causes, regrades)
    unfinished = steps_to_finish(folder, scores, marks, newly_shared)
    steps = unfinished or steps_to_return(folder, bool(wanted.gradebook), bool(notes))
    print_summary(scores, not unfinished, causes, regrades.new, notes, pages, steps)
    # Last: a change counts as known only once it has been told.
    folder.ledger.save()
    regrades.save()
    marks.decisions.save(causes)


def _remarks(result: Result, row: Score, sheet: Sheet) -> Iterator[str]:
    """What the instructor should hear of a student, although it needs no review."""
    if result.outdated:
        yield "These students seem to have used an earlier wording of the sheet"
    # A submission that could not be graded is in review, where class.html links to its files.
    if (result.remarks or result.attachments) and not (result.problem and row.review):
        yield "Extra files, or text outside the answers, are in more.html"
    if round(row.total or 0, 6) > round(sheet.points, 6):
        yield f"The total is raised above the sheet's {sheet.points:g} points by an adjustment"


def _give_back(
    folder: GradingFolder, sheet: Sheet, roster: Roster, scores: list[Score], wanted: ReportOptions
) -> list[str]:
    """Write the two files that go to Canvas or Moodle."""
    notes = []
    copy = folder.path / "gradebook.csv"
    if wanted.gradebook:
        content, remarks = wanted.gradebook.fill(scores, sheet.points, wanted.scale)
        notes += _write_table(folder, copy, content)
        notes.append(f"{copy.name}: " + "\n".join(remarks))
    elif copy.exists():
        notes.append(f"{copy.name} is from an earlier run. Give --gradebook to fill it again.")
    pages = [
        (row.student, roster.present[row.key], folder.feedback(row.student))
        for row in scores
        if row.key in roster.present
    ]
    return notes + pack(folder.path / "feedback.zip", pages, wanted.gradebook)


def _remove_pages_of_others(folder: GradingFolder, scores: list[Score]) -> None:
    names = {file_name(row.student).casefold() for row in scores}
    for page in folder.path.glob("feedback/*.html"):
        if page.stem.casefold() not in names and render.is_ours(page):
            page.unlink()
            shutil.rmtree(folder.path / "files" / page.stem, ignore_errors=True)


def _write_table(folder: GradingFolder, path: Path, content: bytes) -> list[str]:
    """Write a table of ours. If somebody has typed into the last one, keep that too."""
    notes = []
    written = folder.state.get("tables", {})
    if path.exists():
        present = path.read_bytes()
        if present != content and storage.digest(present) != written.get(path.name):
            notes.append(
                f"{path.name} had been edited, and is kept as backups/{folder.back_up(path).name}. "
                "Only what is entered in marks.csv counts."
            )
    storage.write_bytes(path, content)
    folder.remember(tables=written | {path.name: storage.digest(content)})
    return notes
