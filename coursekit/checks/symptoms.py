"""Describe a wrong answer that imitates no known mistake.

A symptom is a fact about every wrong trial. It may ask about a cause only if that fact implies it.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.checks.trial import Trial
from coursekit.checks.values import is_sequence, numbers, parts, same, written

SOMETIMES_NONE = "On this input it hands back None. Is a return missing on that path?"
LARGE = 100
CONSTANT = "The result is the same whatever the input. It has to depend on the arguments."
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
    "^name '.*' is not defined": "That name has no value here. Is it misspelt, not one of the "
    "function's arguments, or from an import or a cell that has not been run?",
    "cannot access local variable": "That variable is read before it has a value. On this input, "
    "no line that sets it has run by then.",
    "maximum recursion depth": "It calls itself without end. Which case should stop it, and does "
    "each call come closer to that?",
    "^'NoneType' object": "A None stands where a value is needed. Methods that work in place, such "
    "as sort and append, return None, and so does a function without a return.",
    "^'(int|float|list|tuple|str|numpy[.].*)' object is not callable": "Round brackets call a "
    "function, but this is a value. Is [ ] or * meant, or has a variable taken a function's name?",
    "^'(builtin_function_or_method|function|method)' object": "A function or method stands where "
    "its result is needed. It is called with round brackets, even if it takes no argument.",
    "^'(int|float|numpy[.].*)' object is not (iterable|subscriptable)": "A single number stands "
    "where a list or an array is needed.",
    "^can only concatenate": "+ joins two lists, or two tuples, or two strings. A single item "
    "needs brackets of its own: [item], or (item,) with a comma.",
    "^'tuple' object (has no attribute '(append|sort|remove|pop|extend|insert)|does not support)": (
        "A tuple cannot be changed. Build a new one, or work on a list."
    ),
    "^Cannot interpret '.*' as a data type": "np.zeros and np.ones take the shape as one argument, "
    "with brackets of its own: np.zeros((2, 3)).",
    "(operand|supported|must be|bad operand).*'(function|builtin_function_or_method|method|"
    "numpy.ufunc|numpy._ArrayFunctionDispatcher)'": "A function stands where a number is needed. "
    "Call it, with its arguments in round brackets.",
    "^zero-size array|empty sequence|iterable argument is empty": "On this input it looks for the "
    "largest or smallest of no numbers at all.",
    "changed size during iteration": "The loop adds to, or takes from, what it runs over.",
    "^Cannot cast ufunc": "An array of whole numbers cannot take in floats. Look at its dtype.",
}


def symptom(trials: list[Trial], failed: Trial) -> str:
    """What all the wrong trials have in common, or ""."""
    wrong = [trial for trial in trials if trial.wrong]
    if failed.error:
        known = (ERRORS[words] for words in ERRORS if re.search(words, str(failed.error)))
        said = next(known, "") or _missing_key(failed)
        return said or _only_when_empty(trials) or _takes_from_empty(failed)
    if "Mean of empty slice" in failed.warned:
        return EMPTY_MEAN
    if failed.result is None:
        return f"{SOMETIMES_NONE} {_only_when_empty(trials)}".strip()
    if len(trials) > 2 and all(same(trial.result, failed.result) for trial in trials):
        return CONSTANT
    expected = failed.expected
    if _has_parts(trials) and (
        len(parts(failed.result, expected)) < len(expected)
        or any(same(failed.result, one) for one in expected)
    ):
        return f"It must return {len(expected)} results, separated by commas."
    if expected is None or any(trial.error for trial in wrong):
        return ""
    where = _only_when_empty(trials) or _only_when_large(trials) or _only_one_part(trials)
    return _of_numbers(wrong) or _of_items(wrong) or where


def _missing_key(failed: Trial) -> str:
    if not isinstance(failed.error, KeyError):
        return ""
    if re.search(r"\]\s*[-+*]=", failed.place):
        return "+= first reads the old value, and the dictionary has none for this key yet."
    return "It looks up a key that the dictionary does not have."


def _only_one_part(trials: list[Trial]) -> str:
    rows = [[same(*pair, 1e-6, 1e-9) for pair in parts(t.result, t.expected)] for t in trials]
    if not _has_parts(trials) or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return ""
    bad = [k for k, column in enumerate(zip(*rows, strict=True), 1) if not all(column)]
    if len(bad) != 1:
        return ""
    return f"Of the {len(rows[0])} results, only number {bad[0]} is ever wrong."


def _only_when_large(trials: list[Trial]) -> str:
    def is_large(trial: Trial) -> bool:
        arrays = (numbers(value) for value in trial.inputs.values())
        return any((abs(array) > LARGE).any() for array in arrays if array is not None)

    usual = [trial for trial in trials if not is_large(trial)]
    if len(usual) < 5 or any(trial.wrong for trial in usual):
        return ""
    return "It is right wherever the numbers are of a usual size, and wrong only with large ones."


def _takes_from_empty(failed: Trial) -> str:
    empty = [name for name, value in failed.inputs.items() if _is_empty(value)]
    if empty and isinstance(failed.error, IndexError):
        return f"It asks for an item, but here {empty[0]} is empty."
    return ""


def _has_parts(trials: list[Trial]) -> bool:
    """Whether several results are asked for, and not one tuple of any length."""
    lengths = {len(t.expected) if isinstance(t.expected, tuple) else 0 for t in trials}
    return len(lengths) == 1 and lengths.pop() > 1


def _only_when_empty(trials: list[Trial]) -> str:
    for name in trials[0].inputs:
        empty = [_is_empty(trial.inputs.get(name)) for trial in trials]
        if not all(empty) and empty == [trial.wrong for trial in trials]:
            return f"It is right on every input except where {name} is empty."
    return ""


def _is_empty(value: Any) -> bool:
    return (is_sequence(value) or isinstance(value, str | dict | set)) and len(value) == 0


def _of_items(wrong: list[Trial]) -> str:
    if len(wrong) < 3 or not all(is_sequence(t.result) and is_sequence(t.expected) for t in wrong):
        return ""
    if all(same(trial.result[::-1], trial.expected) for trial in wrong):
        return "Those are the right items, in reverse order."
    if all(sorted(map(written, t.result)) == sorted(map(written, t.expected)) for t in wrong):
        return "Those are the right items, in another order."
    return ""


def _of_numbers(wrong: list[Trial]) -> str:
    pairs: list[Any] = [
        (numbers(result), numbers(expected), trial)
        for trial in wrong
        for result, expected in parts(trial.result, trial.expected)
        if not same(result, expected, 1e-9, 1e-300)
    ]
    if not pairs or any(got is None or wanted is None for got, wanted, _ in pairs):
        return ""
    with np.errstate(all="ignore"):
        got, wanted, first = pairs[0]
        if got.shape == wanted.shape and np.isfinite(wanted).all() and not np.isfinite(got).all():
            causes = (text for words, text in WARNINGS.items() if re.search(words, first.warned))
            return next(causes, NOT_FINITE)
        if all(_has_other_axis(*pair) for pair in pairs):
            return WRONG_AXIS
        for text, holds in OF_SHAPES.items():
            if all(got.shape != wanted.shape and holds(got, wanted) for got, wanted, _ in pairs):
                return text
        if len(wrong) < 3 or any(got.shape != wanted.shape for got, wanted, _ in pairs):
            return ""
        got, wanted = (np.concatenate([pair[k].ravel() for pair in pairs]) for k in (0, 1))
        return next((text for text, holds in OF_VALUES.items() if holds(got, wanted)), "")


def _has_other_axis(got: np.ndarray, wanted: np.ndarray, trial: Trial) -> bool:
    tables = [value.shape for value in trial.inputs.values() if getattr(value, "ndim", 0) == 2]
    swapped = any({*got.shape, *wanted.shape} == set(shape) for shape in tables)
    return got.ndim == wanted.ndim == 1 and got.shape != wanted.shape and swapped


def _is_reduction(one: np.ndarray, many: np.ndarray) -> bool:
    ways: tuple[Any, ...] = (np.sum, np.mean, np.max, np.min, np.linalg.norm)
    return one.ndim == 0 < many.size and any(same(one, way(many), 1e-6, 1e-9) for way in ways)


def _is_constant(values: np.ndarray) -> bool:
    return values.size > 2 and same(values, np.full_like(values, values[0]), 1e-6, 1e-9)


EMPTY_MEAN = "On this input it takes the mean of no numbers at all, which is nan."
# What NumPy warned of on the way, which is evidence. A nan alone could have many causes.
WARNINGS = {
    "overflow": "On the way, a number overflows: it is too large for a float.",
    "divide by zero encountered in log": "On the way, it takes the logarithm of 0.",
    "invalid value encountered in (log|sqrt)": "It takes a logarithm or root of a negative number.",
    "encountered in (scalar )?divide": "On the way, it divides by 0.",
}
NOT_FINITE = "The result holds an inf or a nan. Which line gives the first one?"
WRONG_AXIS = (
    "That length belongs to another axis of the input. Which axis did you sum or loop over?"
)
OF_SHAPES: dict[str, Callable[[np.ndarray, np.ndarray], Any]] = {
    "It has an axis of length 1 too many. Shape (n,) is a flat array; (n, 1) is a column.": (
        lambda got, wanted: (
            got.ndim > wanted.ndim > 0 and same(got.squeeze(), wanted.squeeze(), 1e-6, 1e-9)
        )
    ),
    "One number is needed, and this is a whole array. What is left to combine?": (
        lambda got, wanted: wanted.ndim == 0
    ),
    "That combines all the entries into one number. Does a sum, max or norm lack its axis?": (
        _is_reduction
    ),
}
OF_VALUES: dict[str, Callable[[np.ndarray, np.ndarray], Any]] = {
    "The fractions are cut off. Look for //, int, or an array with a dtype for whole numbers.": (
        lambda got, wanted: same(got, np.trunc(wanted)) or same(got, np.floor(wanted))
    ),
    "It is nearly right, but not to enough digits. Is it rounded, or a small number added?": (
        lambda got, wanted: (
            same(got, wanted, 1e-3, 1e-3)
            # Between tiny numbers, a small difference may be a huge error.
            and (abs(got[~np.isclose(got, wanted, rtol=1e-9, atol=0)]) > 1e-2).any()
        )
    ),
    "Where it is wrong, it is always off by the same factor.": (
        lambda got, wanted: (
            len(set(wanted)) > 2
            and not got[wanted == 0].any()
            and got.any()
            and _is_constant(got[wanted != 0] / wanted[wanted != 0])
        )
    ),
    "Where it is wrong, it is always off by the same amount.": (
        lambda got, wanted: min(len(set(wanted)), len(set(got))) > 2 and _is_constant(got - wanted)
    ),
}
