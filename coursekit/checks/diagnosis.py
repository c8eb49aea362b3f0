"""Name a mistake by finding a wrong function that behaves as the student's does.

A remark must explain every trial, the passed ones too. One matching number may be chance.
"""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs
from coursekit.checks.symptoms import symptom
from coursekit.checks.trial import Trial, attempt
from coursekit.checks.values import numbers, same

NO_RETURN = (
    "Is a return missing? Computing or printing a value does not hand it back, and nor does a "
    "method that works in place, such as sort."
)
SWAPPED_AXES = "That takes the input's rows for its columns. Which axis did you sum or loop over?"
SWAPPED_RESULTS = "The results are right, but in another order than the task asks for."
KEEPS_STATE = (
    "The same input gives another result the second time. Does it keep something from call to "
    "call, in a global variable or a default argument, or draw at random?"
)


class Remark(NamedTuple):
    """`certain`: it names the cause, so no line need be sought. `doubtful`: a line is better."""

    text: str = ""
    certain: bool = False
    doubtful: bool = False


def diagnose(exercise: Exercise, answer: Any, trials: list[Trial], failed: Trial) -> Remark:
    """A remark that names the mistake, or describes it; an empty one if we know none."""
    if all(trial.result is None and not trial.error for trial in trials):
        return Remark(NO_RETURN)
    known = [(text, exercise.imitation(one)) for text, one in exercise.mistakes.items()]
    # The usual slips give wrong results, not errors.
    if exercise.reference and not any(trial.error for trial in trials):
        known += _usual_mistakes(exercise.reference, failed.inputs)
        known += _reorderings(exercise.reference, failed.expected)
    for remark, imitation in [] if _is_trivial(trials) else known:
        if all(_imitates(exercise, imitation, trial) for trial in [failed, *trials]):
            # Quite different mistakes can end in the same error.
            only_errors = all(trial.error for trial in trials if trial.wrong)
            return Remark(remark, certain=not only_errors, doubtful=only_errors)
    if both := _two_at_once(exercise, [failed, *trials]):
        return Remark(both)
    if not (failed.error or exercise.verify or _repeats(answer, failed)):
        return Remark(KEEPS_STATE)
    if text := symptom(trials, failed):
        return Remark(text)
    swaps = not exercise.verify and _swaps_axes(exercise, [failed, *trials])
    return Remark(SWAPPED_AXES if swaps else "")


def _is_trivial(trials: list[Trial]) -> bool:
    """Whether each result is one number throughout, such as all zeros. Many mistakes give that."""
    if any(trial.error for trial in trials) or len(trials) < 3:
        return False
    results = (t.result if isinstance(t.result, tuple) else (t.result,) for t in trials)
    for part in zip(*results, strict=False):
        arrays = [numbers(value) for value in part]
        if any(array is None for array in arrays):
            return False
        if len({entry for array in arrays for entry in np.ravel(array).tolist()}) > 1:  # type: ignore[arg-type]
            return False
    return True


def _two_at_once(exercise: Exercise, trials: list[Trial]) -> str:
    """The remarks of two mistakes that together behave as the answer does, if no other two do."""
    if any(trial.error for trial in trials) or _is_trivial(trials):
        return ""
    found = []
    for first, second, both in exercise.pairs():
        if all(_imitates(exercise, both, trial) for trial in trials):
            found.append(f"It behaves as if it had two mistakes. (1) {first} (2) {second}")
    return found[0] if len(found) == 1 else ""


def _repeats(answer: Any, trial: Trial) -> bool:
    again = attempt(answer, trial.inputs, seconds=1 + 10 * trial.seconds)
    alike = same(again.result, trial.result, 1e-6, 1e-9)
    return alike or bool(again.error) or type(trial.result).__eq__ is object.__eq__


def _reorderings(right: Callable[..., Any], expected: Any) -> Iterator[tuple[str, Any]]:
    def reordered(order: tuple[int, ...]) -> Callable[..., Any]:
        return lambda *given: tuple(right(*given)[k] for k in order)

    if isinstance(expected, tuple) and len(expected) <= 4:
        for order in list(itertools.permutations(range(len(expected))))[1:]:
            yield SWAPPED_RESULTS, reordered(order)


def _swaps_axes(exercise: Exercise, trials: list[Trial]) -> bool:
    """Whether the results are right for a table's transpose. On a square one no shape shows it."""
    right = exercise.reference
    if right is None or any(trial.error for trial in trials):
        return False

    def transposing(k: int) -> Callable[..., Any]:
        return lambda *given: right(*given[:k], given[k].T, *given[k + 1 :])

    return any(
        all(_imitates(exercise, transposing(k), trial) for trial in trials)
        for k, value in enumerate(trials[0].inputs.values())
        if getattr(value, "ndim", 0) == 2
    )


def _imitates(exercise: Exercise, imitation: Callable[..., Any], trial: Trial) -> bool:
    other = attempt(imitation, trial.inputs)
    if trial.error or other.error:
        return _complaint(trial) == _complaint(other)
    return same(trial.result, other.result, exercise.rtol, exercise.atol)


def _complaint(trial: Trial) -> tuple[type, list[str]]:
    """Which error a trial ended in. Half of NumPy's are ValueErrors, so the first word counts."""
    return type(trial.error), re.findall("[a-z]+", str(trial.error).lower())[:1]


def _usual_mistakes(
    right: Callable[..., Any], inputs: Inputs
) -> Iterator[tuple[str, Callable[..., Any]]]:
    """The slips that can be made in any exercise, each as a change to the right answer."""

    def changed(change: Callable[[np.ndarray], Any]) -> Callable[..., Any]:
        return lambda *arguments: change(np.asarray(right(*arguments), dtype=float))

    def scaled(k: int, power: int) -> Callable[..., Any]:
        return lambda *given: np.asarray(right(*given)) * float(len(given[k])) ** power

    yield "That is the right size with the opposite sign.", changed(np.negative)
    yield "Rows and columns are swapped: this is the transpose.", changed(np.transpose)
    yield "These are labels 0 and 1, but −1 and +1 are needed.", changed(_zero_one)
    for k in range(len(inputs)):
        yield "That is a mean where a sum is needed.", scaled(k, -1)
        yield "That is a sum where a mean is needed.", scaled(k, 1)
    if "b" in inputs:
        at = list(inputs).index("b")
        remark = "That would be right if b were 0. Where does the bias come in?"
        yield remark, lambda *given: right(*given[:at], 0 * given[at], *given[at + 1 :])


def _zero_one(labels: np.ndarray) -> np.ndarray | None:
    return (labels + 1) / 2 if np.isin(labels, (-1, 1)).all() else None
