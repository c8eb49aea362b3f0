"""The fingerprint that travels with a mark, of everything that was judged.

It has a part for each kind of thing, so that two versions alone tell what has changed.
"""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from coursekit.files.storage import digest
from coursekit.files.tables import number
from coursekit.grading.marking.results import Result
from coursekit.sheets.rubric import question_of, rubric_of
from coursekit.sheets.sheet import Sheet, SheetCell

ADJUSTMENT = "(adjustment)"  # added to the total; no exercise can have such an id
VERSION = re.compile(r"v[0-9a-f]{7}(?:(?:-[0-9a-f]+){4}-\d[\d.e+-]*)?", re.IGNORECASE)
NOTHING = "0"  # in a part that this kind of mark does not have, or that is known to differ
PASSED = digest("true")[:6]  # in the part for a test's verdict

Key = tuple[str, str]  # a student and an exercise


class Version(NamedTuple):
    """An empty part is not known. Formats 1 and 2 have only the first."""

    work: str = ""  # begins with a letter, or a spreadsheet might take it for a number
    beside: str = ""  # a written answer's other text and files; a test's verdict
    task: str = ""  # the question and its model answer; or the test
    rubric: str = ""  # the words of the items, and which of them are deductions
    weights: str = ""  # the points of the items
    points: str = ""  # the exercise's, as a number

    @classmethod
    def parse(cls, text: str) -> "Version":
        return cls(*text.lower().split("-", len(cls._fields) - 1))

    def __str__(self) -> str:
        return "-".join(self).rstrip("-")

    def filled_from(self, other: "Version") -> "Version":
        return Version(*(own or theirs for own, theirs in zip(self, other, strict=True)))

    def differences(self, other: "Version") -> list[str]:
        return [name for name in self._fields if getattr(self, name) != getattr(other, name)]


def changes(then: Version, now: Version, *, is_written: bool) -> list[str]:
    """What differs, in words."""
    words = {
        "work": "the work",
        "beside": "the student's other text or files" if is_written else "the test's result",
        "task": "the question or its model answer" if is_written else "the test",
        "rubric": "the rubric",
        "weights": "the rubric",
        "points": f"the points (from {then.points} to {now.points})",
    }
    return list(dict.fromkeys(words[name] for name in then.differences(now)))


def versions_of(results: Iterable[Result], sheet: Sheet) -> dict[Key, Version]:
    """What a mark that is given today would judge, for each student and exercise."""
    asked = {part: _asked(part, sheet) for part in sheet.exercises}
    found = {}
    for result in results:
        for part, version in asked.items():
            answer = result.written.get(part.id)
            work = _work(json.dumps(answer) if answer else result.version)
            found[result.student, part.id] = version._replace(
                work=work, beside=_beside(result, part)
            )
        found[result.student, ADJUSTMENT] = Version(_work(result.version), *[NOTHING] * 5)
    return found


def _asked(part: SheetCell, sheet: Sheet) -> Version:
    """The parts that are the same for every student."""
    points = number(part.points)
    if part.is_test:
        return Version("", "", _short(part.cell.text), NOTHING, NOTHING, points)
    rubric = rubric_of(part)
    items = sorted(rubric.items, key=lambda item: item.text)
    return Version(
        task=_short([text.split() for text in [*question_of(part, sheet), rubric.model]]),
        rubric=_short([(item.text, item.points > 0) for item in items]),
        weights=_short([item.points for item in items]),
        points=points,
    )


def _beside(result: Result, part: SheetCell) -> str:
    if part.is_written:
        code = [code for code in result.work.values() if code and part.flag("task")]
        return _short([result.remarks, sorted(result.contents), code])
    # Given code and the sheet's files can change what a test gives, while its text stays.
    verdict = result.tests.get(part.id)
    if verdict is None or verdict.status == "not run":
        return NOTHING
    return PASSED if verdict.status == "passed" else _short(float(verdict.points(part)))


def _work(text: str) -> str:
    return "v" + digest(text)[:7]


def _short(value: object) -> str:
    return digest(json.dumps(value))[:6]
