"""Copies whose personal numbers are not the class's, or have been corrected under the answers."""

from collections import Counter
from collections.abc import Sequence

from coursekit.grading.marking.results import Result
from coursekit.grading.marking.versions import Key
from coursekit.sheets.personal import numbers_of
from coursekit.sheets.sheet import Sheet

CORRECTED = "the problem's numbers have been corrected since this copy was begun"


def numbers_in(result: Result) -> str | None:
    """The sheet whose numbers the answers were marked against. None if there are no answers."""
    marked = [verdict.numbers for verdict in result.tests.values() if verdict.typed]
    return next((numbers[0] if numbers else "" for numbers in marked), None)


def doubts_about_numbers(results: Sequence[Result], sheet: Sheet) -> dict[Key, str]:
    """Why each answer needs a look, if it does.

    If no copy has the sheet's numbers, then the sheet was handed out under another name, or by a
    release whose numbers depend on the id alone. The most common numbers are then the class's.
    """
    counts = Counter(numbers for r in results if (numbers := numbers_in(r)) is not None)
    expected = numbers_of([part.cell for part in sheet.parts])
    if counts and expected not in counts:
        (expected, most), *others = counts.most_common()
        expected = None if others and others[0][1] == most else expected
    doubts = {}
    for result in results:
        for exercise, verdict in result.tests.items():
            if not verdict.typed:
                continue
            numbers, corrected = (*verdict.numbers, "", "")[:2]
            if numbers != expected:
                which = f"the sheet '{numbers}'" if numbers else "an older handout"
                doubts[result.student, exercise] = (
                    f"it has the numbers of {which}, unlike other copies"
                )
            elif corrected and verdict.status != "passed":
                doubts[result.student, exercise] = CORRECTED
    return doubts
