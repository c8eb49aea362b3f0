"""A Gram matrix that is computed a block at a time, so that it need never be held whole.

A *rough* block is one that is good enough to guess which samples are support vectors. It may be in
float32, and may differ from K by a constant, which changes nothing while Σ aᵢ = 0.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np

from coursekit.core.arrays import Indices, Matrix, Vector

Positions: TypeAlias = Indices | slice
ALL = slice(None)

TILE = 2**16  # entries computed at once: so few are still in the cache when they are used
# Rows. A thinner product spends its time reading its factors; a power of two clashes in the cache.
SHORTEST_TILE = 240
DIAGONAL = 64  # entries of the diagonal that are read from one square block
FLAT_EXPONENT = 0.01  # if γ‖x‖² is below this, the leading 1 costs float32 two of its seven digits


class Gram:
    """Kᵢⱼ = k(aᵢ, bⱼ). In training, the aᵢ and the bⱼ are the same samples."""

    shape: tuple[int, int]

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        """The entries of K in these rows and columns, as a new array."""
        raise NotImplementedError

    def rounded(self, K: Matrix) -> Matrix:
        """The rough form of an exact block."""
        return K

    @cached_property
    def sizes(self) -> Vector:
        """|Kᵢᵢ| in training. No entry of a valid kernel is larger, so these set the rounding."""
        bands = (slice(start, start + DIAGONAL) for start in range(0, self.shape[0], DIAGONAL))
        return abs(np.concatenate([self.block(band, band).diagonal() for band in bands]))

    def among(self, rows: Indices) -> "Gram":
        """The Gram matrix of these samples alone."""
        return SubGram(self, rows)

    def times(
        self, columns: Indices, a: Any, *, rows: Positions = ALL, rough: bool = False
    ) -> Vector:
        """K[rows, columns] @ a, tile by tile. a is a vector, or a dense or sparse matrix."""
        chosen, width = np.arange(self.shape[0])[rows], TILE // SHORTEST_TILE
        product = np.zeros((len(chosen), *a.shape[1:]))
        for first in range(0, len(columns), width):
            some, weights = columns[first : first + width], a[first : first + width]
            height = TILE // len(some)
            for top in range(0, len(chosen), height):
                band = slice(top, top + height)
                tile = self.block(band if rows is ALL else chosen[band], some, rough=rough)
                product[band] += tile @ weights.astype(tile.dtype, copy=False)
        return product

    def whole(self, *, rough: bool = False) -> Matrix:
        """All of a training matrix, for reading."""
        if self.shape[0] <= SHORTEST_TILE:
            return self.block(ALL, ALL, rough=rough)
        K = np.empty(self.shape, dtype=self.block(slice(1), slice(1), rough=rough).dtype)
        for rows, columns, tile in self._tiles(rough):
            K[rows, columns] = tile
        return K

    def whole_times(self, a: Vector) -> Vector:
        """K @ a for a training matrix."""
        product = np.zeros(len(a))
        for rows, columns, tile in self._tiles(rough=False):
            product[rows] += tile @ a[columns]
        return product

    def _tiles(self, rough: bool) -> Iterator[tuple[slice, slice, Matrix]]:
        """A training matrix in pieces. It is symmetric, so only one half is computed."""
        n = self.shape[0]
        width = min(n // 4 + 1, SHORTEST_TILE)
        bands = [slice(start, start + width) for start in range(0, n, width)]
        for rows, columns in combinations_with_replacement(bands, 2):
            tile = self.block(rows, columns, rough=rough)
            yield rows, columns, tile
            if rows != columns:
                yield columns, rows, tile.T


class SubGram(Gram):
    """The rows and columns `kept` of a training matrix, with no copy of anything."""

    def __init__(self, parent: Gram, kept: Indices) -> None:
        self.parent, self.kept, self.shape = parent, kept, (len(kept), len(kept))

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.parent.block(self.kept[rows], self.kept[columns], rough=rough)

    @cached_property
    def sizes(self) -> Vector:
        return self.parent.sizes[self.kept]

    def among(self, rows: Indices) -> Gram:
        return SubGram(self.parent, self.kept[rows])


class StoredGram(Gram):
    """A training matrix K that is already known."""

    def __init__(self, K: Matrix) -> None:
        self.K, self.shape, self.sizes = K, (len(K), len(K)), abs(K.diagonal())

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return _rows_of(self.K, rows).take(np.arange(len(self.K))[columns], axis=1)

    def among(self, rows: Indices) -> Gram:
        everyone = np.array_equal(rows, np.arange(len(self.K)))
        return self if everyone else StoredGram(self.block(rows, rows))

    def whole(self, *, rough: bool = False) -> Matrix:
        return self.K

    def times(
        self, columns: Indices, a: Any, *, rows: Positions = ALL, rough: bool = False
    ) -> Vector:
        if 4 * len(columns) < len(self.K):  # K is symmetric, and its rows are quicker to read
            return (self.K.take(columns, axis=0).T @ a)[rows]
        spread = np.zeros((len(self.K), *a.shape[1:]))
        spread[columns] = a
        return (self.K @ spread)[rows]


class FunctionGram(Gram):
    """Any kernel, given as ``compute(rows, columns)`` on arrays of positions."""

    def __init__(
        self, compute: Callable[[Indices, Indices], Matrix], shape: tuple[int, int]
    ) -> None:
        self.compute, self.shape = compute, shape

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.compute(np.arange(self.shape[0])[rows], np.arange(self.shape[1])[columns])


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
    def sizes(self) -> Vector:
        return abs(self.finish(np.einsum("ij,ij->i", self.left, self.right)))

    def rounded(self, K: Matrix) -> Matrix:
        return K.astype(self.rough_type, copy=False)

    @cached_property
    def _rough_factors(self) -> tuple[Matrix, Matrix]:
        return self.left.astype(self.rough_type), self.right.astype(self.rough_type)

    def _products(self, rows: Positions, columns: Positions, rough: bool) -> Matrix:
        left, right = self._rough_factors if rough else (self.left, self.right)
        return _rows_of(left, rows) @ _rows_of(right, columns).T

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        return self.finish(self._products(rows, columns, rough))


class RBFGram(ProductGram):
    """K = exp(left @ rightᵀ), where left has the rows (2u, −‖u‖², 1) and right (v, 1, −‖v‖²).

    With u = √γ a and v = √γ b, their inner product is −γ‖a − b‖².
    """

    @cached_property
    def sizes(self) -> Vector:
        return np.ones(self.shape[0])

    @cached_property
    def _is_flat(self) -> bool:
        """Whether all entries are near 1, so that only K − 1 keeps the digits that matter.

        Otherwise `exp` is preferred, which on many processors is nine times quicker than `expm1`.
        """
        return bool(-self.right[:, -1].min() < FLAT_EXPONENT)

    def rounded(self, K: Matrix) -> Matrix:
        return super().rounded(K - 1 if self._is_flat else K)

    def block(self, rows: Positions, columns: Positions, *, rough: bool = False) -> Matrix:
        exponent = self._products(rows, columns, rough)
        return (np.expm1 if rough and self._is_flat else np.exp)(exponent, out=exponent)


def _rows_of(table: Matrix, rows: Positions) -> Matrix:
    """table[rows]. On short rows, `take` is several times quicker than indexing."""
    return table[rows] if isinstance(rows, slice) else table.take(rows, axis=0)
