"""Count and pick the samples of any container, without converting them to numbers."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Vector
from coursekit.core.lazy import is_sparse

IN_CACHE = 2**15  # entries, or 256 kB


def count_rows(X: Any) -> int:
    """The number of samples in an array, sparse matrix, DataFrame or list."""
    if is_sparse(X):
        return int(X.shape[0])
    single = isinstance(X, str | Mapping | Set) or getattr(X, "shape", None) == ()
    if single or not (hasattr(X, "__len__") or hasattr(X, "__array__")):
        raise ValueError(f"X is a {type(X).__name__}, but a table or a list of samples is needed.")
    return len(X) if hasattr(X, "__len__") else len(np.asarray(X))


def take_rows(X: Any, rows: Indices) -> Any:
    """The given rows of X, by position, in the same kind of container."""
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if is_sparse(X):
        return X.tocsr()[rows]
    if isinstance(X, list | tuple):
        return [X[i] for i in rows]
    return np.asanyarray(X)[rows]  # asarray would drop a mask, and bring hidden values back


def take_weights(sample_weight: Vector | None, rows: np.ndarray) -> Vector | None:
    """The weights of the given rows, if there are any weights."""
    return None if sample_weight is None else sample_weight[rows]


def row_blocks(n: int, width: int, entries: int = IN_CACHE) -> list[slice]:
    """n rows in blocks of about so many entries, and at least one row.

    What is computed from a small block stays in the processor's cache, and needs no new memory.
    """
    size = max(1, entries // width)
    return [slice(start, start + size) for start in range(0, n, size)]
