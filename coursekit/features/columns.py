"""Tables whose cells may be anything: numbers, categories, texts or gaps."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from coursekit.core.arrays import Indices, Labels
from coursekit.core.errors import RowError
from coursekit.core.lazy import is_sparse
from coursekit.core.validation import (
    as_matrix,
    check_columns,
    column_names,
    is_missing,
    known_columns,
    matches,
    numbered,
    unique_labels,
)


class Coded(NamedTuple):
    """One column as its distinct values, in which a gap is None, and each row's place in them."""

    values: list[Any]
    codes: Indices

    def replaced(self, table: Mapping[Any, Any], default: Any) -> np.ndarray:
        """For each row the table's entry for its value, or else the default."""
        return np.array([table.get(value, default) for value in self.values])[self.codes]

    def categories(self) -> Labels:
        """The values that are not gaps, sorted."""
        return unique_labels(present(np.fromiter(self.values, dtype=object)))[0]


def as_columns(X: Any) -> list[Coded]:
    """The columns of a table of categories."""
    return [_coded(X, column, j) for j, column in enumerate(_as_objects(X).T)]


def as_cells(X: Any) -> Labels:
    """A copy of X as an (n, d) array of Python objects, in which every gap is None."""
    cells = _as_objects(X).copy()
    for j, column in enumerate(cells.T):
        column[_coded(X, column, j).replaced({None: True}, False)] = None
    return cells


def _as_objects(X: Any) -> Labels:
    if isinstance(X, str) or not (hasattr(X, "__len__") or hasattr(X, "__array__")):
        raise ValueError(f"X is a {type(X).__name__}, but a table is needed.")
    if hasattr(X, "iloc"):
        X = X.astype(object)  # column by column, so that whole numbers stay whole
    cells = np.asarray(as_matrix(X, allow_nan=True) if is_sparse(X) else X, dtype=object)
    if cells.size == 0:
        raise ValueError(f"X has shape {cells.shape}. At least one row and one column are needed.")
    if cells.ndim != 2:
        raise ValueError(
            f"X has shape {cells.shape}, but a table with the same number of cells in every row is "
            'needed. Write one column as [["red"], ["blue"]], or select it with table[["colour"]].'
        )
    return cells


def _coded(X: Any, column: Labels, j: int) -> Coded:
    try:
        values, codes = numbered(column.tolist())
    except TypeError:
        row = next((i for i, cell in enumerate(column) if not isinstance(cell, Hashable)), 0)
        raise RowError(
            *(f"X has {column[row]!r} in row ", row),
            f", column {name_of(X, j)}, but one number or category is needed in each cell.",
        ) from None
    return Coded([None if is_missing(value) else value for value in values], codes)


def as_new_cells(estimator: Any, X: Any) -> Labels:
    """X for `transform`: the estimator is fitted, and X has the columns that it knows."""
    X = known_columns(estimator, X)
    cells = as_cells(X)
    check_columns(estimator, X)
    return cells


def as_known_categories(estimator: Any, X: Any, known: Iterable[Iterable[Any]]) -> list[Coded]:
    """The columns of new samples, each value typed and spelt as among its `known` categories."""
    X = known_columns(estimator, X)
    columns = as_columns(X)
    check_columns(estimator, X)
    names = getattr(estimator, "feature_names_in_", range(len(columns)))
    for name, (values, _), categories in zip(names, columns, known, strict=True):
        found = matches([value for value in values if value is not None], categories)
        values[:] = [found[v][0] if v is not None and len(found[v]) == 1 else v for v in values]
        # An error here would stop a cross-validation whenever a rare third spelling is held out.
        if unsure := [value for value in found if len(found[value]) > 1]:
            warnings.warn(
                f"X has {unsure[0]!r} in column {name!r}, which could be any of the categories "
                f"{found[unsure[0]]}. It counts as a new one. Spell each category in one way.",
                stacklevel=3,
            )
    return columns


def present(column: Labels) -> Labels:
    """The cells of one column that are not gaps."""
    return column[np.not_equal(column, np.array(None))]


def name_of(X: Any, column: int) -> str:
    """How a message refers to a column: by its name if it has one."""
    names = column_names(X)
    return repr(names[column]) if names else str(column)
