"""What the `scoring` option stands for. A larger score is always the better one."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from coursekit import metrics
from coursekit.core.arrays import Labels
from coursekit.core.validation import check_choice, unique_labels
from coursekit.core.wrapping import check_estimator_like, estimator_type, is_classifier
from coursekit.metrics.positive import warn_if_majority
from coursekit.models.polynomial_regression import r_squared

Scorer: TypeAlias = Callable[..., float]
"""From a fitted model, X, y and any ``sample_weight=`` to a score."""


def _balanced_accuracy(y_true: Labels, y_pred: Labels, **weights: Any) -> float:
    """The mean recall of the classes that occur in y_true."""
    counts = metrics.confusion_matrix(y_true, y_pred, **weights)
    sizes = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def _negative_squared_error(y_true: Labels, y_pred: Labels, **weights: Any) -> float:
    return -metrics.mean_squared_error(y_true, y_pred, **weights)


ONE_SIDED = {"precision": metrics.precision, "recall": metrics.recall, "f1": metrics.f1}
FOR_CLASSES: dict[str, Any] = {
    "accuracy": metrics.accuracy,
    "balanced_accuracy": _balanced_accuracy,
    **ONE_SIDED,
    **{f"{name}_macro": partial(f, average="macro") for name, f in ONE_SIDED.items()},
}
FOR_RANKINGS = {"roc_auc": metrics.roc_auc, "average_precision": metrics.average_precision}
FOR_NUMBERS = {"neg_mean_squared_error": _negative_squared_error, "r2": r_squared}
METRICS: dict[str, Any] = FOR_CLASSES | FOR_RANKINGS | FOR_NUMBERS


def as_scorer(scoring: Any, estimator: Any, y: Labels, positive: Any = None) -> Scorer:
    """A scorer from a metric's name, a function (model, X, y), or None for the model's `score`."""
    if scoring is not None and not callable(scoring):
        check_choice(scoring, "scoring", [*METRICS, "neg_log_loss"])
        if estimator_type(estimator) == "regressor" and scoring not in FOR_NUMBERS:
            raise ValueError(
                f"scoring={scoring!r} compares classes, but the estimator predicts numbers. "
                'Use scoring="neg_mean_squared_error".'
            )
    positive = positive_for(scoring, y, positive)  # chosen here: a fold may lack a class
    if scoring is None:
        check_estimator_like(estimator, "estimator", ("fit", "score"))
        return partial(_score_by, _own_score)
    if callable(scoring):
        check_scoring_function(scoring)
        return partial(_score_by, scoring)
    if scoring == "neg_log_loss":
        return partial(_score_by, _negative_log_loss)
    if scoring in FOR_RANKINGS:
        return partial(_score_by, partial(_score_ranking, METRICS[scoring], positive))
    check_estimator_like(estimator, "estimator", ("fit", "predict"))
    metric = METRICS[scoring]
    return partial(
        _score_predictions, partial(metric, positive=positive) if scoring in ONE_SIDED else metric
    )


def predicts_classes(estimator: Any, y: Labels, scoring: Any) -> bool:
    """Whether folds should keep the proportions of the values in y."""
    return is_classifier(estimator, y, scored_as_numbers=scoring in list(FOR_NUMBERS))


def check_scoring_function(scoring: Callable[..., Any]) -> None:
    """Refuse a metric of (y_true, y_pred) in the place of a function (model, X, y)."""
    if not _accepts(scoring, "model", "X", "y"):
        raise ValueError(
            "A function given as scoring must take (model, X, y). For a metric, write "
            "scoring=lambda model, X, y: metric(y, model.predict(X))."
        )


def check_takes_weights(scoring: Any) -> None:
    """Refuse a scoring function that would judge weighted rows as if they were not."""
    if callable(scoring) and not _accepts(scoring, "model", "X", "y", sample_weight=[]):
        raise ValueError(
            "sample_weight was given, so a function given as scoring must take "
            "(model, X, y, sample_weight). It gets the weights of the rows that it scores."
        )


def _accepts(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


def positive_for(scoring: Any, y: Labels, positive: Any) -> Any:
    """The class that `scoring` counts as positive, or None if it treats all classes alike."""
    if scoring not in [*ONE_SIDED, *FOR_RANKINGS]:
        if positive is not None:
            raise ValueError(
                f"positive={positive!r} was given, but this scoring has no positive class. "
                f"Leave it out, or score by one of {', '.join([*ONE_SIDED, *FOR_RANKINGS])}."
            )
        return None
    labels, codes = unique_labels(y)
    classes = labels.tolist()
    if positive is not None:
        check_choice(positive, "positive", classes)
        return positive
    if len(classes) != 2:
        other = f'Use "{scoring}_macro", or name' if scoring in ONE_SIDED else "Name"
        raise ValueError(
            f"scoring={scoring!r} needs two classes, but y holds {len(classes)}. "
            f"{other} one class with positive=..."
        )
    if scoring != "roc_auc":  # which is the same for either class
        warn_if_majority(classes, np.bincount(codes), stacklevel=5)
    return classes[1]


def score_method(estimator: Any) -> str:
    """The name of the method by which a classifier says how sure it is."""
    for method in ("decision_function", "predict_proba"):
        if hasattr(estimator, method):
            return method
    raise ValueError(
        f"The estimator {type(estimator).__name__} gives labels only, but scores are needed. "
        "Use a classifier that has decision_function or predict_proba."
    )


def _score_ranking(
    metric: Any, positive: Any, model: Any, X: Any, y: Labels, **weights: Any
) -> float:
    classes = np.asarray(model.classes_).tolist()
    # Of many classes, one's score means little until it is set against those of the others.
    by_probability = len(classes) > 2 and hasattr(model, "predict_proba")
    method = "predict_proba" if by_probability else score_method(model)
    scores = np.asarray(getattr(model, method)(X))
    check_choice(positive, "positive", classes)
    table = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return metric(y, table[:, classes.index(positive)], positive=positive, **weights)


def _negative_log_loss(model: Any, X: Any, y: Labels, **weights: Any) -> float:
    if not hasattr(model, "predict_proba"):
        raise ValueError(
            f'scoring="neg_log_loss" needs probabilities, and {type(model).__name__} has none. '
            "Wrap it in Calibrated."
        )
    return -metrics.log_loss(y, model.predict_proba(X), labels=model.classes_, **weights)


def is_function(scorer: Scorer) -> bool:
    """Whether this scorer calls a function that the user gave as `scoring`."""
    return getattr(scorer, "func", None) is _score_by


def _own_score(model: Any, X: Any, y: Labels, **weights: Any) -> float:
    return model.score(X, y, **weights)


def _score_by(function: Any, model: Any, X: Any, y: Labels, **weights: Any) -> float:
    return float(function(model, X, y, **weights))


def _score_predictions(metric: Any, model: Any, X: Any, y: Labels, **weights: Any) -> float:
    return metric(y, model.predict(X), **weights)
