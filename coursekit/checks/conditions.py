"""Tell on which kind of input a wrong answer is right: that shows what it takes for granted."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coursekit.checks.trial import Trial
from coursekit.checks.values import numbers

CHANCE = 1e-4  # of so many passes in a row, if the kind of input had nothing to do with it
LEAST_SHARE = 0.4  # of the other inputs must fail, or this kind is only a part of the story


def _is_distinct(a: np.ndarray) -> bool:
    return a.ndim > 0 and len(np.unique(a, axis=0)) == len(a)


# Of two that cover as many inputs, the first is told.
KINDS: dict[str, Callable[[np.ndarray], Any]] = {
    "{} is 0": lambda a: not a.any(),
    "{} is 1": lambda a: a.ndim == 0 and a == 1,
    "{} is at most 2": lambda a: a.ndim == 0 and a in (0, 1, 2),
    "{} has a single row": lambda a: a.ndim == 2 and len(a) == 1,
    "{} has a single column": lambda a: a.ndim == 2 and a.shape[1] == 1,
    "{} has at most two columns": lambda a: a.ndim == 2 and a.shape[1] <= 2,
    "{} is square": lambda a: a.ndim == 2 and len(a) == a.shape[1],
    "{} has a single entry": lambda a: a.shape == (1,),
    "{} has no nan": lambda a: not np.isnan(a).any(),
    "no two entries of {} are equal": lambda a: a.ndim == 1 and _is_distinct(a),
    "no two rows of {} are equal": lambda a: a.ndim == 2 and _is_distinct(a),
    "{} has as many +1 as −1": lambda a: a.ndim == 1 and set(a) == {-1, 1} and not a.sum(),
    "{} holds no negative number": lambda a: a.ndim > 0 and (a >= 0).all(),
    "{} holds no 0": lambda a: a.ndim > 0 and a.all(),
    "{} is in rising order": lambda a: a.ndim == 1 and (np.diff(a) >= 0).all(),
}


def right_where(trials: Sequence[Trial]) -> str:
    """The widest kind of input on which no trial fails, if that is no coincidence; or ""."""
    wrong = np.array([trial.wrong for trial in trials])
    found = []
    for kind, holds in KINDS.items():
        for name in trials[0].inputs:
            values = [trial.inputs.get(name) for trial in trials]
            within = np.array([(a := numbers(v)) is not None and bool(holds(a)) for v in values])
            if not wrong.any() or wrong[within].any():
                continue
            share = wrong[~within].mean()
            if share >= LEAST_SHARE and (1 - wrong.mean()) ** within.sum() < CHANCE:
                is_flag = all(isinstance(value, bool) for value in values)
                text = f"{name} is {values[within.argmax()]}" if is_flag else kind.format(name)
                found.append((within.sum(), text))
    if not found:
        return ""
    passes, text = max(found, key=lambda pair: pair[0])
    return f"It is right on all {passes} inputs tried where {text}. What differs on the others?"
