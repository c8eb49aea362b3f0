"""What the `scoring` option stands for. A larger score is always the better one."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from coursekit import batch, metrics
from coursekit.arrays import Labels
from coursekit.models.polynomial_regression import r_squared
from coursekit.validation import check_choice, unique_labels
from coursekit.wrapping import estimator_type

Scorer: TypeAlias = Callable[[Sequence[Any], Any, Labels], list[Any]]
"""From fitted models, X and y to a score, or an exception, for each model."""


def _balanced_accuracy(y_true: Labels, y_pred: Labels) -> float:
    """The mean recall of the classes that occur in y_true."""
    counts = metrics.confusion_matrix(y_true, y_pred)
    sizes = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def _negative_squared_error(y_true: Labels, y_pred: Labels) -> float:
    return -metrics.mean_squared_error(y_true, y_pred)


FOR_TWO_CLASSES = {"precision": metrics.precision, "recall": metrics.recall, "f1": metrics.f1}
FOR_NUMBERS = {"neg_mean_squared_error": _negative_squared_error, "r2": r_squared}
METRICS: dict[str, Any] = {
    "accuracy": metrics.accuracy,
    "balanced_accuracy": _balanced_accuracy,
    **FOR_TWO_CLASSES,
    **{f"{name}_macro": partial(f, average="macro") for name, f in FOR_TWO_CLASSES.items()},
    **FOR_NUMBERS,
}


def as_scorer(scoring: Any, estimator: Any, y: Labels) -> Scorer:
    """A scorer from a metric's name, a function (model, X, y), or None for the model's `score`."""
    if scoring is None:
        return partial(_score_each, _own_score)
    if callable(scoring):
        if batch.failed(batch.attempt(inspect.signature(scoring).bind, "model", "X", "y")):
            raise ValueError(
                "A function given as scoring must take (model, X, y). For a metric, write "
                "scoring=lambda model, X, y: metric(y, model.predict(X))."
            )
        return partial(_score_each, scoring)
    check_choice(scoring, "scoring", METRICS)
    if estimator_type(estimator) == "regressor" and scoring not in FOR_NUMBERS:
        raise ValueError(
            f"scoring={scoring!r} compares classes, but the estimator predicts numbers. "
            'Use scoring="neg_mean_squared_error".'
        )
    metric = METRICS[scoring]
    if scoring in FOR_TWO_CLASSES:
        classes = unique_labels(y)[0].tolist()
        if len(classes) != 2:
            raise ValueError(
                f"scoring={scoring!r} needs two classes, but y holds {len(classes)}. "
                f'Use "{scoring}_macro".'
            )
        metric = partial(metric, positive=classes[1])  # chosen here: a fold may lack a class
    return partial(_score_predictions, metric)


def _own_score(model: Any, X: Any, y: Labels) -> float:
    return model.score(X, y)


def _score_each(function: Any, models: Sequence[Any], X: Any, y: Labels) -> list[Any]:
    return [batch.attempt(lambda m: float(function(m, X, y)), model) for model in models]


def _score_predictions(metric: Any, models: Sequence[Any], X: Any, y: Labels) -> list[Any]:
    return [
        predicted if batch.failed(predicted) else batch.attempt(metric, y, predicted)
        for predicted in batch.predict_many(X, models)
    ]
