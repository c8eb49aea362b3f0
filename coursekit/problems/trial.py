"""Drawing a course's own problem. No test has vouched for its recipe, so each draw is checked."""

import functools
import hashlib
import numbers
import re
import string
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from coursekit.problems.dice import Dice, Redraw
from coursekit.problems.exact import Irrational, fraction
from coursekit.problems.own import RecipeError, Source, TooLong, load, recipes_in
from coursekit.problems.problem import Part, Problem
from coursekit.problems.recipe import Draft, Recipe, title_of, unfairness

MOST_DRAWS = 20_000
TRIAL_DRAWS = 2_000  # if no seed of a trial needs more, no student's will need ten times as many
TRIAL_SEEDS = 300
SECONDS = 5  # for all the draws of one seed
FEW_DRAWS = 5  # if the time ends before these, one draw took it, and not their number
ESCAPED = re.compile(r"[\a\b\f\r\v]|\t[a-z]")  # what Python makes of \beta, \frac or \times
NUMBER = re.compile(r"-?\d+")


def draw(source: Source, name: str, seed: int | str) -> Problem:
    """The problem with this seed's numbers, or a RecipeError."""
    recipe = recipes_in(source)[name]
    return _drawn_twice(source, recipe, recipe, seed, MOST_DRAWS)


@functools.lru_cache(maxsize=128)
def try_out(source: Source, name: str) -> str:
    """Try many seeds, before a student does. Return a fingerprint of the numbers that they state.

    It changes with a correction that gives other numbers, and not with one of words or answers.
    """
    recipes = recipes_in(source)[name], load(source)[name]
    drawn = [_drawn_twice(source, *recipes, seed, TRIAL_DRAWS) for seed in range(TRIAL_SEEDS)]
    if len({tuple(part.points for part in problem.parts) for problem in drawn}) > 1:
        raise RecipeError(
            f"{source.place_of(name)}: '{name}' must have the same parts and points in every draw."
        )
    answers: dict[str, list[str]] = {}
    for problem in drawn:
        own = [part.answer for part in problem.parts]
        if answers.setdefault(problem.statement, own) != own:
            raise RecipeError(
                f"{source.place_of(name)}: '{name}' has different answers to the same text, so the "
                'text lacks a number. Is the f missing before a string such as f"Take {a}."?'
            )
    # Which seeds share a statement tells of draws that are words, such as "more" or "less".
    statements = [problem.statement for problem in drawn]
    stated = [(NUMBER.findall(text), statements.index(text)) for text in statements]
    return hashlib.sha256(repr(stated).encode()).hexdigest()[:8]


def _drawn_twice(
    source: Source, recipe: Recipe, again: Recipe, seed: int | str, most: int
) -> Problem:
    one, other = (_drawn(source, each, seed, most) for each in (recipe, again))
    if (one.statement, one.solution) != (other.statement, other.solution):
        raise RecipeError(
            f"{source.place_of(one.name)}: '{one.name}' gives other numbers each time for the same "
            "seed. Draw every number from its dice, and none from np.random or random."
        )
    return one


def _drawn(source: Source, recipe: Recipe, seed: int | str, most: int) -> Problem:
    name = recipe.__name__
    dice, where = Dice(f"{name} {seed}"), source.place_of(name)
    reasons: Counter[str] = Counter()
    with source.watched(SECONDS):
        for _ in range(most):
            try:
                draft = recipe(dice)
            except Redraw as redraw:
                reasons[f"the condition in {source.place(redraw)}"] += 1
                continue
            except TooLong:
                if reasons.total() < FEW_DRAWS:
                    raise
                break
            parts = _parts(draft, where)
            faults = zip(string.ascii_lowercase, map(unfairness, parts), strict=False)
            if fault := next(
                (f"part ({letter}), where {why}" for letter, why in faults if why), ""
            ):
                reasons[fault] += 1
                continue
            return Problem(name, seed, 0, title_of(recipe), draft.setting, parts, draft.given)
    causes = "; ".join(f"{count} by {reason}" for reason, count in reasons.most_common(3))
    raise RecipeError(
        f"{where}: '{name}' found no fair numbers in {reasons.total()} draws. "
        f"They were thrown away: {causes}."
    )


def _parts(draft: Any, where: str) -> tuple[Part, ...]:
    """The draft's parts, with exact values."""
    parts = draft.parts if isinstance(draft, Draft) else ()
    if not 1 <= len(parts) <= 26 or not all(isinstance(part, Part) for part in parts):
        raise RecipeError(
            f"{where}: a recipe must end with return Draft(text, Part(...), ...), "
            "with 1 to 26 parts."
        )
    made = []
    for letter, part in zip(string.ascii_lowercase, parts, strict=False):
        try:
            made.append(_checked(part))
        except ValueError as error:
            raise RecipeError(f"{where}: in part ({letter}), {error}.") from None
    texts = [draft.setting, *(t for p in made for t in (p.question, p.working, *p.mistakes))]
    if any(map(ESCAPED.search, texts)):
        raise RecipeError(
            f"{where}: Python has taken a formula's backslash for an escape. "
            'Put an r before the string, as in rf"$\\frac{{1}}{{2}}$".'
        )
    return tuple(made)


def _checked(part: Part) -> Part:
    if not (isinstance(part.question, str) and isinstance(part.working, str)):
        raise ValueError("the order is Part(question, value, working), with two texts")
    if not (isinstance(part.points, numbers.Real) and 0 < float(part.points) < np.inf):
        raise ValueError("the points must be a number above 0")
    if not isinstance(part.mistakes, Mapping) or not all(isinstance(m, str) for m in part.mistakes):
        raise ValueError('the mistakes must have the form {"remark": value}')
    value = _exact(part.value)
    mistakes = {remark: _exact(wrong) for remark, wrong in part.mistakes.items()}
    for remark, wrong in mistakes.items():
        if np.shape(wrong) != np.shape(value):
            raise ValueError(f"the mistake {remark!r} has another shape than the answer")
    return replace(part, value=value, mistakes=mistakes)


def _exact(value: Any) -> Any:
    array = np.array(value, dtype=object)
    if array.ndim > 2 or not array.size:
        raise ValueError("a value must be a number, a vector or a matrix")
    entries = []
    for entry in array.flat:
        if isinstance(entry, bool) or not isinstance(entry, numbers.Real | Irrational):
            raise ValueError(f"a value must be made of numbers, and {entry!r} is none")
        if not np.isfinite(float(entry)):
            raise ValueError(f"a value is {entry}. Use require to avoid such numbers")
        entries.append(entry if isinstance(entry, Irrational) else fraction(entry))
    return np.array(entries, dtype=object).reshape(array.shape)[()]
