"""Test an exercise: does every answer that passes at home also pass in grading?"""

import ast
import copy
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, inputs_for
from coursekit.checks.judging import judge
from coursekit.checks.repair import edits
from coursekit.checks.repair.bench import Bench, Case, isolated
from coursekit.checks.repair.edits import calls
from coursekit.checks.repair.edits.sites import Edit, sites
from coursekit.checks.repair.meter import Spent
from coursekit.checks.repair.program import Watch
from coursekit.checks.repair.source import Unreadable
from coursekit.checks.repair.trees import at
from coursekit.checks.values import count, literal, same

# Without those that add a line: a needless `if n == 0: return []` is no slip that anyone makes.
MAKERS = edits.SLIPS + edits.OMISSIONS + edits.ONLY_ALONE
HARMLESS = (calls.COPY, calls.CONTAINER)  # these leave a right answer right
ENOUGH = 8  # refusing inputs for one variant, to choose an example from


@dataclass(frozen=True)
class Gap:
    """A variant that passes the visible check, and the inputs of grading that refuse it."""

    change: str
    refusing: list[Inputs]  # the smallest first


def audit(exercise: Exercise, *answers: Any, seeds: int = 50) -> bool:
    """Whether a tick at home means the points. If not, print the examples that are missing.

    Makes every small edit of the reference and of `answers`, which are other right answers. A
    variant that passes the visible check must also pass with each of `seeds` grading seeds.

    >>> def is_adult(age):
    ...     return age >= 18
    >>> ages = Exercise(
    ...     "is_adult",
    ...     reference=is_adult,
    ...     examples=[{"age": 0}, {"age": 17}, {"age": 19}],
    ...     generate=lambda rng, size: {"age": int(rng.integers(100))},
    ... )
    >>> audit(ages)
    ✗ is_adult: 4 wrong variants pass at home, and can lose their marks in grading
      Add the example {'age': 18}
        It refuses 4, such as: return age > 18
    False
    """
    if exercise.use:
        raise ValueError(f"Exercise {exercise.id!r} has use, so its answers cannot be edited.")
    sources = [*filter(None, [exercise.reference]), *answers]
    if not sources:
        raise ValueError(f"Exercise {exercise.id!r} has no reference. Give audit a right answer.")
    for k, answer in enumerate(answers, 1):
        for seed in (None, *range(seeds)):
            if not (verdict := judge(exercise, answer, seed)).passed:
                where = "at home" if seed is None else f"with the grading seed {seed}"
                print(f"✗ {exercise.id}: your answer {k} fails {where}")
                print(*(f"  {line}" for line in verdict.evidence), sep="\n")
                return False
    try:
        found = list(gaps(exercise, sources, range(seeds)))
    except Unreadable as error:
        raise ValueError(
            f"An answer to {exercise.id!r} cannot be edited ({error}). It must be defined in a "
            "notebook or a file, and use no files, plots or other outside things."
        ) from None
    if not found:
        print(f"✓ {exercise.id}: no variant that passes at home fails with any of {seeds} seeds")
        return True
    some = f"{len(found)} wrong variants pass" if len(found) > 1 else "1 wrong variant passes"
    print(f"✗ {exercise.id}: {some} at home, and can lose their marks in grading")
    for inputs, closed in closing(found):
        print(f"  Add the example {literal(inputs)}")
        print(f"    It refuses {len(closed)}, such as: {closed[0].change}")
    return False


def closing(found: list[Gap]) -> Iterator[tuple[Inputs, list[Gap]]]:
    """Few and small inputs that refuse all the variants between them, each with its share."""
    while found:
        shares: dict[int, tuple[Inputs, list[Gap]]] = {}
        for gap in found:
            for inputs in gap.refusing:
                shares.setdefault(id(inputs), (inputs, []))[1].append(gap)
        inputs, closed = max(shares.values(), key=lambda s: len(s[1]) / (1 + count(s[0])))
        yield inputs, closed
        found = [gap for gap in found if not any(gap is other for other in closed)]


def gaps(
    exercise: Exercise, answers: Sequence[Any], seeds: Sequence[int], part: slice = slice(None)
) -> Iterator[Gap]:
    """The gaps among the variants of `answers`, or among a `part` of them."""
    drawn = [one for seed in seeds for one in inputs_for(exercise, seed)[len(exercise.examples) :]]
    visible: list[Case] = []
    hidden: list[Case] = []
    for answer in answers:
        with isolated():
            bench = Bench(exercise, answer)
            visible = visible or bench.cases(sorted(inputs_for(exercise), key=count))
            hidden = hidden or bench.cases(sorted(drawn, key=count))
            found = list(_gaps(bench, visible, hidden, part))
        yield from found


def _gaps(bench: Bench, visible: list[Case], hidden: list[Case], part: slice) -> Iterator[Gap]:
    trees, watch = bench.program.trees, Watch()
    function = bench.build(trees, watch)
    if not (function and visible):
        raise Unreadable("its source does not run")
    for case in visible:
        bench.measure(function, case)
    for case in hidden:
        case.allowance = max(case.allowance, *(known.allowance for known in visible))
    order, original = list(visible), bench.program.function(trees, light=True)
    accepted = [[bench.glance(original, case)] for case in hidden]
    every = (e for e in edits.edits(sites(trees, watch), MAKERS) if e.hint not in HARMLESS)
    for edit in itertools.islice(every, part.start, part.stop, part.step):
        if not (variant := bench.build(edit.apply(trees))):
            continue
        if failure := bench.first_failure(variant, order):
            order.sort(key=lambda case: case is not failure)  # it will refuse the next one too
            continue
        quick = bench.program.function(edit.apply(trees), light=True)
        refusals = _refusals(bench, variant, quick, zip(hidden, accepted, strict=True))
        if refusing := list(itertools.islice(refusals, ENOUGH)):
            yield Gap(_shown(edit, trees), refusing)


def _refusals(
    bench: Bench, variant: Any, quick: Any, cases: Iterable[tuple[Case, list[Any]]]
) -> Iterator[Inputs]:
    """Most variants that pass at home are right. So judge only results that are new to a case."""
    for case, accepted in cases:
        result = bench.glance(quick, case)
        if not any(_alike(result, known) for known in accepted[:1] + accepted[1:][-3:]):
            outcome = bench.run(variant, case, ample=True)
            if outcome.passed:
                accepted.append(result)
            elif isinstance(outcome.error, Spent):
                return  # the meter is stricter than a check, so this is not known to be refused
            else:
                yield case.inputs


def _alike(a: Any, b: Any) -> bool:
    if isinstance(a, BaseException) or isinstance(b, BaseException):
        return False
    if type(a) is type(b) is tuple and len(a) == len(b):
        return all(map(_alike, a, b))
    if type(a) is type(b) is np.ndarray and a.shape == b.shape and a.tobytes() == b.tobytes():
        return a.dtype == b.dtype or not a.any()
    return (isinstance(a, float) and isinstance(b, float) and a == b) or same(a, b, 1e-13)


def _shown(edit: Edit, trees: Any) -> str:
    """The lines of the variant that its original does not have, or else those that it lacks."""
    k = edit.path[:1]
    old, new = (
        [line.strip() for line in _text(at(one, k)).splitlines()]
        for one in (trees, edit.apply(trees))
    )
    added = [line for line in new if line not in old]
    line = edit.lines[0][1]
    return (
        "; ".join(added).replace(":;", ":").replace("_np.", "np.")
        or f"line {line} moved or dropped"
    )


def _text(tree: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(copy.deepcopy(tree)))
