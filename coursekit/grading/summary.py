"""What a grading run prints: what happened, and then what to do next."""

import textwrap
from pathlib import Path

from coursekit.files.tables import MOST_LISTED, listed
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.regrades import Change
from coursekit.grading.marking.reviews import Cause
from coursekit.grading.marking.scores import Score


def steps_to_finish(
    folder: GradingFolder, scores: list[Score], marks: Marks, newly_shared: str
) -> list[str]:
    """What the marks still wait for. They are final if there is nothing."""
    steps = []
    if doubts := [doubt for row in scores for doubt in row.review]:
        step = (
            f"Open {folder.path / 'class.html'}. It lists the students who need your review.\n"
            f"Correct their files, or enter their marks in {folder.marks}."
        )
        if any(doubt.accepting for doubt in doubts):
            step += "\nTo settle a whole cause, add its --accept to the command below."
        steps.append(step)
    if newly_shared:
        steps.append(f"Send each marker their page from {folder.path / 'markers'}.\n{newly_shared}")
    unmarked = {(row.student, exercise) for row in scores for exercise in row.unmarked}
    waiting = len(unmarked - set(marks.doubts))  # the others are part of the review
    if waiting and folder.markers:
        steps.append(
            f"Wait for the markers to mark the written answers ({waiting} left).\n"
            f"Put each marks-NAME.csv that they send you into {folder.path}."
        )
    elif waiting:
        steps.append(
            f"Mark the written answers ({waiting} left). Read them in {folder.path / 'written'}.\n"
            f"Enter the marks in {folder.marks}."
        )
    if conflicting := [name for name, why in marks.unread.items() if why]:
        steps.append(f"Rename or move the tables that are not counted: {'; '.join(conflicting)}.")
    return [*steps, f"Run: {folder.rerun}"] if steps else []


def steps_to_return(folder: GradingFolder, has_gradebook: bool, has_notes: bool) -> list[str]:
    steps = ["Read the notes above."] if has_notes else []
    if has_gradebook:
        return [
            *steps,
            f"Upload {folder.path / 'gradebook.csv'}. It has the totals.",
            f"Upload {folder.path / 'feedback.zip'}. It has the students' feedback pages.",
        ]
    return [
        *steps,
        f"Take the totals from {folder.grades}.",
        f"Give each student their page from {folder.path / 'feedback'}.",
    ]


def print_summary(
    scores: list[Score],
    is_final: bool,
    causes: list[Cause],
    changes: list[Change],
    notes: list[str],
    pages: dict[str, Path],
    steps: list[str],
) -> None:
    state = "Every mark is in." if is_final else "The marks are not final."
    print(f"Submissions: {len(scores)}. {state}")
    for what, path in pages.items():
        print(f"  {what}: {path}")
    doubtful = sum(bool(row.review) for row in scores)
    _print_list(f"Students who need review ({doubtful}):", _shortened(list(map(_told, causes))))
    _print_list(f"Totals that have changed ({len(changes)}):", _shortened(list(map(str, changes))))
    _print_list("Notes:", notes)
    _print_list("Next steps:", steps, numbered=True)


def _told(cause: Cause) -> str:
    text = str(cause.doubts[0]) if len(cause.doubts) == 1 else cause.text
    return f"{text}\nStudents ({len(cause.students)}): {listed(cause.students)}\n{cause.advice}"


def _shortened(items: list[str]) -> list[str]:
    more = len(items) - MOST_LISTED
    return [*items[:MOST_LISTED], f"and {more} more, in class.html"] if more > 0 else items


def _print_list(title: str, items: list[str], numbered: bool = False) -> None:
    if items:
        print(f"\n{title}")
    for number, item in enumerate(items, start=1):
        bullet = f"  {number}. " if numbered else "  - "
        print(bullet + textwrap.indent(item, " " * len(bullet)).lstrip())
