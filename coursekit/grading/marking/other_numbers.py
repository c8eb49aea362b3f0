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

    The sheet may have been handed out under another name, or by a release whose numbers depend on
    the id alone. So beside its own numbers, those that most copies have are accepted.
    """
    counts = Counter(numbers for r in results if (numbers := numbers_in(r)) is not None)
    accepted = {numbers for numbers, count in counts.items() if 2 * count > counts.total()}
    accepted.add(numbers_of([part.cell for part in sheet.parts]) or "")
    doubts = {}
    for result in results:
        for exercise, verdict in result.tests.items():
            if not verdict.typed:
                continue
            numbers, corrected = (*verdict.numbers, "", "")[:2]
            if numbers not in accepted:
                which = f"the sheet '{numbers}'" if numbers else "no sheet, as in an older handout"
                doubts[result.student, exercise] = (
                    f"unlike most copies, it has the numbers of {which}"
                )
            elif corrected and verdict.status != "passed":
                doubts[result.student, exercise] = CORRECTED
    return doubts
