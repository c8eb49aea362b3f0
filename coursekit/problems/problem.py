"""A problem and its parts. Statements and solutions are Markdown, with formulas between dollars."""

import re
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coursekit.problems.exact import plain, tex
from coursekit.problems.reading import Unreadable, read
from coursekit.problems.spelling import in_plain_signs

SAME = 1e-9  # what floats lose in reading an exact answer
DECIMALS = 3  # so many, rounded or cut off, stand for a number whose decimals go on
CLOSE = 0.01  # two decimals get a word of advice. No mistake's answer is as near as this


class Verdict(NamedTuple):
    """Whether a typed answer is `right`, and a `message` in plain text for the student.

    `mistake` is the remark on the known mistake that gives this answer, or None.
    """

    right: bool
    message: str
    mistake: str | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """One question, with its exact value, its working, and what common mistakes would give.

    `value` is a number, vector or matrix. `mistakes` maps a remark to the value that earns it.
    """

    question: str
    value: Any
    working: str
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    points: float = 2

    several = False  # whether an answer is made of several `choices`

    @property
    def choices(self) -> list[str]:
        """What can be clicked, in place of typing."""
        return []

    @property
    def folds(self) -> list[tuple[str, str]]:
        """The working in pieces, each with its heading, if it is uncovered a piece at a time."""
        return []

    @property
    def result(self) -> str:
        """The right answer, as Markdown."""
        return f"${tex(self.value)}$"

    @property
    def solution(self) -> str:
        """The working, and then the result."""
        return self.working.strip() + (f"\n\n**Answer:** {self.result}" if self.result else "")

    @property
    def answer(self) -> str:
        """The right answer, as one could type it."""
        return plain(self.value)

    @property
    def shape(self) -> str:
        """What to type, in words. It is empty if there is nothing to type."""
        match np.shape(self.value):
            case (rows, columns):
                return f"{rows} rows of {columns} numbers, with ; between rows"
            case (count,):
                return f"{count} numbers"
        return "one number"

    def judge(self, typed: str) -> Verdict:
        """Say whether the text is the right answer, or else which mistake it looks like."""
        right = floats(self.value)
        try:
            numbers = np.array(read(typed, len(right), self.question))
        except Unreadable as error:
            return Verdict(False, str(error))
        # 1/16 is no rounding of 4/63.
        rounded = bool(re.search(r"[.,][0-9]|%|[0-9][eE]-|10\^\(?-", in_plain_signs(typed)))
        hits = agree(numbers, right, rounded)
        if hits.all():
            return Verdict(True, "Right.")
        for remark, value in self.mistakes.items():
            if agree(numbers, floats(value), rounded).all():
                return Verdict(False, f"Not yet. {remark}", remark)
        if rounded and (abs(numbers - right) < CLOSE).all():
            return Verdict(
                False,
                "Close, but not exact. If you rounded, keep three decimals, and check the last.",
            )
        shown = ", ".join(f"{number:.6g}" for number in numbers)
        message = f"Not yet. That was read as {f'({shown})' if len(right) > 1 else shown}."
        if len(right) > 2 and (wrong := np.flatnonzero(~hits)).size == 1:
            message += f" Only entry {wrong[0] + 1} is wrong."
        return Verdict(False, message)


@dataclass(frozen=True, eq=False)
class Problem:
    """A problem with one seed's numbers, which `given` holds by their symbols.

    `setting` is the text before the questions, and `parts` are the questions (a), (b), ...
    """

    name: str
    seed: int | str
    lesson: int
    title: str
    setting: str
    parts: tuple[Part, ...]
    given: Mapping[str, Any]

    @property
    def points(self) -> float:
        """What all the parts are worth in an exam."""
        return sum(part.points for part in self.parts)

    @property
    def statement(self) -> str:
        """All that the student is told, as Markdown."""
        questions = (_labelled(label, part.question) for label, part in labelled(self))
        return "\n\n".join([self.setting, *questions])

    @property
    def solution(self) -> str:
        """Each step with this seed's numbers, as Markdown."""
        return "\n\n".join(_labelled(label, part.solution) for label, part in labelled(self))


def labelled(problem: Problem) -> list[tuple[str, Part]]:
    """The parts with their labels (a), (b), ... A single part needs none."""
    parts = problem.parts
    return [(f"({string.ascii_lowercase[k]})" * (len(parts) > 1), p) for k, p in enumerate(parts)]


def _labelled(label: str, text: str) -> str:
    return f"**{label}** {text}" if label else text


def folded(problem: Problem, render: Callable[[str], str] = str) -> str:
    """The solution in HTML folds, each inside the one before. `render` is given their Markdown."""
    folds = problem.parts[0].folds or [("Worked solution", problem.solution)]
    opened = (
        f"<details><summary><b>{name}</b></summary>\n\n{render(text)}\n\n" for name, text in folds
    )
    return "".join(opened) + "</details>" * len(folds)


def floats(value: Any) -> np.ndarray:
    return np.array([float(entry) for entry in np.ravel(value)])


def agree(numbers: np.ndarray, exact: np.ndarray, rounded: bool = True) -> np.ndarray:
    """For each entry, whether the number stands for the exact one."""
    goes_on = abs(exact - exact.round(DECIMALS)) > SAME
    near = [_is_rounding(number, value) for number, value in zip(numbers, exact, strict=True)]
    return (abs(numbers - exact) < SAME) | (rounded & goes_on & np.array(near))


def _is_rounding(number: float, exact: float) -> bool:
    """Whether it is the exact value, rounded or cut off at its own last decimal: three or more."""
    places = (k for k in range(DECIMALS, 12) if abs(round(number, k) - number) < 1e-13)
    # A result such as 2/2.236 has no last decimal, and need only be right to three.
    unit = 10.0 ** -next(places, DECIMALS)
    cut_off = np.trunc(exact / unit) * unit
    return bool(abs(number - exact) < unit / 2 + SAME or abs(number - cut_off) < SAME)
