"""Categories as numbers: one column for each category, or one number on a scale."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Matrix, Samples
from coursekit.core.base import Transformer
from coursekit.core.errors import RowError
from coursekit.core.validation import (
    as_counts,
    check_dense_size,
    check_fitted,
    check_flag,
    check_number,
    column_names,
    remember_columns,
)
from coursekit.features.columns import Coded, as_columns, as_known_categories, name_of
from coursekit.features.tokens import NO_COLUMN, ones_at


class OneHot(Transformer):
    """One column for each category of each column of X: 1 where a sample has it, and 0 elsewhere.

    ``categories_`` holds each column's categories, sorted. A gap, or a category that `fit` did not
    see, gives zeros. The result is a sparse matrix, unless ``sparse=False``.

    New samples may differ in type, case and spacing: 2 finds "2", and "Male " finds "male".

    >>> colours = OneHot(sparse=False).fit([["red"], ["green"], ["blue"]])
    >>> colours.get_feature_names_out(["colour"]).tolist()
    ['colour=blue', 'colour=green', 'colour=red']
    >>> colours.transform([["red"], ["pink"]]).tolist()
    [[0.0, 0.0, 1.0], [0.0, 0.0, 0.0]]
    """

    def __init__(self, *, sparse: bool = True) -> None:
        self.sparse = sparse

    def fit(self, X: Any, y: Any = None) -> Self:
        """List the categories of each column."""
        self._learn(X)
        return self

    def transform(self, X: Any) -> Samples:
        """Shape (n, number of categories in all columns together)."""
        check_fitted(self)
        return self._ones(as_known_categories(self, X, self.categories_))

    def fit_transform(self, X: Any, y: Any = None) -> Samples:
        """`fit`, and then `transform` the same samples."""
        return self._ones(self._learn(X))

    def _learn(self, X: Any) -> list[Coded]:
        check_flag(self.sparse, "sparse")
        columns = as_columns(X)
        self.categories_ = [column.categories() for column in columns]
        remember_columns(self, X)
        return columns

    def _ones(self, columns: list[Coded]) -> Samples:
        places, width = [], 0
        for column, categories in zip(columns, self.categories_, strict=True):
            place = {category: k for k, category in enumerate(categories, start=width)}
            places.append(column.replaced(place, NO_COLUMN))
            width += len(categories)
        lengths = np.full(len(places[0]), len(places))
        coded = ones_at(np.column_stack(places).ravel(), lengths, width)
        if self.sparse:
            return coded
        check_dense_size(coded.shape, "The one-hot table", "Use sparse=True.")
        return coded.toarray()

    def _names_out(self, names: list[str]) -> list[str]:
        columns = zip(names, self.categories_, strict=True)
        return [f"{name}={value}" for name, values in columns for value in values]


class Ordinal(Transformer):
    """Replace each category by one number: its rank 0, 1, 2, …, or a value of your choice.

    A scale is a list of categories from lowest to highest, or a dictionary from category to
    number. `scales` holds one for each column: in a list, or in a dictionary by column name.
    Without it the categories are ranked in sorted order, which is rarely right for words.

    ``scales_`` holds the dictionaries in use. A gap, or at `transform` a category that is not on
    the scale, gets the column's mean number in the training data (``mean_``), which
    `Standardize` turns into 0. New samples may differ in type, case and spacing, as for `OneHot`.

    >>> sizes = Ordinal(scales=[["S", "M", "L"], {"0-9": 5, "10-49": 30}])
    >>> sizes.fit_transform([["L", "0-9"], ["S", "10-49"]]).tolist()
    [[2.0, 5.0], [0.0, 30.0]]
    """

    def __init__(self, *, scales: Any = None) -> None:
        self.scales = scales

    def fit(self, X: Any, y: Any = None, *, sample_weight: Any = None) -> Self:
        """Check that every category is on its column's scale. Weights count in the mean."""
        self._learn(X, sample_weight)
        return self

    def transform(self, X: Any) -> Matrix:
        """Shape (n, d)."""
        check_fitted(self)
        return self._numbers(as_known_categories(self, X, self.scales_))

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """`fit`, and then `transform` the same samples."""
        return self._numbers(self._learn(X, None))

    def _learn(self, X: Any, sample_weight: Any) -> list[Coded]:
        columns = as_columns(X)
        counts = as_counts(sample_weight, len(columns[0].codes))
        scales, means = [], []
        for j, given in enumerate(self._one_a_column(X, columns)):
            scale, (values, codes) = _as_scale(given, name_of(X, j)), columns[j]
            for k, value in enumerate(values):
                if value is not None and value not in scale:
                    raise RowError(
                        *(f"X has {value!r} in row ", int(np.argmax(codes == k))),
                        f", column {name_of(X, j)}, but that column's "
                        f"scale has only {list(scale)}. Add it to scales, or mend its spelling.",
                    )
            scales.append(scale)
            weights = np.bincount(codes, counts) * [value is not None for value in values]
            means.append(weights @ [scale.get(value, 0) for value in values] / (weights.sum() or 1))
        self.scales_, self.mean_ = scales, np.array(means)
        remember_columns(self, X)
        return columns

    def _numbers(self, columns: list[Coded]) -> Matrix:
        return np.column_stack(list(map(Coded.replaced, columns, self.scales_, self.mean_)))

    def _one_a_column(self, X: Any, columns: list[Coded]) -> list[Any]:
        d = len(columns)
        if self.scales is None:
            return [column.categories() for column in columns]
        if isinstance(self.scales, Mapping):
            names = list(X.columns) if column_names(X) else list(range(d))
            if set(self.scales) == set(range(d)) != set(names):  # the keys are positions
                names = list(range(d))
            if absent := [name for name in names if name not in self.scales]:
                raise ValueError(
                    f"scales has no entry for column {absent[0]!r}; it has {list(self.scales)}. "
                    "Give a scale for every column, or choose the columns with ByColumn."
                )
            return [self.scales[name] for name in names]
        if not _is_list(self.scales) or len(self.scales) != d:
            raise ValueError(
                f"scales={self.scales!r} was given, but one scale for each of the {d} columns "
                'of X is needed. For a single column, write scales=[["low", "high"]].'
            )
        return list(self.scales)


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)


def _as_scale(given: Any, column: str) -> dict[Any, float]:
    if isinstance(given, Mapping):
        return {key: check_number(value, f"scales[…][{key!r}]") for key, value in given.items()}
    if not _is_list(given) or len(set(given)) < len(given):
        raise ValueError(
            f"scales has {given!r} for column {column}, but a list of different categories in "
            "rising order, or a dictionary from category to number, is needed."
        )
    return {category: float(rank) for rank, category in enumerate(given)}
