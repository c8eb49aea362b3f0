"""The review of personal numbers, and the ids that the instructor confirms in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from coursekit.files.errors import UserError
from coursekit.files.tables import listed
from coursekit.grading.marking.confirmed_ids import ConfirmedIds
from coursekit.grading.marking.copied_numbers import UNKNOWN_ID, doubts_about_copying
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.people import Person
from coursekit.grading.marking.results import Result
from coursekit.grading.marking.reviews import ENTER_MARK, KEEPS_POINTS, Doubt
from coursekit.sheets.sheet import Sheet

UNKNOWN = f"the typed id is {UNKNOWN_ID}"
TELL_IDS = "Enter the mark in marks.csv, or give a --gradebook with logins or id numbers."


def review_personal_numbers(
    results: Sequence[Result], people: Mapping[str, Person], sheet: Sheet, marks: Marks, table: Path
) -> list[str]:
    """Add their doubts to ``marks``, and the accepted ids to the ``table``. Return notes."""
    by_name = {result.student: result for result in results}
    found = list(_doubts(by_name, people, sheet, marks))
    accepted = {
        (doubt.student, by_name[doubt.student].tests[doubt.exercise].typed[0])
        for doubt, points in found
        if doubt.cause == UNKNOWN and marks.accepts(doubt, points)
    }
    if accepted:  # only an id that is the student's own is searched for a classmate's answers
        people = dict(people)
        for student, own in accepted:
            key = by_name[student].key
            people[key] = replace(people[key], aliases=[*people[key].aliases, own])
        found = list(_doubts(by_name, people, sheet, marks))
    for doubt, _ in found:
        if marks.entry(doubt.student, doubt.exercise).mark is None:
            marks.doubts.setdefault((doubt.student, doubt.exercise), doubt)
    return _confirm(accepted, marks, table)


def _doubts(
    results: Mapping[str, Result], people: Mapping[str, Person], sheet: Sheet, marks: Marks
) -> Iterator[tuple[Doubt, float]]:
    """Each doubt with the points that it is about. A cause spans the exercises."""
    tests = {part.id: part for part in sheet.tests}
    for key, text in doubts_about_copying(results.values(), people, sheet).items():
        student, exercise = key
        points = results[student].tests[exercise].points(tests[exercise])
        cause, remedy = (UNKNOWN, TELL_IDS) if text.endswith(UNKNOWN_ID) else (text, ENTER_MARK)
        yield Doubt(*key, text, cause, remedy, KEEPS_POINTS, marks.basis(key, points)), points


def _confirm(accepted: set[tuple[str, str]], marks: Marks, table: Path) -> list[str]:
    """A folder adds an id only once, so that a row which the instructor deletes stays deleted."""
    added = marks.folder.state.get("confirmed_ids", [])
    if not (new := sorted(pair for pair in accepted if list(pair) not in added)):
        return []
    try:
        ConfirmedIds(table.parent).add(new)  # read again: it may have been edited during the run
    except (OSError, UserError) as error:
        return [f"The ids that you accepted are not yet kept for later weeks: {error}"]
    marks.folder.remember(confirmed_ids=[*added, *map(list, new)])
    ids = listed([f"{student}: {own}" for student, own in new])
    return [
        f"These ids are now confirmed for later weeks too: {ids}.\n"
        f"To undo that, delete the row in {table}."
    ]
