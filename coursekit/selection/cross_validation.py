"""Scores on held-out folds: of one model, along one of its options, and along the sample size."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Matrix, Vector
from coursekit.core.validation import as_generator, check_flag, unique_labels
from coursekit.selection.candidates import Fold, on_every_fold
from coursekit.selection.evaluation import (
    prepare,
    prepare_weights,
)
from coursekit.selection.parallel import in_parallel
from coursekit.selection.scoring import predicts_classes


def cross_val_score(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    scoring: Any = "accuracy",
    positive: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    n_jobs: int | None = None,
) -> Vector:
    """For each fold, the score on that fold of a fresh copy that was fitted on the other folds.

    ``cv``
        A splitter, a list of (train, test) rows, or a number of shuffled folds: `GroupKFold` if
        `groups` is given, or else `StratifiedKFold` for a classifier and `KFold` for the rest.
    ``scoring``
        "accuracy", "balanced_accuracy"; "precision", "recall" or "f1", and these three with
        "_macro" appended; "roc_auc" or "average_precision", which judge the scores;
        "neg_log_loss", which judges the probabilities; "neg_mean_squared_error", "r2";
        a function (model, X, y); or None for the model's `score`.
    ``positive``
        The class to find, where the scoring has one. By default it is the second of two sorted
        classes, with a warning if that is the large majority.
    ``groups``
        One for each row. No fold parts a group, here or inside `estimator`. A `cv` that would do
        so is refused.
    ``sample_weight``
        How often each row counts, in the fits and in the held-out scores. The folds ignore it.
    ``n_jobs``
        The number of processes, or -1 for all cores. Within
        ``with joblib.parallel_config(backend="dask")`` the work goes to a Dask cluster.

    If a fold fails, its error is raised.

    >>> from coursekit import GaussianClassifier
    >>> X, y = [[0], [1], [2], [7], [8], [9]], ["low"] * 3 + ["high"] * 3
    >>> cross_val_score(GaussianClassifier(), X, y, cv=3).tolist()
    [1.0, 1.0, 1.0]
    """
    y, splits, scorer = prepare(estimator, X, y, cv, scoring, groups, positive)
    weights = prepare_weights(sample_weight, y, scoring)
    turns = [(Fold(X, y, *split, scorer, weights, groups), estimator) for split in splits]
    return np.array(list(in_parallel(Fold.held_out_score, turns, n_jobs)), dtype=float)


def validation_curve(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    param_name: str,
    param_range: Any,
    cv: Any = 5,
    scoring: Any = "accuracy",
    positive: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    n_jobs: int | None = None,
) -> tuple[Matrix, Matrix]:
    """Training scores and held-out scores, each of shape (values, folds), as one option varies.

    The other arguments are those of `cross_val_score`.

    >>> from coursekit import PolynomialRegression
    >>> X, y = [[x] for x in range(10)], [x**2 for x in range(10)]
    >>> training, held_out = validation_curve(
    ...     PolynomialRegression(), X, y, param_name="degree", param_range=[1, 2],
    ...     scoring="neg_mean_squared_error",
    ... )
    >>> held_out.shape, (held_out.mean(axis=1) > -1e-9).tolist()
    ((2, 5), [False, True])
    """
    y, splits, scorer = prepare(estimator, X, y, cv, scoring, groups, positive)
    weights = prepare_weights(sample_weight, y, scoring)
    values = as_values(param_range, "param_range")
    folds = [Fold(X, y, *split, scorer, weights, groups) for split in splits]
    settings, scores = [{param_name: v} for v in values], np.empty((2, len(values), len(folds)))
    for i, j, both in on_every_fold(Fold.both_scores, estimator, settings, folds, n_jobs):
        scores[:, i, j] = both
    return scores[0], scores[1]


def learning_curve(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    train_sizes: Any = (0.1, 0.325, 0.55, 0.775, 1.0),
    cv: Any = 5,
    scoring: Any = "accuracy",
    positive: Any = None,
    groups: Any = None,
    sample_weight: Any = None,
    n_jobs: int | None = None,
    shuffle: bool = True,
    random_state: Any = 0,
) -> tuple[Indices, Matrix, Matrix]:
    """The sizes in rising order; training and held-out scores, each of shape (sizes, folds).

    A size is a number of rows, or a fraction of a fold's training set. Each subset contains the
    smaller ones. It is drawn at random, for a classifier in the classes' proportions; with
    ``shuffle=False`` it is the first rows. The other arguments are those of `cross_val_score`.

    >>> from coursekit import GaussianClassifier
    >>> X, y = [[x] for x in range(50)], [x < 25 for x in range(50)]
    >>> sizes, training, held_out = learning_curve(GaussianClassifier(), X, y, train_sizes=[8, 1.0])
    >>> sizes.tolist(), held_out.shape
    ([8, 40], (2, 5))
    """
    y, splits, scorer = prepare(estimator, X, y, cv, scoring, groups, positive)
    weights = prepare_weights(sample_weight, y, scoring)
    available = min(len(train) for train, _ in splits)
    sizes = np.unique([_as_size(size, available) for size in as_values(train_sizes, "train_sizes")])
    if check_flag(shuffle, "shuffle"):
        rng = as_generator(random_state)
        by_class = predicts_classes(estimator, y, scoring)
        codes = unique_labels(y)[1] if by_class else np.zeros(len(y), dtype=int)
        splits = [(_evenly_mixed(rng.permutation(train), codes), test) for train, test in splits]
    folds = [
        (Fold(X, y, np.sort(train[:size]), test, scorer, weights, groups), estimator)
        for size in sizes
        for train, test in splits
    ]
    scores = np.array(list(in_parallel(Fold.both_scores, folds, n_jobs)))
    return sizes, scores[:, 0].reshape(len(sizes), -1), scores[:, 1].reshape(len(sizes), -1)


def _evenly_mixed(rows: Indices, codes: Indices) -> Indices:
    """The rows in an order that starts with one of each class, and keeps their proportions."""
    progress = np.empty(len(rows))
    for k in np.unique(codes[rows]):
        members = codes[rows] == k
        progress[members] = np.arange(members.sum()) / members.sum()
    return rows[np.argsort(progress, kind="stable")]


def _as_size(size: Any, available: int) -> int:
    if isinstance(size, Integral) and 1 <= int(size) <= available:
        return int(size)
    if isinstance(size, Real) and 0 < float(size) <= 1:
        return max(1, int(round(float(size) * available, 6)))
    raise ValueError(
        f"train_sizes holds {size!r}, but a fold has {available} rows to train on. "
        f"Give whole numbers from 1 to {available}, or fractions up to 1.0."
    )


def as_values(values: Any, name: str) -> list[Any]:
    """The values to try for one option, as a list of plain Python objects."""
    values = values.tolist() if getattr(values, "ndim", None) in (0, 1) else values
    if isinstance(values, str | dict | set) or not isinstance(values, Iterable):
        raise ValueError(
            f"{name} is {values!r}, but a list of values to try is needed, "
            "in square brackets even if there is only one."
        )
    if not (values := list(values)):
        raise ValueError(f"{name} is empty. At least one value is needed.")
    return values
