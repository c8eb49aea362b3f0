"""A Gram matrix that is computed a block at a time, so that it need never be held whole.

A *rough* block is one that is good enough to guess which samples are support vectors. It may be in
float32, and may differ from K by a constant, which changes nothing while Σ aᵢ = 0.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from coursekit.arrays import Indices, Matrix, Vector

Positions: TypeAlias = Indices | slice
ALL = slice(None)

TILE = 2**17  # entries computed at once: so few are still in the cache when they are used
SHORTEST_TILE = 256  # rows; a thinner matrix product spends its time on reading its factors
FLAT_EXPONENT = 0.01  # if γ‖x‖² is below this, the leading 1 costs float32 two of its seven digits


class Gram:
    """Kᵢⱼ = k(aᵢ, bⱼ). In training, the aᵢ and the bⱼ are the same samples."""

    shape: tuple[int, int]

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        """The entries of K in these rows and columns, as a new array."""
        raise NotImplementedError

    @cached_property
    def largest(self) -> float:
        """The size of the largest entries in training, which sets that of the rounding errors."""
        some = slice(None, None, 1 + self.shape[0] // SHORTEST_TILE)
        return float(abs(self.block(some, some)).max())

    def among(self, rows: Indices) -> "Gram":
        """The Gram matrix of these samples alone."""
        raise NotImplementedError

    def times(self, columns: Indices, a: Any, *, rough: bool = False) -> Vector:
        """K[:, columns] @ a, tile by tile. a is a vector, or a dense or sparse matrix."""
        product = np.zeros((self.shape[0], *a.shape[1:]))
        width = TILE // SHORTEST_TILE
        for first in range(0, len(columns), width):
            some, weights = columns[first : first + width], a[first : first + width]
            height = TILE // len(some)
            for top in range(0, self.shape[0], height):
                rows = slice(top, top + height)
                tile = self.block(rows, some, rough=rough)
                product[rows] += tile @ weights.astype(tile.dtype, copy=False)
        return product

    def rough_whole(self) -> Matrix:
        """All of a training matrix, roughly. It is symmetric, so only one half is computed."""
        n = self.shape[0]
        K = np.empty((n, n), dtype=self.block(slice(1), slice(1), rough=True).dtype)
        bands = [slice(start, start + SHORTEST_TILE) for start in range(0, n, SHORTEST_TILE)]
        for k, rows in enumerate(bands):
            for columns in bands[k:]:
                tile = self.block(rows, columns, rough=True)
                K[rows, columns], K[columns, rows] = tile, tile.T
        return K


class StoredGram(Gram):
    """The rows and columns `kept` of a square matrix K that is already known."""

    def __init__(self, K: Matrix, kept: Indices | None = None) -> None:
        self.K, self.kept = K, np.arange(len(K)) if kept is None else kept
        self.shape = len(self.kept), len(self.kept)
        self.largest = float(abs(K.diagonal()[self.kept]).max())

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.K.take(self.kept[rows], axis=0).take(self.kept[columns], axis=1)

    def among(self, rows: Indices) -> Gram:
        return StoredGram(self.K, self.kept[rows])

    def times(self, columns: Indices, a: Any, *, rough: bool = False) -> Vector:
        if 4 * len(columns) < len(self.K):  # K is symmetric, and its rows are quicker to read
            return (self.K.take(self.kept[columns], axis=0).T @ a)[self.kept]
        spread = np.zeros((len(self.K), *a.shape[1:]))
        spread[self.kept[columns]] = a
        return (self.K @ spread)[self.kept]


class FunctionGram(Gram):
    """Any kernel, given as ``compute(rows, columns)`` on arrays of positions."""

    def __init__(
        self, compute: Callable[[Indices, Indices], Matrix], rows: Indices, columns: Indices
    ) -> None:
        self.compute, self.rows, self.columns = compute, rows, columns
        self.shape = len(rows), len(columns)

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.compute(self.rows[rows], self.columns[columns])

    def among(self, rows: Indices) -> Gram:
        return FunctionGram(self.compute, self.rows[rows], self.columns[rows])


class ProductGram(Gram):
    """K = finish(left @ rightᵀ), with `finish` applied to each entry.

    Rough blocks are computed in `rough_type`.
    """

    def __init__(
        self, left: Matrix, right: Matrix, finish: Callable[..., Matrix], rough_type: type
    ) -> None:
        self.left, self.right, self.finish, self.rough_type = left, right, finish, rough_type
        self.shape = len(left), len(right)

    @cached_property
    def largest(self) -> float:
        return float(abs(self.finish(np.einsum("ij,ij->i", self.left, self.right))).max())

    @cached_property
    def _rough_factors(self) -> tuple[Matrix, Matrix]:
        return self.left.astype(self.rough_type), self.right.astype(self.rough_type)

    def _products(self, rows: Positions, columns: Positions, rough: bool) -> Matrix:
        left, right = self._rough_factors if rough else (self.left, self.right)
        return left[rows] @ right[columns].T

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.finish(self._products(rows, columns, rough))

    def among(self, rows: Indices) -> Gram:
        left, right = self.left.take(rows, axis=0), self.right.take(rows, axis=0)
        return type(self)(left, right, self.finish, self.rough_type)


class RBFGram(ProductGram):
    """K = exp(left @ rightᵀ), where left has the rows (2u, −‖u‖², 1) and right (v, 1, −‖v‖²).

    With u = √γ a and v = √γ b, their inner product is −γ‖a − b‖².
    """

    largest = 1.0

    @cached_property
    def _is_flat(self) -> bool:
        """Whether all entries are near 1, so that only K − 1 keeps the digits that matter.

        Otherwise `exp` is preferred, which on many processors is nine times quicker than `expm1`.
        """
        return bool(-self.right[:, -1].min() < FLAT_EXPONENT)

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        exponent = self._products(rows, columns, rough)
        return (np.expm1 if rough and self._is_flat else np.exp)(exponent, out=exponent)
