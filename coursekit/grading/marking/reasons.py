"""What a student's page can say about the points that a person has taken off."""

from collections.abc import Iterable
from dataclasses import dataclass

from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.ledger import Entry
from coursekit.grading.marking.scores import Score
from coursekit.sheets.rubric import Item, Rubric
from coursekit.sheets.sheet import Sheet


@dataclass(frozen=True)
class Unticked:
    """The items that would have given points. A typed mark does not say which were missed."""

    items: list[Item]
    were_missed: bool


def unticked(rubric: Rubric | None, entry: Entry) -> Unticked | None:
    """What may be shown of the rest of a rubric, once the marks are final."""
    if not rubric or rubric.is_secret or entry.mark is None or entry.mark >= rubric.out_of:
        return None
    items = [item for item in rubric.items if item.points > 0 and item not in entry.ticked]
    return Unticked(items, entry.mark <= rubric.mark(entry.ticked)) if items else None


def has_reason(rubric: Rubric, entry: Entry) -> bool:
    """Whether a comment or the rubric explains a loss. marker.js asks for a comment otherwise."""
    shown = unticked(rubric, entry) or any(item.points < 0 for item in entry.ticked)
    return bool(entry.comment or (shown and entry.mark == rubric.mark(entry.ticked)))


def without_reason(scores: Iterable[Score], sheet: Sheet, marks: Marks) -> list[str]:
    """The answers that lost points by a person's mark, and whose page does not say why."""
    found = []
    for row in scores:
        for part in sheet.exercises:
            entry, rubric = marks.entry(row.student, part.id), marks.files.rubrics.get(part.id)
            automatic = row.automatic[part.id]
            if entry.mark is None or entry.mark >= (
                part.points if automatic is None else automatic
            ):
                continue
            if not (has_reason(rubric, entry) if rubric else entry.comment):
                found.append(
                    f"{row.student}, {part.id}" + f" ({entry.marker})" * bool(entry.marker)
                )
    return found
