"""The two feature maps that nearly every linear model wants: a common scale, and a constant."""

from typing import Any, Self

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Samples, Vector
from coursekit.core.base import Transformer
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import row_blocks
from coursekit.core.validation import (
    as_new_samples,
    as_samples,
    as_weights,
    check_dense_size,
    check_flag,
    check_positive,
    remember_columns,
)

ROUNDING = 4 * np.finfo(float).eps  # a relative spread this small is noise in the last digit
TINY = 1e-140  # the squares behind a smaller deviation may have lost digits to underflow


class Standardize(Transformer):
    """Give each column mean 0 and standard deviation 1: z = (x − ``mean_``) / ``scale_``.

    The deviation is the population's (divided by n). A constant column gets scale 1.
    Subtracting the mean fills in a sparse matrix; ``with_mean=False`` only divides, and keeps it.

    >>> Standardize().fit_transform([[1, 7], [3, 7]]).tolist()
    [[-1.0, 0.0], [1.0, 0.0]]
    """

    def __init__(self, *, with_mean: bool = True) -> None:
        self.with_mean = with_mean

    def fit(self, X: Any, y: Any = None, *, sample_weight: Any = None) -> Self:
        """Measure each column's mean and deviation, with each row counted `sample_weight` times."""
        samples = as_samples(X)
        self._measure(samples, as_weights(sample_weight, samples.shape[0]))
        remember_columns(self, X)
        return self

    def _measure(self, samples: Samples, weights: Vector | None = None) -> Self:
        if weights is not None:
            samples, weights = samples[weights > 0], weights[weights > 0] / weights.max()
        if check_flag(self.with_mean, "with_mean") and is_sparse(samples):
            advice = "Standardize(with_mean=False) keeps it sparse."
            check_dense_size(samples.shape, "X less its means", advice)
            samples = samples.toarray()
        with np.errstate(over="ignore", invalid="ignore"):
            mean, deviation = _moments(samples, weights)
        if (extreme := ~((deviation > TINY) & (deviation < np.inf))).any():
            mean[extreme], deviation[extreme] = _in_own_units(samples[:, extreme], weights)
        self.mean_, self.scale_ = mean, np.where(deviation > ROUNDING * abs(mean), deviation, 1.0)
        return self

    def transform(self, X: Any) -> Samples:
        """Apply the means and deviations from `fit`. Shape (n, d)."""
        samples = as_new_samples(self, X, dense=self.with_mean)
        if self.with_mean:
            return self._centre(samples, out=np.empty_like(samples))
        scaled = samples / self.scale_
        return scaled.tocsr() if is_sparse(scaled) else scaled

    def _centre(self, samples: Matrix, out: Matrix) -> Matrix:
        mean, scale = self.mean_ / 2, self.scale_ / 2  # in halves, so that no difference overflows
        for rows in row_blocks(*out.shape):
            np.divide(samples[rows] * 0.5 - mean, scale, out=out[rows])
        return out


def _in_own_units(X: Samples, weights: Vector | None) -> tuple[Vector, Vector]:
    """The `_moments`, in units of each column's largest entry, where no square is out of range."""
    largest = abs(X).max(axis=0)
    largest = largest.toarray().ravel() if is_sparse(largest) else largest
    unit = np.ldexp(1.0, np.frexp(largest)[1] - 1)  # a power of two divides without rounding
    mean, deviation = _moments(X / unit, weights)
    return mean * unit, deviation * unit


def _moments(X: Samples, weights: Vector | None) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation."""
    weights = np.ones(X.shape[0]) if weights is None else weights
    if not is_sparse(X):
        n, blocks = weights.sum(), row_blocks(*X.shape)
        # Measured from the first row, a constant column is exactly 0.
        mean = sum(weights[rows] @ (X[rows] - X[0]) for rows in blocks) / n + X[0]
        squares = sum(weights[rows] @ (X[rows] - mean) ** 2 for rows in blocks)
        return mean, np.sqrt(squares / n)
    X, d = X.tocsr(), X.shape[1]
    n, each = weights.sum(), np.repeat(weights, np.diff(X.indptr))
    mean = weights @ X / n
    stored = np.bincount(X.indices, each * (X.data - mean[X.indices]) ** 2, minlength=d)
    full = np.bincount(X.indices, minlength=d) == X.shape[0]
    zeros = np.where(full, 0, n - np.bincount(X.indices, each, minlength=d)).clip(0)
    constant = (X.max(axis=0) - X.min(axis=0)).toarray().ravel() == 0
    return mean, np.where(constant, 0.0, np.sqrt((stored + zeros * mean**2) / n))


class Augment(Transformer):
    """Append a constant column: x̃ = (x, `constant`). Its weight then plays the part of the bias.

    >>> Augment().fit_transform([[2, 3]]).tolist()
    [[2.0, 3.0, 1.0]]
    """

    def __init__(self, *, constant: float = 1.0) -> None:
        self.constant = constant

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the number of columns; there is nothing else to learn."""
        check_positive(self.constant, "constant")
        as_samples(X)
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Samples:
        """X with the constant as its last column. Shape (n, d + 1); sparse if X is."""
        samples = as_new_samples(self, X)
        column = np.full((samples.shape[0], 1), float(self.constant))
        if is_sparse(samples):
            return lazy.sparse.hstack([samples, lazy.sparse.csr_array(column)], format="csr")
        return np.hstack([samples, column])

    def _names_out(self, names: list[str]) -> list[str]:
        return [*names, "constant"]
