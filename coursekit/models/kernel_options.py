"""From a model's kernel options and a user's samples to the Gram matrix that a solver reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from coursekit import kernels
from coursekit.core.arrays import Indices, Matrix
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import count_rows, take_rows
from coursekit.core.validation import as_samples, dense_if_full
from coursekit.solvers.gram import ALL, FunctionGram, Gram, ProductGram, RBFGram, StoredGram

NAMES = ("linear", "poly", "rbf", "sigmoid")
LARGEST_STORED = 4000  # samples whose Gram matrix, 128 MB, is kept whole if the kernel is slow
LARGEST_TESTED = 2000  # samples on which a user's kernel is tested for being a kernel
LARGEST_ROUGH = 1e4  # numbers up to this size keep three decimals in float32
SINGLE_PRECISION = 1e-6  # what a user's kernel may lack of symmetry, or of being definite


@dataclass(frozen=True)
class KernelFunction:
    """One of `NAMES` with its numbers, or a user's function k(A, B)."""

    kind: str | Callable[[Any, Any], Any]
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, A: Any, B: Any) -> Matrix:
        if callable(self.kind):
            return _checked(self.kind(A, B), (count_rows(A), count_rows(B)))
        if self.kind == "poly":
            return kernels.polynomial(A, B, degree=self.degree, gamma=self.gamma, coef0=self.coef0)
        if self.kind == "sigmoid":
            return kernels.sigmoid(A, B, gamma=self.gamma, coef0=self.coef0)
        return kernels.rbf(A, B, gamma=self.gamma) if self.kind == "rbf" else kernels.linear(A, B)

    def between(self, A: Any, B: Any) -> Gram:
        """k(aᵢ, bⱼ), computed on demand."""

        def compute(rows: Indices, columns: Indices) -> Matrix:
            return self(take_rows(A, rows), take_rows(B, columns))

        factored = None
        if not callable(self.kind):
            A, B = (dense_if_full(A),) * 2 if A is B else (dense_if_full(A), dense_if_full(B))
            factored = None if is_sparse(A) or is_sparse(B) else self._factored(A, B)
        return factored or FunctionGram(compute, (count_rows(A), count_rows(B)))

    def for_training(self, X: Any) -> tuple[Gram, bool]:
        """The Gram matrix of X with itself, and whether it is positive semi-definite."""
        gram = self.between(X, X)
        if isinstance(gram, FunctionGram) and gram.shape[0] <= LARGEST_STORED:
            gram = StoredGram(gram.block(ALL, ALL))
        return gram, self.is_definite(lambda some: gram.block(some, some), gram.shape[0])

    def is_definite(self, block: Callable[[slice], Matrix], n: int) -> bool:
        """Whether K is positive semi-definite. ``block(some)`` is a copy of K[some, some]."""
        if callable(self.kind):
            return _is_definite(block(slice(None, None, 1 + (n - 1) // LARGEST_TESTED)))
        return self.kind != "sigmoid" and not (self.kind == "poly" and self.coef0 < 0)

    @np.errstate(over="ignore", invalid="ignore")
    def _factored(self, A: Matrix, B: Matrix) -> Gram | None:
        """A Gram matrix that costs one matrix product, or None if the numbers are too extreme."""
        if self.kind == "rbf":
            origin = np.full(len(B), 1 / len(B)) @ B  # the mean; `mean` is slow on few columns
            right = _with_norms(B, origin, self.gamma)
            left = (right if A is B else _with_norms(A, origin, self.gamma)).copy()
            left[:, :-2] *= 2
            left[:, -2], left[:, -1] = left[:, -1], 1
            spread = -right[:, -1].min()
            if not (spread <= kernels.SAFE_EXPONENT and np.isfinite(left[:, -2].min())):
                return None
            return RBFGram(left, right, np.exp, _rough_type(spread))
        left = np.column_stack([self.gamma * A, np.full(len(A), self.coef0)])
        right = np.column_stack([B, np.ones(len(B))])
        degree = self.degree if self.kind == "poly" else 1
        longest = kernels.squared_norms(left).max() * kernels.squared_norms(right).max()
        if not np.isfinite(longest**degree):
            return None
        finish = np.tanh if self.kind == "sigmoid" else partial(kernels.power, degree=degree)
        return ProductGram(left, right, finish, _rough_type(np.sqrt(longest) ** degree))


def _rough_type(size: float) -> type:
    return np.float32 if size <= LARGEST_ROUGH else np.float64


def _with_norms(X: Matrix, origin: Matrix, gamma: float) -> Matrix:
    """The rows (v, 1, −‖v‖²), for v = √γ (x − origin)."""
    rows = np.ones((len(X), X.shape[1] + 2))
    V = rows[:, :-2]
    np.subtract(X, origin, out=V)
    V *= np.sqrt(gamma)
    rows[:, -1] = -kernels.squared_norms(V)
    return rows


def is_table(X: Any) -> bool:
    """Whether X is a table of numbers, as opposed to texts, graphs or anything else."""
    if isinstance(X, list | tuple):
        # NumPy would read a list of graphs of equal size as a table of their nodes.
        flat = all(isinstance(row, list | tuple | np.ndarray) for row in X)
        if not (flat and len({len(row) for row in X}) == 1):
            return False
        return all(np.isscalar(x) and not isinstance(x, str | bytes) for row in X for x in row)
    table = X if is_sparse(X) else np.asarray(X)
    return table.ndim == 2 and table.dtype.kind in "biufc"


def as_inputs(X: Any, *, table: bool) -> Any:
    """X as a kernel receives it: a checked table of numbers, or else the user's own objects."""
    if table:
        return as_samples(X)
    if count_rows(X) == 0:
        raise ValueError("X has no rows. At least one sample is needed.")
    return X if getattr(X, "ndim", 1) > 1 else list(X)


def _checked(result: Any, shape: tuple[int, int]) -> Matrix:
    """What a user's kernel returned, as a new array."""
    K = np.array(result.toarray() if is_sparse(result) else result)
    if K.shape != shape or K.dtype.kind not in "biuf":
        found = f"shape {K.shape} and type {K.dtype}" if K.ndim else repr(result)
        raise ValueError(
            f"kernel(A, B) returned {found} for {shape[0]} and {shape[1]} samples, but a matrix of "
            f"numbers of shape {shape} is needed. If your function k compares two single samples, "
            "pass kernel=lambda A, B: [[k(a, b) for b in B] for a in A]."
        )
    if not np.isfinite(K).all():
        raise ValueError(
            "kernel(A, B) returned NaN or infinity, but finite numbers are needed. Look for a "
            "division by zero, as on an empty text, or scale the columns with Standardize."
        )
    return np.ascontiguousarray(K, dtype=float)


def _is_definite(K: Matrix) -> bool:
    """Whether K has no negative eigenvalue beyond rounding. K is overwritten."""
    size, asymmetry = abs(K).max(), abs(K - K.T)
    if asymmetry.max() > SINGLE_PRECISION * size:
        i, j = np.unravel_index(asymmetry.argmax(), K.shape)
        raise ValueError(
            f"kernel gives {K[i, j]:.6g} for two samples and {K[j, i]:.6g} for the same two in the "
            "other order, but a kernel must be symmetric. Try the mean of the two orders."
        )
    K.flat[:: len(K) + 1] += SINGLE_PRECISION * size * np.sqrt(len(K)) + np.finfo(float).tiny
    try:
        np.linalg.cholesky(K)
    except np.linalg.LinAlgError:
        return False
    return True
