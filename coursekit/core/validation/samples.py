"""Tables of numbers: their shape, their entries and their size."""

import math
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Samples, Vector
from coursekit.core.errors import RowError
from coursekit.core.lazy import is_sparse

MAX_DENSE_BYTES = 2e9  # what a modest laptop can spare for one array
SPARSE_BELOW = 0.1  # with a larger share of non-zero entries, dense arithmetic is the faster
# NumPy converts these as `float` does, and None to NaN. It would also turn a date into a number.
PLAIN_CELLS = {float, int, bool, str, type(None), np.float64, np.float32, np.int64, np.bool_}
BY_SAMPLE = ("X", "y", "y_true", "y_pred")  # other tables, such as a loss matrix, have other rows


def as_samples(X: Any, name: str = "X", *, allow_nan: bool = False, tidy: bool = True) -> Samples:
    """X as finite float64 of shape (n, d). Sparse input gives a ``csr_array``.

    A dense result is read-only, since it may share memory with the caller's array. A sparse
    one is a copy with sorted entries, unless it need not be `tidy`, as for a mere product.
    """
    table = X if is_sparse(X) else as_array(X, name)
    if table.shape == ():
        raise ValueError(
            f"{name} is a {type(X).__name__}, but a table of shape (samples, features) is needed: "
            "an array, a DataFrame or a list of rows. A data set keeps its table in data.X."
        )
    check_shape(table.shape, name)
    if table.dtype.kind in "cMm":
        kind = "complex numbers" if table.dtype.kind == "c" else "dates or times"
        raise ValueError(f"{name} holds {kind}, but real numbers are needed. Convert them first.")
    if is_sparse(table):
        table = lazy.sparse.csr_array(table, dtype=np.float64, copy=tidy)
        if tidy:
            table.sum_duplicates()
    else:
        table = _as_floats(table, name, column_names(X)).view()
        table.flags.writeable = False
    _check_finite(table, name, column_names(X), allow_nan)
    return table


def as_matrix(X: Any, name: str = "X", *, allow_nan: bool = False) -> Matrix:
    """Like `as_samples`, for a method that needs a dense array."""
    X = as_samples(X, name, allow_nan=allow_nan)
    if is_sparse(X):
        check_dense_size(X.shape, f"A dense copy of {name}", "Use fewer columns.")
        return X.toarray()
    return X


def dense_if_full(X: Samples) -> Samples:
    """X as a dense array, if it is a sparse matrix with too few zeros to gain by them."""
    entries = math.prod(X.shape)
    full = is_sparse(X) and X.nnz >= SPARSE_BELOW * entries and 8 * entries <= MAX_DENSE_BYTES / 4
    return X.toarray() if full else X


def as_vector(values: Any, name: str, length: int | None = None) -> Vector:
    """`values` as finite float64 of shape (length,). A single column is accepted too."""
    array = as_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or length not in (None, len(array)):
        needed = "a flat list of numbers" if length is None else f"shape ({length},)"
        raise ValueError(f"{name} has shape {array.shape}, but {needed} is needed.")
    return as_matrix(array[:, None], name)[:, 0]


def column_names(X: Any) -> list[str] | None:
    """The names of a DataFrame's columns, as text. None if X has none, or only 0 to d − 1."""
    names = list(getattr(X, "columns", []))
    numbered = all(isinstance(name, Integral) and int(name) == j for j, name in enumerate(names))
    return None if numbered else [str(name) for name in names]


def is_missing(value: Any) -> bool:
    """Whether one cell is None, NaN, or pandas' NA or NaT."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def check_dense_size(shape: tuple[int, ...], what: str, advice: str) -> None:
    """Refuse a float64 array above the limit, before any of it is allocated."""
    size = 8 * math.prod(map(int, shape))
    if size > MAX_DENSE_BYTES:
        raise ValueError(
            f"{what} would have shape {tuple(map(int, shape))} and take {size / 10**9:,.1f} GB, "
            f"above the limit of {MAX_DENSE_BYTES / 1e9:g} GB. {advice}"
        )


def as_array(values: Any, name: str) -> np.ndarray:
    """`values` as an array of any type and shape, with masked entries as None."""
    if np.ma.is_masked(values):  # asarray would bring hidden values back; tolist gives None
        return np.array(values.tolist(), dtype=object)
    try:
        return np.asarray(values)
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in values]
        row = next((i for i, length in enumerate(lengths) if length != lengths[0]), 0)
        raise RowError(
            *("Row ", _row(row, name), f" of {name} has {lengths[row]} entries and row "),
            *(_row(0, name), f" has {lengths[0]}. "),
            "Every row needs the same number of entries, each a single number.",
        ) from None


def check_shape(shape: tuple[int, ...], name: str) -> None:
    """Refuse any shape but (n, d) with at least one row and one column."""
    if shape[:1] == (0,):
        raise ValueError(f"{name} has no rows. At least one sample is needed.")
    if len(shape) != 2:
        advice = (
            f" Use np.reshape({name}, (-1, 1)) for one feature, or [{name}] for one sample. "
            "Texts and graphs need a map from coursekit.features first."
        )
        raise ValueError(
            f"{name} has shape {shape}, but a table of shape (samples, features) is needed."
            + (advice if len(shape) == 1 else "")
        )
    if shape[1] == 0:
        raise ValueError(f"{name} has no columns. At least one feature is needed.")


def _row(row: int, name: str) -> int | str:
    """A row of the table `name` as a part of a `RowError`, in which only samples are numbers."""
    return int(row) if name in BY_SAMPLE else str(row)


def _bad_cell(
    name: str, found: str, row: int, column: int, names: list[str] | None, advice: str
) -> RowError:
    where = f", column {repr(names[column]) if names else column}"
    return RowError(f"{name} has {found} in row ", _row(row, name), f"{where}, but {advice}")


def _as_floats(table: np.ndarray, name: str, names: list[str] | None) -> Matrix:
    if table.dtype.kind in "biuf":
        return table.astype(np.float64, copy=False)
    table = table.astype(object, copy=False)
    if set(map(type, table.flat)) <= PLAIN_CELLS:
        with suppress(ValueError, OverflowError):
            return table.astype(np.float64)
    numbers = np.empty(table.shape)
    for (row, column), value in np.ndenumerate(table):
        try:
            numbers[row, column] = np.nan if is_missing(value) else float(value)
        except OverflowError:  # an integer beyond the largest float
            numbers[row, column] = np.inf
        except (TypeError, ValueError):
            advice = "Code categories with OneHot or Ordinal from coursekit.features."
            advice = f"a number is needed. {advice}"
            raise _bad_cell(name, repr(value), row, column, names, advice) from None
    return numbers


def _check_finite(X: Samples, name: str, names: list[str] | None, allow_nan: bool) -> None:
    values = X.data if is_sparse(X) else X
    usable = ~np.isinf(values) if allow_nan else np.isfinite(values)
    if usable.all():
        return
    first = int(usable.argmin())
    row, column = (
        (np.searchsorted(X.indptr, first, side="right") - 1, X.indices[first])
        if is_sparse(X)
        else divmod(first, X.shape[1])
    )
    found, advice = (
        ("a missing value (NaN)", "Drop that row, or fill the gap with coursekit.features.Impute.")
        if np.isnan(X[row, column])
        else ("an infinite value (inf)", "Look for a division by zero or an overflow.")
    )
    raise _bad_cell(name, found, int(row), column, names, f"finite numbers are needed. {advice}")
