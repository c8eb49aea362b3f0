"""Feature maps for numbers: each lets a linear model draw a curved boundary."""

import math
from collections import Counter
from itertools import combinations_with_replacement
from typing import Any, Self

import numpy as np

from coursekit import kernels
from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Samples
from coursekit.core.base import Transformer
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import row_blocks
from coursekit.core.validation import (
    MAX_DENSE_BYTES,
    as_generator,
    as_matrix,
    as_new_samples,
    as_samples,
    as_vector,
    check_dense_size,
    check_flag,
    check_integer,
    check_positive,
    numbered,
    remember_columns,
)

MAX_COLUMNS = int(MAX_DENSE_BYTES / 8)  # beyond this, even a model's weights are too large
ENTRIES_FOR_A_COLUMN = 2**12  # of X, in a block of products: worth a turn of a Python loop
SMALLER = "Lower the degree, use fewer columns, or try KernelSVM(kernel='poly')."


class Polar(Transformer):
    """Points in the plane as radius and angle about ``center``: φ(x) = (r, θ).

    θ is in (−π, π], anticlockwise from the first axis. The centre itself maps to (0, 0).

    >>> Polar().fit_transform([[3, 4], [-1, 0], [0, 0]]).round(2).tolist()
    [[5.0, 0.93], [1.0, 3.14], [0.0, 0.0]]
    """

    def __init__(self, *, center: Any = (0.0, 0.0)) -> None:
        self.center = center

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check that X has two columns; there is nothing to learn."""
        if (d := as_samples(X).shape[1]) != 2:
            raise ValueError(
                f"X has {d} columns, but Polar needs exactly 2. Select two, or use DistanceMap."
            )
        self.center_ = as_vector(self.center, "center", 2).copy()
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Matrix:
        """The radius and the angle of each row. Shape (n, 2)."""
        samples = as_new_samples(self, X, dense=True)
        with np.errstate(over="ignore"):
            # Adding 0.0 turns −0.0 into 0.0, which arctan2 would treat as another quadrant.
            x1, x2 = (samples - self.center_ + 0.0).T
            polar = np.column_stack([np.hypot(x1, x2), np.arctan2(x2, x1)])
        return _refuse_overflow(polar, "A radius")

    def _names_out(self, names: list[str]) -> list[str]:
        return ["radius", "angle"]


class Polynomial(Transformer):
    """All products of 1 to p = ``degree`` columns: (d + p choose p) − 1 features.

    The constant 1 is left out, since a linear model has its own bias; ``include_bias=True`` puts
    it first. Sparse input gives a sparse result. ``n_output_features_`` is the number of features.

    >>> phi = Polynomial(degree=2)
    >>> phi.fit_transform([[2, 3]]).tolist()
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    >>> phi.get_feature_names_out(["a", "b"]).tolist()
    ['a', 'b', 'a^2', 'a b', 'b^2']
    """

    def __init__(self, *, degree: int = 2, include_bias: bool = False) -> None:
        self.degree = degree
        self.include_bias = include_bias

    def fit(self, X: Any, y: Any = None) -> Self:
        """Count the products; there is nothing else to learn."""
        p, d = check_integer(self.degree, "degree"), as_samples(X).shape[1]
        lowest = 0 if check_flag(self.include_bias, "include_bias") else 1
        count = math.comb(d + p, p) - lowest
        if count > MAX_COLUMNS:
            raise ValueError(
                f"degree={p} on {d} columns gives at least 10^{int(math.log10(count))} features, "
                f"so a single row would take more than {MAX_DENSE_BYTES / 1e9:g} GB. {SMALLER}"
            )
        self.degrees_, self.n_output_features_ = range(lowest, p + 1), count
        remember_columns(self, X)
        return self

    def transform(self, X: Any) -> Samples:
        """The products, from the lowest degree up. Shape (n, ``n_output_features_``)."""
        samples, p = as_new_samples(self, X), self.degrees_[-1]
        if is_sparse(samples):
            sizes = Counter(np.diff(samples.indptr).tolist())
            stored = sum(math.comb(k + p, p) * count for k, count in sizes.items())
            check_dense_size((stored,), "The non-zero polynomial features", SMALLER)
            return self._products(samples)
        shape = (len(samples), self.n_output_features_)
        check_dense_size(shape, "The polynomial features", SMALLER)
        products = np.empty(shape)
        for rows in row_blocks(*shape, entries=ENTRIES_FOR_A_COLUMN * samples.shape[1]):
            products[rows] = self._products(np.asfortranarray(samples[rows]))  # whole columns
        return products

    @np.errstate(over="ignore", invalid="ignore")
    def _products(self, X: Samples) -> Samples:
        lowest, p = self.degrees_[0], self.degrees_[-1]
        if is_sparse(X):
            products = lazy.sparse.hstack(_sparse_monomials(X, p)[lowest:], format="csr")
        else:
            products = np.hstack(_monomials(X, p)[lowest:])
        return _refuse_overflow(products, f"A product of degree {p}")

    def _names_out(self, names: list[str]) -> list[str]:
        powers = [
            Counter(factors)
            for k in self.degrees_
            for factors in combinations_with_replacement(range(len(names)), k)
        ]
        return [
            " ".join(names[j] + (f"^{k}" if k > 1 else "") for j, k in power.items()) or "1"
            for power in powers
        ]


def _monomials(X: Matrix, p: int) -> list[Matrix]:
    """For each degree from 0 to p, a block with all products of that many columns of X.

    A product whose first factor is column j is xⱼ times a product of one degree less that uses no
    column before j. Those are the previous block's columns from ``start[j]`` on.
    """
    n, d = X.shape
    blocks, start = [np.ones((n, 1)), X], np.arange(d)
    for _ in range(p - 1):
        parts = [X[:, j : j + 1] * blocks[-1][:, start[j] :] for j in range(d)]
        start = np.cumsum([0] + [part.shape[1] for part in parts])
        blocks.append(np.hstack(parts))
    return blocks


def _sparse_monomials(X: Samples, p: int) -> list[Samples]:
    """The same for a ``csr_array``, with one turn for all of its stored entries at once.

    Entry e is multiplied by the previous block's entries from ``first[e]`` to the end of their row.
    """
    n, d = X.shape
    blocks, start = [lazy.sparse.csr_array(np.ones((n, 1))), X], np.arange(d)
    first, row = np.arange(X.nnz), np.arange(n).repeat(np.diff(X.indptr))
    for _ in range(p - 1):
        last = blocks[-1]
        counts, widths = last.indptr[row + 1] - first, last.shape[1] - start
        new_first, new_start = np.append(0, counts.cumsum()), widths.cumsum() - widths
        taken = np.arange(new_first[-1]) + (first - new_first[:-1]).repeat(counts)
        values = X.data.repeat(counts) * last.data[taken]
        shifts = (new_start - start)[X.indices].astype(np.int32)  # the limits on size allow 32 bits
        columns = last.indices[taken] + shifts.repeat(counts)
        entries = values, columns, new_first[X.indptr].astype(np.int32)
        blocks.append(lazy.sparse.csr_array(entries, shape=(n, widths.sum())))
        first, start = new_first[:-1], new_start
    return blocks


def _refuse_overflow(features: Samples, what: str) -> Samples:
    if not np.isfinite(features.data if is_sparse(features) else features).all():
        raise ValueError(f"{what} is too large for floating point. Apply Standardize to X first.")
    return features


class DistanceMap(Transformer):
    """Closeness to each of m prototypes: φⱼ(x) = exp(−‖x − pⱼ‖² / width²).

    ``prototypes`` is an (m, d) table of points; or the number m, to draw that many different
    training samples at random; or None, to use every different training sample.
    With the same ``random_state``, a larger m keeps the prototypes of a smaller one.
    ``prototypes_`` holds those in use.

    >>> DistanceMap(prototypes=[[0, 0], [1, 0]]).fit_transform([[0, 0]]).round(3).tolist()
    [[1.0, 0.368]]
    """

    def __init__(
        self, *, prototypes: Any = None, width: float = 1.0, random_state: Any = 0
    ) -> None:
        self.prototypes = prototypes
        self.width = width
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose ``prototypes_``, of shape (m, d)."""
        check_positive(self.width, "width")
        self.prototypes_ = self._choose(as_matrix(X))
        remember_columns(self, X)
        return self

    def _choose(self, X: Matrix) -> Matrix:
        if self.prototypes is not None and not np.isscalar(self.prototypes):
            given = as_matrix(self.prototypes, "prototypes")
            if given.shape[1] != X.shape[1]:
                raise ValueError(
                    f"prototypes has {given.shape[1]} columns and X has {X.shape[1]}. "
                    "A prototype is a point among the samples, so it needs the same columns."
                )
            return given.copy()
        rows = np.ascontiguousarray(X + 0.0).view(f"V{8 * X.shape[1]}")  # + 0.0 turns −0.0 into 0.0
        different = np.unique(numbered(rows.ravel().tolist())[1], return_index=True)[1]
        if self.prototypes is None:
            return X[different]
        m = check_integer(self.prototypes, "prototypes")
        if m > len(different):
            raise ValueError(
                f"prototypes={m} was given, but X has only {len(different)} different samples to "
                "choose from. Ask for fewer, or use prototypes=None to take them all."
            )
        return X[different[as_generator(self.random_state).permutation(len(different))[:m]]]

    def transform(self, X: Any) -> Matrix:
        """Shape (n, m): 1 at the prototype, 0.368 at a distance of ``width``, and 0 far away."""
        samples = as_new_samples(self, X, dense=True)
        shape = (len(samples), len(self.prototypes_))
        check_dense_size(shape, "The distance map", "Ask for fewer prototypes.")
        return kernels.closeness(samples, self.prototypes_, self.width)

    def _names_out(self, names: list[str]) -> list[str]:
        return [f"prototype {j}" for j in range(len(self.prototypes_))]
