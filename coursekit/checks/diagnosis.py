"""Name a mistake by finding a wrong function that behaves as the student's does.

A remark must explain every trial, the passed ones too. One matching number may be chance.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs
from coursekit.checks.trial import Trial, attempt
from coursekit.checks.values import numbers, parts, same

NO_RETURN = "Is a return missing? Computing or printing a value does not hand it back."
NOT_FINITE = "A nan or inf comes from an overflow, a logarithm of 0 or a division by 0. Where?"
CONSTANT = "The result is the same whatever the input. It has to depend on the arguments."
EXTRA_AXIS = "It has an axis of length 1 too many. Shape (n,) is a flat array; (n, 1) is a column."
WRONG_AXIS = (
    "That length belongs to another axis of the input. Which axis did you sum or loop over?"
)
SWAPPED_AXES = "That takes the input's rows for its columns. Which axis did you sum or loop over?"
NOT_REDUCED = "One number is needed, and this is a whole array. What is left to combine?"
OVER_REDUCED = "An array is needed, and this is one number. Does a sum, max or norm lack its axis?"
# NumPy's words for the commonest slips tell a beginner little, or point to the wrong cure.
ERRORS = {
    "truth value of an array": "if, and, or, 0 < a < 1 and Python's own max need single numbers, "
    "but got an array. For each entry, use np.where, &, | or np.maximum.",
    "^matmul:": "The shapes in a product with @ do not fit: the last length on the left must be "
    "the first on the right. Is the order wrong, or a .T missing?",
    "could not be broadcast": "Two shapes do not line up. NumPy matches them from the right, so "
    "one number for each row needs the shape (n, 1), as [:, None] gives.",
    "only integer scalar arrays": "An array stands where a whole number is needed. Are you "
    "indexing a list? Or is np.max(a, b), whose b is an axis, meant to be np.maximum(a, b)?",
    "arrays used as indices must be": "An array of floats cannot pick entries. A mask or an "
    "array of whole numbers can.",
}


def diagnose(exercise: Exercise, trials: list[Trial], failed: Trial, expected: Any) -> str:
    """A remark that names the mistake, or "" if it is none that we know."""
    if all(trial.result is None and not trial.error for trial in trials):
        return NO_RETURN
    known = list(exercise.mistakes.items())
    # The usual slips give wrong results, not errors.
    if exercise.reference and not any(trial.error for trial in trials):
        known += _usual_mistakes(exercise.reference, failed.inputs)
    for remark, imitation in known:
        if all(_imitates(exercise, imitation, trial) for trial in [failed, *trials]):
            return remark
    if failed.error:
        return next((ERRORS[words] for words in ERRORS if re.search(words, str(failed.error))), "")
    if failed.result is None:
        return NO_RETURN
    if len(trials) > 2 and all(same(trial.result, failed.result) for trial in trials):
        return CONSTANT
    pieces = parts(failed.result, expected)
    if isinstance(expected, tuple) and (
        len(pieces) < len(expected) or any(same(failed.result, one) for one in expected)
    ):
        return f"It must return {len(expected)} results, separated by commas."
    if exercise.verify:
        return ""
    symptom = next(filter(None, (_symptom(*pair, failed.inputs) for pair in pieces)), "")
    return symptom or (SWAPPED_AXES if _swaps_axes(exercise, [failed, *trials]) else "")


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


def _symptom(result: Any, expected: Any, inputs: Inputs) -> str:
    """What one result says on its own, when no known mistake explains all of them."""
    got, wanted = numbers(result), numbers(expected)
    if got is None or wanted is None:
        return ""
    if got.shape == wanted.shape:
        return NOT_FINITE if np.isfinite(wanted).all() and not np.isfinite(got).all() else ""
    if got.ndim > wanted.ndim and got.size == wanted.size > 1:
        return EXTRA_AXIS
    if 0 in (got.ndim, wanted.ndim):
        return NOT_REDUCED if got.ndim else OVER_REDUCED
    tables = [value.shape for value in inputs.values() if getattr(value, "ndim", 0) == 2]
    swapped = any({*got.shape, *wanted.shape} == set(shape) for shape in tables)
    return WRONG_AXIS if got.ndim == wanted.ndim == 1 and swapped else ""
