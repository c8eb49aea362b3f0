"""A recipe is a function that draws numbers, and writes a problem around them.

Its name is the problem's lasting id, and the first line of its docstring is the title. What it
draws, what it requires and which mistakes it lists all decide which numbers a seed gives. So once
a recipe is released, only its wording may change.
"""

import inspect
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.problems.dice import Dice
from coursekit.problems.exact import Irrational
from coursekit.problems.problem import CLOSE, Part, floats

LARGEST = 999  # above or below the line of a fraction. So no answer needs a thousands separator


class Draft:
    """The text before the questions, the questions, and the numbers that were drawn."""

    def __init__(self, setting: str, *parts: Part, **given: Any) -> None:
        self.setting, self.parts, self.given = setting.strip(), parts, given


Recipe = Callable[[Dice], Draft]


def title_of(recipe: Recipe) -> str:
    return (inspect.getdoc(recipe) or recipe.__name__).splitlines()[0].removesuffix(".")


def unfairness(part: Part) -> str:
    """Nothing, if the answer is short and each mistake gives an answer of its own. Or else why."""
    for entry in np.ravel(np.array(part.value, dtype=object)):
        for number in [entry.factor, entry.argument] if isinstance(entry, Irrational) else [entry]:
            if max(abs(number.numerator), number.denominator) > LARGEST:
                return (
                    f"the answer is no fraction of numbers up to {LARGEST} "
                    "(root and log give exact values)"
                )
    answers = [("the answer", floats(part.value))]
    answers += [(f"the mistake {remark!r}", floats(v)) for remark, v in part.mistakes.items()]
    for (one, a), (other, b) in itertools.combinations(answers, 2):
        # An odd limit, on which no simple fraction falls: there, rounding would decide.
        if not abs(a - b).max() > 1.0101 * CLOSE:
            return f"{other} gives the same as {one}"
    return ""
