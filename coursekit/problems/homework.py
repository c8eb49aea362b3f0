"""Problems on a sheet, with numbers that depend on the student's id, and on the sheet.

The cell in which a student types their id also says which numbers the copy shows. That cell is the
student's: no update replaces it once it is typed in, and grading runs it as it is. So the numbers
stay with the answers. A copy that says nothing has numbers that depend on the id alone.
"""

import os
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coursekit.problems.catalogue import draw
from coursekit.problems.own import Source
from coursekit.problems.problem import CLOSE, Part, Problem, agree, floats, labelled
from coursekit.problems.reading import Unreadable, read

NO_ID = "Type your id in the cell that sets student_id, and run that cell and this one again."
CORRECTED = (
    "This problem has been corrected since you began, and its numbers may have changed. "
    "See that your answers fit the numbers that it shows now."
)


@dataclass
class Copy:
    """What the cells of this kernel's notebook have said. Fingerprints are `trial.try_out`'s."""

    sheet: str = ""
    begun_with: dict[str, str] = field(default_factory=dict)  # a fingerprint for each own problem
    fingerprints: dict[str, str] = field(default_factory=dict)  # of the recipes as they are now
    sources: dict[str, Source] = field(default_factory=dict)

    def is_corrected(self, name: str) -> bool:
        return name in self.begun_with and self.begun_with[name] != self.fingerprints.get(name)


_copy = Copy()


class Shown(str):
    """Text that Jupyter typesets."""

    def _repr_markdown_(self) -> str:
        return str(self)


class Points(float):
    """A test's final value. From `typed` the grader learns the id and the answers."""

    typed: list[str]
    numbers: list[str]  # the sheet whose numbers were used, and then whether they were corrected


def use_numbers(sheet: str, begun_with: dict[str, str] | None = None) -> None:
    """Give the problems this sheet's numbers."""
    _copy.sheet, _copy.begun_with = str(sheet), dict(begun_with or {})


def bring(name: str, fingerprint: str, packed: str) -> None:
    """Unpack a course's own problem, which travels inside its sheet."""
    _copy.fingerprints[name], _copy.sources[name] = fingerprint, Source.unpacked(packed)


def own(name: str, student_id: Any) -> Problem:
    """The problem with this id's numbers, in this notebook."""
    return personal(name, student_id, _copy.sheet, _copy.sources.get(name))


def personal(name: str, student_id: Any, sheet: str, source: Source | None = None) -> Problem:
    """The problem with an id's numbers on a sheet. The id's case and outer spaces do not count."""
    seed = str(student_id).strip().casefold()
    return draw(name, f"{sheet}\0{seed}" if sheet else seed, source)  # no seed that one would type


def show(name: str, student_id: Any) -> Shown:
    """The statement, for a cell to end on."""
    if not str(student_id).strip():
        return Shown(NO_ID)
    problem = own(name, student_id)
    shapes = "; ".join(f"{label} {part.shape}" for label, part in labelled(problem))
    note = f"**{CORRECTED}**\n\n" if _copy.is_corrected(name) else ""
    return Shown(f"{note}**{problem.title}.** {problem.statement}\n\n*To type: {shapes}.*")


def mark(name: str, student_id: Any, answers: Sequence[Any], out_of: float) -> Points | None:
    """Say which answers are right. Under a grader, return the points, shared out as in an exam."""
    typed = [str(text).strip() for text in (student_id, *answers)]
    grading = os.environ.get("COURSEKIT_GRADING") or os.environ.get("NBGRADER_EXECUTION")
    if grading and not any(typed[1:]):
        raise NotImplementedError
    problem, earned = own(name, student_id), 0.0
    if typed[0]:
        for (label, part), text in zip(labelled(problem), typed[1:], strict=False):
            verdict = part.judge(text)
            earned += part.points if verdict.right else 0
            print("✓" if verdict.right else "✗" if text else "○", label, verdict.message)
    else:
        print(NO_ID)
    if not grading:
        return None
    points = Points(round(out_of * earned / problem.points, 6))
    points.typed = typed
    points.numbers = [_copy.sheet, "corrected" * _copy.is_corrected(name)]
    return points


class AnswerKeys:
    """The right answers to many ids' versions of one problem, sorted so as to be looked up."""

    def __init__(self, problems: Mapping[str, Problem]) -> None:
        self._ids = list(problems)
        # For a part's position and its count of numbers: one such part for each right answer.
        self._kinds: dict[tuple[int, int], dict[tuple[float, ...], tuple[Part, set[int]]]] = {}
        for i, problem in enumerate(problems.values()):
            for k, part in enumerate(problem.parts):
                right = tuple(floats(part.value))
                kinds = self._kinds.setdefault((k, len(right)), {})
                kinds.setdefault(right, (part, set()))[1].add(i)
        self._sorted = {place: sorted(kinds) for place, kinds in self._kinds.items()}

    def right_for(self, answers: Sequence[str]) -> list[str]:
        """The ids for which each answer that was given is right."""
        owners = [self._owners(k, text) for k, text in enumerate(answers) if text]
        return [self._ids[i] for i in sorted(set.intersection(*owners))] if owners else self._ids

    def _owners(self, k: int, text: str) -> set[int]:
        found: set[int] = set()
        for place in (place for place in self._kinds if place[0] == k):
            kinds, keys = self._kinds[place], self._sorted[place]
            try:
                numbers = floats(read(text, place[1], kinds[keys[0]][0].question))
            except Unreadable:
                continue
            low, high = (bisect(keys, (numbers[0] + off,)) for off in (-CLOSE, CLOSE))
            for key in keys[low:high]:
                part, ids = kinds[key]
                if max(abs(numbers - key)) < CLOSE and part.judge(text).right:
                    found |= ids
        return found


def unexplained(problem: Problem, answers: Sequence[str]) -> int:
    """How many of the numbers are wrong, in answers that no common mistake would give."""
    count = 0
    for part, text in zip(problem.parts, answers, strict=False):
        right = floats(part.value)
        try:
            numbers = floats(read(text, len(right)))
        except Unreadable:
            continue
        if not part.judge(text).mistake:
            count += int((~agree(numbers, right)).sum())
    return count
