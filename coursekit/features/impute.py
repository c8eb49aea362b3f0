"""Fill the gaps in a table."""

from numbers import Real
from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Labels, Vector
from coursekit.core.base import Transformer
from coursekit.core.errors import RowError
from coursekit.core.validation import (
    as_counts,
    as_matrix,
    check_choice,
    check_columns,
    is_missing,
    known_columns,
    remember_columns,
    unique_labels,
)
from coursekit.features.columns import as_cells, as_new_cells, name_of

AVERAGES = ("mean", "median")


def _median(values: Vector, weights: Vector) -> float:
    """The value with half of the weight on each side, or the middle between two such values."""
    order = values.argsort()
    below = weights[order].cumsum()
    middle = below.searchsorted(below[-1] / 2 * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[middle]].mean())


class Impute(Transformer):
    """Fill each gap (None or NaN) with a value that `fit` chose for its column.

    `strategy` is "mean" or "median" for numbers; "most_frequent" (a tie goes to the first in
    sorted order) or "constant" (`fill_value`) for any column. ``statistics_`` holds the values.
    A column with nothing but gaps is kept, and filled with `fill_value`.

    >>> Impute(strategy="median").fit_transform([[1], [None], [2], [9]]).ravel().tolist()
    [1.0, 2.0, 2.0, 9.0]
    """

    def __init__(self, *, strategy: str = "mean", fill_value: Any = 0) -> None:
        self.strategy = strategy
        self.fill_value = fill_value

    def fit(self, X: Any, y: Any = None, *, sample_weight: Any = None) -> Self:
        """Choose each column's value, with each row counted `sample_weight` times."""
        check_choice(self.strategy, "strategy", [*AVERAGES, "most_frequent", "constant"])
        if np.ndim(self.fill_value) > 0 or is_missing(self.fill_value):
            raise ValueError(
                f"fill_value={self.fill_value!r} was given, but one number or word is needed."
            )
        kinds = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", np.dtype(object))]
        numbers = self.strategy in AVERAGES or (
            isinstance(self.fill_value, Real) and all(kind.kind in "iuf" for kind in kinds)
        )
        table = self._numbers(X) if numbers else as_cells(X)
        counts = as_counts(sample_weight, len(table))
        gaps = np.equal(table, np.array(None)) if table.dtype == object else np.isnan(table)
        if self.strategy == "mean":
            sums, sizes = counts @ np.where(gaps, 0, table), counts @ ~gaps
            chosen = [s / n if n else self.fill_value for s, n in zip(sums, sizes, strict=True)]
        else:
            known = zip(table.T, ~gaps.T & (counts > 0), strict=True)
            chosen = [self._choose(column[rows], counts[rows]) for column, rows in known]
        seen: Any = table[~gaps & (counts > 0)[:, None]] if table.dtype == object else []
        numeric = all(issubclass(kind, Real) for kind in set(map(type, [*chosen, *seen])))
        self.statistics_ = np.array(chosen, dtype=float if numeric else object)
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Labels:
        """X without gaps. Shape (n, d); floats if `fit` saw only numbers."""
        X = known_columns(self, X)
        if self.statistics_.dtype == object:
            cells = as_new_cells(self, X)
            return np.where(np.equal(cells, np.array(None)), self.statistics_, cells)
        numbers = as_matrix(X, allow_nan=True)
        check_columns(self, X)
        return np.where(np.isnan(numbers), self.statistics_, numbers)

    def _choose(self, values: Labels, counts: Vector) -> Any:
        if self.strategy == "constant" or len(values) == 0:
            return self.fill_value
        if self.strategy == "median":
            return _median(values, counts)
        categories, codes = unique_labels(values)
        return categories[np.bincount(codes, counts).argmax()]

    def _numbers(self, X: Any) -> Labels:
        try:
            return as_matrix(X, allow_nan=True)
        except ValueError:
            for (row, column), value in np.ndenumerate(as_cells(X)):
                if isinstance(value, str):
                    raise RowError(
                        f"X has {value!r} in row ",
                        row,
                        f", column {name_of(X, column)}, but a "
                        f'{self.strategy} needs numbers. Use strategy="most_frequent" for '
                        "categories, and ByColumn for a table that has both kinds.",
                    ) from None
            raise

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
