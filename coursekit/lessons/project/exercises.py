"""Checks for sheet 13."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from coursekit.checks.diagnosis import NO_RETURN
from coursekit.checks.exercise import Exercise, Inputs
from coursekit.checks.instead import Instead
from coursekit.core.arrays import Labels
from coursekit.features.by_column import ByColumn
from coursekit.features.categorical import OneHot
from coursekit.models.kernel_svm import KernelSVM
from coursekit.multiclass.one_vs_one import OneVsOne
from coursekit.selection.pipeline import make_pipeline

TRAINING_ROWS = 1000  # leaves 728 to score, so that luck moves an accuracy by under a point
GAP_SHARE = 0.01
FIRST_LISTING = 100_000
# They hold the test labels. Only the module's name is needed, so it is not imported.
LOADERS = ModuleType("coursekit.datasets.bundled")

# The share of the baseline's errors to remove. Over many splits, linear models remove 40 to 75%
# and tuned non-linear ones about 90%, so each goal lies well clear of what it tells apart.
FIRST_GOAL, SECOND_GOAL = 0.25, 0.8
# For coming close to the second goal: the share of the errors removed, and of the points.
NEAR_MISSES = {0.7: 2 / 3, 0.6: 1 / 3}

NO_BETTER = (
    "That is hardly better than the baseline. Is every column coded in a way that fits it, and "
    "does one with large numbers drown the others?"
)
TOO_SIMPLE = (
    "It learns, but not enough. Can your model let the effect of one column depend on another? "
    "If so, compare values of C and the columns that you keep, by cross-validation."
)


@cache
def _cars() -> tuple[Any, Labels]:
    """All cars in a fixed random order, with a listing number that says nothing about them."""
    from coursekit.datasets.bundled import load_car  # brings pandas, which other sheets can spare

    car = load_car()
    order = np.random.default_rng(0).permutation(len(car.y))
    X = car.X.iloc[order].reset_index(drop=True)
    return X.assign(listing=FIRST_LISTING + X.index), car.y[order]


def _split(rng: np.random.Generator, size: int) -> Inputs:
    X, y = _cars()
    X = X.mask((rng.random(X.shape) < GAP_SHARE) & (X.columns != "listing"))
    train, test = np.split(rng.permutation(len(y)), [TRAINING_ROWS])
    X_train, X_test = (X.iloc[rows].reset_index(drop=True) for rows in (train, test))
    return {"X_train": X_train, "y_train": y[train], "X_test": X_test}


# A set of strings has another order in each kernel, so an answer that leaves a tie to a set could
# pass by luck. A set of whole numbers has one order: {9, 16} starts with 16, {9, 10} with 9.
SET_TIES = [([9, 16], [9]), ([9, 10], [9])]


def _baseline(y_train: Labels, y_test: Labels) -> float:
    counts = Counter(y_train.tolist())
    classes = sorted(counts)
    sizes = [counts[label] for label in classes]
    guess = classes[np.argmax(sizes)]
    is_right = y_test == guess
    accuracy = is_right.mean()
    return float(accuracy)


def _labels(rng: np.random.Generator, size: int) -> Inputs:
    classes = ["a", "b", "c"]
    return {"y_train": rng.choice(classes, size + 2), "y_test": rng.choice(classes, size + 1)}


def _rate(X_train: Any, y_train: Labels, X_test: Any) -> Labels:
    prepare = ByColumn(numbers="drop", categories=OneHot())
    return make_pipeline(prepare, OneVsOne(KernelSVM(C=10))).fit(X_train, y_train).predict(X_test)


def _verify(
    result: Any, X_train: Any, y_train: Labels, X_test: Any, *, goal: float
) -> tuple[str, str] | None:
    truth = _cars()[1][X_test["listing"] - FIRST_LISTING]
    needed = f"one label for each of the {len(truth)} rows of X_test is needed"
    if result is None:
        return needed, NO_RETURN
    predicted = np.asarray(result, dtype=object)
    if predicted.shape == y_train.shape:
        return needed, "Those are predictions for the training rows."
    if predicted.shape == (len(X_test.dropna()),) != truth.shape:
        return needed, "The rows with a gap are missing. They need a prediction too."
    if predicted.shape != truth.shape:
        return needed, "Return what predict gives for all of X_test: not a model, nor its scores."
    if not set(predicted) <= set(y_train):
        return needed, "The predictions must be labels like those in y_train, not numbers for them."
    accuracy, baseline = np.mean(predicted == truth), _baseline(y_train, truth)
    target = baseline + goal * (1 - baseline)
    if accuracy >= target:
        return None
    return (
        f"its accuracy is {accuracy:.1%}, the baseline's {baseline:.1%}, and the goal {target:.1%}",
        NO_BETTER if accuracy < baseline + FIRST_GOAL * (1 - baseline) else TOO_SIMPLE,
    )


def _credit(result: Any, **inputs: Any) -> float:
    reached = (
        part for goal, part in NEAR_MISSES.items() if not _verify(result, goal=goal, **inputs)
    )
    return max(reached, default=0)


def _model_exercise(name: str, goal: float, credit: Callable[..., float] | None = None) -> Exercise:
    verify = partial(_verify, goal=goal)
    return Exercise(
        name,
        reference=_rate,
        generate=_split,
        sizes=(1, 2),
        verify=verify,
        credit=credit,
        forbidden=[LOADERS],
    )


EXERCISES = [
    Exercise(
        "baseline_accuracy",
        reference=_baseline,
        examples=[
            {"y_train": np.array(list(train)), "y_test": np.array(list(test))}
            for train, test in [("aab", "abb"), ("ba", "a"), ("abb", "bbc"), *SET_TIES]
        ],
        generate=_labels,
        steps={
            "classes": "training classes, in sorted order",
            "sizes": "training samples in each",
            "guess": "the class to answer with",
            "is_right": "right on each test sample",
            "accuracy": "accuracy",
        },
        mistakes={
            "That answers with the commonest test class. Only the training labels may choose.": (
                Instead("y_train.tolist()", "y_test.tolist()")
            ),
            "That is the accuracy on the training labels.": Instead("y_test ==", "y_train =="),
            "A tie goes to the class that is first in sorted order, not first in the list.": (
                Instead("sorted(counts)", "list(counts)")
            ),
            "A tie goes to the class that is first in sorted order. A set is not sorted.": (
                Instead("sorted(counts)", "list(set(y_train))")
            ),
            "That is 1 over the number of classes, the accuracy of a random guess.": (
                lambda y_train, y_test: 1 / len(set(y_train))
            ),
        },
    ),
    _model_exercise("first_car_model", FIRST_GOAL),
    _model_exercise("best_car_model", SECOND_GOAL, _credit),
]
