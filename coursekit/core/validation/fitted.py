"""Whether an estimator is fitted, and new samples have the columns that it was fitted on."""

from collections.abc import Collection
from typing import Any

import numpy as np

from coursekit.core.arrays import Samples
from coursekit.core.validation.samples import as_matrix, as_samples, column_names
from coursekit.core.validation.spelling import matches


def check_fitted(estimator: Any) -> None:
    """Refuse to use an estimator that has learned nothing yet."""
    if not any(name.endswith("_") and not name.startswith("_") for name in vars(estimator)):
        raise ValueError(
            f"This {type(estimator).__name__} is not fitted yet. Call its fit method first."
        )


def remember_columns(estimator: Any, X: Any) -> None:
    """Record the width and any column names of the table X. Call it when `fit` has succeeded."""
    estimator.n_features_in_ = _width(X)
    vars(estimator).pop("feature_names_in_", None)
    if names := column_names(X):
        estimator.feature_names_in_ = np.array(names, dtype=object)


def known_columns(estimator: Any, X: Any, unused: Collection[int] = ()) -> Any:
    """The columns of X that `fit` saw, in that order, if both tables have names. Otherwise X.

    A column whose position is in `unused` need not be there.
    """
    check_fitted(estimator)
    expected = list(getattr(estimator, "feature_names_in_", []))
    if expected and isinstance(X, list | tuple) and any(map(_is_series, X)):
        return [  # each Series has names of its own
            known_columns(estimator, row.to_frame().T, unused).iloc[0]
            if _is_series(row) and list(row.index) != expected
            else row
            for row in X
        ]
    given = column_names(X) if hasattr(X, "iloc") else None
    if not expected or not given or given == expected:
        return X
    needed = [name for j, name in enumerate(expected) if j not in unused]
    others, positions = [name for name in given if name not in expected], []
    for name in needed:
        found = [column for column in given if column == name] or matches([name], others)[name]
        if len(found) != 1 or given.index(found[0]) in positions:
            count = f"{len(found)} columns" if len(found) > 1 else "no column"
            raise ValueError(
                f"X has {count} named {name!r}, but {type(estimator).__name__} was fitted with "
                f"one. It needs each of {needed} once, in any order."
            )
        positions.append(given.index(found[0]))
    return X.iloc[:, positions].set_axis(needed, axis=1).reindex(columns=expected)


def check_columns(estimator: Any, X: Any) -> None:
    """Refuse a table X whose columns are not those that `remember_columns` recorded."""
    model = type(estimator).__name__
    if _width(X) != estimator.n_features_in_:
        raise ValueError(
            f"X has {_width(X)} columns, but {model} was fitted on {estimator.n_features_in_}. "
            "Give it the same features, through the same feature maps, as in fit."
        )
    expected = getattr(estimator, "feature_names_in_", [])
    for column, (given, known) in enumerate(zip(column_names(X) or [], expected, strict=False)):
        if given != known:
            raise ValueError(
                f"Column {column} of X is {given!r}, but {model} was fitted with {known!r} there. "
                "Give it the same columns in the same order."
            )


def _is_series(row: Any) -> bool:
    return hasattr(row, "iloc") and row.ndim == 1


def _width(X: Any) -> int:
    if isinstance(X, list | tuple):
        X = X[:1]
    return int((X if hasattr(X, "shape") else np.asarray(X, dtype=object)).shape[1])


def as_new_samples(estimator: Any, X: Any, *, dense: bool = False, tidy: bool = True) -> Samples:
    """X for `predict` or `transform`: the estimator is fitted, and X has the columns it knows."""
    X = known_columns(estimator, X)
    samples = as_matrix(X) if dense else as_samples(X, tidy=tidy)
    check_columns(estimator, X)
    return samples
