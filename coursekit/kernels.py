"""Kernels: inner products k(x, x′) = ⟨φ(x), φ(x′)⟩ that are computed without the feature map φ.

Each function takes tables A of shape (n, d) and B of shape (m, d), dense or sparse, and returns the
dense (n, m) Gram matrix of k(aᵢ, bⱼ). Without B, it compares A with itself.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.core.arrays import Matrix, Samples, Vector
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import row_blocks
from coursekit.core.validation import (
    as_samples,
    check_dense_size,
    check_integer,
    check_number,
    check_positive,
    dense_if_full,
)

__all__ = ["linear", "polynomial", "rbf", "sigmoid"]

SAFE_EXPONENT = 1e4  # up to this γ‖x‖², expanding the square costs the RBF kernel under 1e-11
NEGLIGIBLE_EXPONENT = 40  # exp(−40) is below the last digit of 1
ENTRIES_AT_ONCE = 2**20  # 8 MB


def linear(A: Any, B: Any = None) -> Matrix:
    """k(x, x′) = ⟨x, x′⟩.

    >>> linear([[1, 2]], [[3, 4], [0, 1]]).tolist()
    [[11.0, 2.0]]
    """
    return _of_products(A, B, lambda K: K)


def polynomial(
    A: Any, B: Any = None, *, degree: int = 3, gamma: float = 1.0, coef0: float = 0.0
) -> Matrix:
    """k(x, x′) = (γ⟨x, x′⟩ + r)ᵖ, where p is `degree`, γ is `gamma` and r is `coef0`.

    With r > 0, φ holds every monomial of degree up to p; with r = 0, only those of degree p.

    >>> polynomial([[1, 2]], [[3, 4]], degree=2, coef0=1).tolist()
    [[144.0]]
    """
    gamma, r = check_positive(gamma, "gamma"), check_number(coef0, "coef0")
    p = check_integer(degree, "degree")
    return _of_products(A, B, lambda K: power(gamma * K + r, p))


def rbf(A: Any, B: Any = None, *, gamma: float = 1.0) -> Matrix:
    """k(x, x′) = exp(−γ‖x − x′‖²), the radial basis function or Gaussian kernel.

    >>> rbf([[0], [1]]).round(3).tolist()
    [[1.0, 0.368], [0.368, 1.0]]
    """
    return closeness(*_tables(A, B), check_positive(gamma, "gamma") ** -0.5)


def sigmoid(A: Any, B: Any = None, *, gamma: float = 1.0, coef0: float = 0.0) -> Matrix:
    """k(x, x′) = tanh(γ⟨x, x′⟩ + r). Its Gram matrices need not be positive semi-definite.

    >>> np.linalg.eigvalsh(sigmoid([[1], [2]])).round(3).tolist()
    [-0.091, 1.852]
    """
    gamma, r = check_positive(gamma, "gamma"), check_number(coef0, "coef0")
    return _of_products(A, B, lambda K: np.tanh(gamma * K + r))


@np.errstate(over="ignore")
def power(K: Matrix, degree: int) -> Matrix:
    """K to a whole power, entry by entry. Squaring is many times quicker than NumPy's ``**``."""
    if degree == 1:
        return K
    result = power(K * K, degree // 2)
    return np.multiply(result, K, out=result) if degree % 2 else result


def squared_norms(A: Samples) -> Vector:
    """‖aᵢ‖² for each row."""
    return (A * A).sum(axis=1) if is_sparse(A) else np.einsum("ij,ij->i", A, A)


def check_gamma(gamma: Any) -> None:
    """Refuse an estimator's γ unless it is "scale" or a number above 0."""
    if not isinstance(gamma, str):
        check_positive(gamma, "gamma")
    elif gamma != "scale":
        raise ValueError(f'gamma={gamma!r} is not known. Use "scale" or a number above 0.')


@np.errstate(all="ignore")
def scale_gamma(X: Samples, counts: Vector | None = None) -> float:
    """γ = 1 / (d · X.var()), which makes γ‖x − x′‖² about 2 for two typical samples.

    `counts` says how often each row counts.
    """
    if is_sparse(X):
        counts = np.ones(X.shape[0]) if counts is None else counts
        size, stored = counts.sum() * X.shape[1], np.repeat(counts, np.diff(X.indptr))
        mean = stored @ X.data / size
        variance = (stored @ (X.data - mean) ** 2 + (size - stored.sum()) * mean**2) / size
    elif counts is None:
        variance = X.var()
    else:
        mean = np.average(X.mean(axis=1), weights=counts)
        variance = np.average(((X - mean) ** 2).mean(axis=1), weights=counts)
    if X.min() == X.max():
        return 1.0
    if not 0 < (gamma := float(1 / (X.shape[1] * variance))) < np.inf:
        raise ValueError(
            'gamma="scale" needs the variance of X, but its numbers are too large or too small '
            "for that. Scale the columns with coursekit.features.Standardize."
        )
    return gamma


def _tables(A: Any, B: Any) -> tuple[Samples, Samples]:
    A = dense_if_full(as_samples(A, "A"))
    B = A if B is None else dense_if_full(as_samples(B, "B"))
    if A.shape[1] != B.shape[1]:
        raise ValueError(
            f"A has {A.shape[1]} columns and B has {B.shape[1]}, but a kernel compares samples "
            "with the same features. Each row must be one sample."
        )
    check_dense_size((A.shape[0], B.shape[0]), "The Gram matrix", "Take fewer rows at a time.")
    return A, B


@np.errstate(over="ignore", invalid="ignore")
def _products(A: Samples, B: Samples) -> Matrix:
    products = A @ B.T
    return products.toarray() if is_sparse(products) else products


@np.errstate(over="ignore")
def _of_products(A: Any, B: Any, function: Callable[[Matrix], Matrix]) -> Matrix:
    """A function of each ⟨aᵢ, bⱼ⟩."""
    K = _products(*_tables(A, B))
    for rows in row_blocks(*K.shape):
        K[rows] = _finite(function(K[rows]))
    return K


@np.errstate(over="ignore", invalid="ignore")
def closeness(A: Samples, B: Samples, width: float) -> Matrix:
    """exp(−‖aᵢ − bⱼ‖² / width²), from ‖a‖² − 2⟨a, b⟩ + ‖b‖², so that a product does the work.

    Far from the origin those three terms cancel and leave only their rounding errors. So we move
    the origin to the data, and if the data themselves are spread too far, subtract pair by pair.
    """
    origin = None if is_sparse(A) or is_sparse(B) else B.mean(axis=0)
    A0, B0 = (T / width if origin is None else (T - origin) / width for T in (A, B))
    norms_a, norms_b = squared_norms(A0), squared_norms(B0)
    largest = np.maximum(norms_a.max(), norms_b.max())
    negligible = NEGLIGIBLE_EXPONENT + 4 * A.shape[1] * np.finfo(float).eps * largest
    K = _products(A0, 2 * B0)
    for rows in row_blocks(*K.shape):
        exponent = K[rows]
        exponent -= norms_a[rows, None]
        exponent -= norms_b
        if not largest <= SAFE_EXPONENT:
            _subtract_directly(exponent, ~(exponent < -negligible), A[rows], B, width)
        np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)
    return K


def _subtract_directly(E: Matrix, doubtful: Matrix, A: Samples, B: Samples, width: float) -> None:
    """Compute the `doubtful` exponents in E again, from the differences themselves."""
    entries = np.flatnonzero(doubtful)
    for some in row_blocks(len(entries), A.shape[1], ENTRIES_AT_ONCE):
        i, j = np.divmod(entries[some], E.shape[1])
        E[i, j] = -squared_norms((A[i] - B[j]) / width)


def _finite(K: Matrix) -> Matrix:
    if not np.isfinite(K).all():
        raise ValueError(
            "The kernel's values overflow, because X holds numbers that are too large. "
            "Scale the columns with coursekit.features.Standardize, or lower gamma or the degree."
        )
    return K
