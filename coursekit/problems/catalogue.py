"""Find a problem by its id, and draw its numbers."""

import contextlib
import difflib
import functools
import numbers
import secrets
from pathlib import Path

from coursekit import lessons
from coursekit.problems import own, trial
from coursekit.problems.derivation import Derivation
from coursekit.problems.dice import Dice, Redraw
from coursekit.problems.problem import Problem
from coursekit.problems.recipe import Recipe, title_of, unfairness
from coursekit.problems.ways import WAYS, Way

SEEDS = 10_000  # few enough that a student can tell somebody which numbers they had
MOST_DRAWS = 100_000  # only to catch a recipe that requires the impossible


@functools.cache
def recipes() -> dict[str, tuple[int, Recipe]]:
    """Each problem's lesson and recipe, by its id."""
    found = lessons.each("problems")
    return {one.__name__: (lesson, one) for lesson, module in found for one in module.RECIPES}


@functools.cache
def derived() -> dict[str, tuple[int, Derivation, Way]]:
    """The problems that are a way to work a derivation, by their ids."""
    return {
        derivation.name + way.ending: (lesson, derivation, way)
        for lesson, module in lessons.each("derivations")
        for derivation in module.DERIVATIONS
        for way in WAYS.values()
    }


def derivations(lesson: int | None = None) -> list[str]:
    """The lasting ids of all the derivations, or of one lesson's, in the order of the course.

    With such an id, `make` gives the derivation to work on paper. Add ``_order`` for its shuffled
    steps, or ``_fault`` for a version with one false line.

    >>> derivations(2)
    ['perceptron_convergence', 'xor_inseparable']
    """
    lessons_of = {derivation.name: its for its, derivation, _ in derived().values()}
    if lesson is not None and lesson not in lessons_of.values():
        others = ", ".join(map(str, sorted(set(lessons_of.values()))))
        raise ValueError(f"Lesson {lesson!r} has no derivations. These do: {others}.")
    return [name for name, its in lessons_of.items() if lesson in (None, its)]


def other_ways(name: str) -> dict[str, str]:
    """The label and the id of each way to work this derivation. Another problem has none."""
    if name not in derived():
        return {}
    return {way.label: derived()[name][1].name + way.ending for way in WAYS.values()}


def renewed(problem: Problem) -> Problem:
    """The same problem with another seed, and another statement if it has any other."""
    for _ in range(SEEDS // 100):
        new = make(problem.name, secrets.randbelow(SEEDS))
        if new.statement != problem.statement:
            break
    return new


def lesson_numbers() -> list[int]:
    """The lessons that have problems."""
    return sorted({lesson for lesson, _ in recipes().values()})


def names(lesson: int | None = None) -> list[str]:
    """The lasting ids of the problems with numbers, or of one lesson's, in the course's order.

    >>> names(2)
    ['perceptron_criterion', 'three_updates', 'mistake_bound']
    """
    if lesson is not None and lesson not in lesson_numbers():
        raise ValueError(
            f"Lesson {lesson!r} has no problems. These do: {', '.join(map(str, lesson_numbers()))}."
        )
    return [name for name, (its, _) in recipes().items() if lesson in (None, its)]


def make(name: str, seed: int | str = 0) -> Problem:
    """The problem with the numbers of this seed: a whole number, or a text such as a student's id.

    A seed gives the same numbers on every machine and in every release. 7 and "7" are one seed.
    The id is that of a built-in problem, or of one in the course's folder ``problems/``.

    >>> part = make("line_margin", seed=1).parts[0]
    >>> part.judge(part.answer).right
    True
    """
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral | str):
        raise TypeError(f"seed must be a whole number or a text, but it is {seed!r}.")
    return draw(name, seed, source_of(name))


def source_of(name: str, folder: Path | None = None) -> own.Source | None:
    """The course's file that has this problem, or None for a built-in one. There must be one."""
    is_built_in = name in recipes() or name in derived()
    if (source := own.find(str(name), folder, is_built_in=is_built_in)) or is_built_in:
        return source
    theirs = [function for one in own.sources(folder) for function in one.functions]
    near = difflib.get_close_matches(str(name), [*recipes(), *derived(), *theirs], n=1)
    places = "problems.names() lists the built-in ones. Yours go in the course's folder problems/."
    advice = f"Did you mean {near[0]!r}?" if near else places
    raise ValueError(f"There is no problem {name!r}. {advice}")


def draw(name: str, seed: int | str, source: own.Source | None) -> Problem:
    """The problem from this file, or else the built-in one."""
    if source:
        return trial.draw(source, name, seed)
    if name not in recipes() and name not in derived():
        raise ValueError(f"There is no problem {name!r}. Run the cell that shows it first.")
    dice = Dice(f"{name} {seed}")
    if name not in recipes():
        lesson, derivation, way = derived()[name]
        setting = f"{derivation.setting.strip()}\n\n**Task.** {derivation.claim.strip()}"
        return Problem(
            name, seed, lesson, derivation.title, setting, (way.make(derivation, dice),), {}
        )
    lesson, recipe = recipes()[name]
    title = title_of(recipe)
    for _ in range(MOST_DRAWS):
        with contextlib.suppress(Redraw):
            draft = recipe(dice)
            if not any(map(unfairness, draft.parts)):
                return Problem(name, seed, lesson, title, draft.setting, draft.parts, draft.given)
    raise RuntimeError(f"The problem {name!r} found no numbers that it accepts.")
