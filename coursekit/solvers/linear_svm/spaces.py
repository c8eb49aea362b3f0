"""The linear algebra of an SVM, for three ways of holding the samples.

The Newton solver never touches X. It asks a *space* for scores, inner products and the Newton
direction, so one solver serves a dense table, a sparse one, and a Gram matrix.

The direction (dw, db) solves the Newton equations. Only the *free* samples F have curvature σᵢ:

    dw + Σ_F σᵢ dfᵢ xᵢ = Σ aᵢ xᵢ − w,      Σ_F σᵢ dfᵢ = Σ aᵢ,      dfᵢ = ⟨dw, xᵢ⟩ + db.
"""

from functools import reduce

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Indices, Matrix, Samples, Vector
from coursekit.core.lazy import is_sparse
from coursekit.core.rows import row_blocks
from coursekit.solvers.conjugate_gradient import conjugate_gradient

LARGEST_FACTORISED = 2500  # the Cholesky factor of a larger Hessian takes longer than CG does
SMALL_WORK = 2e9  # n · d · min(n, d) up to which a sparse X is made dense, to get exact steps
SMALL_BYTES = 2e8  # the most memory that is spent on such a dense copy
CG_TOL = 1e-3  # a looser one overlooks every other column when one is on a larger scale
TOWERING = 100  # times a typical entry of the Hessian's diagonal
LARGE = 200_000  # entries of a dense X; with fewer, a shortcut costs more than it saves
FEW = 0.75  # free samples for each column; with fewer, their own Gram matrix is the quicker way
BLOCK = 2**20  # entries of X that are copied at once
# Up to these traces of ZᵀZ, Woodbury's difference and a float32 product give a good direction.
MOST_FOR_FEW, MOST_FOR_ROUGH = 1e11, 1e6
EPSILON = np.finfo(float).eps


class Space:
    """Samples as vectors with an inner product, whatever their representation."""

    bias: bool
    size: int  # the length of the array that stands for w
    radius2: float  # the mean of ‖xᵢ‖²

    def scores(self, w: Vector) -> Vector:
        """⟨w, xᵢ⟩ for each sample."""
        raise NotImplementedError

    def combine(self, a: Vector) -> Vector:
        """The vector Σ aᵢ xᵢ."""
        raise NotImplementedError

    def inner(self, v: Vector, w: Vector, scores_of_w: Vector) -> float:
        """⟨v, w⟩. The scores of w save a Gram matrix one product."""
        return v.dot(w)

    def norm2(self, w: Vector) -> float:
        """‖w‖²."""
        return w.dot(w)

    def direction(self, w: Vector, a: Vector, free: Indices, sigma: Vector) -> tuple[Vector, float]:
        """The Newton direction (dw, db), where the samples `free` have the curvatures `sigma`."""
        raise NotImplementedError


class FeatureSpace(Space):
    """The rows of a matrix X, dense or sparse. Directions come from conjugate gradients.

    With a bias, moving the origin changes b and nothing else. So a dense X is centred, which keeps
    a large offset from swamping the digits that tell the samples apart.
    """

    def __init__(self, X: Samples, *, bias: bool) -> None:
        self.bias = bias
        self.origin = np.zeros(X.shape[1])
        if bias and not is_sparse(X):
            self.origin = X.mean(axis=0)
            X = X - self.origin
        self.X, self.size = X, X.shape[1]
        entries = X.data if is_sparse(X) else X.ravel(order="K")
        self.radius2 = entries @ entries / X.shape[0]

    def scores(self, w: Vector) -> Vector:
        return self.X @ w

    def combine(self, a: Vector) -> Vector:
        return self.X.T @ a

    def hyperplane(self, w: Vector, b: float) -> tuple[Vector, float]:
        """(w, b) in the coordinates of the X that was given."""
        return w, float(b - w @ self.origin)

    def direction(self, w: Vector, a: Vector, free: Indices, sigma: Vector) -> tuple[Vector, float]:
        downhill = self.combine(a) - w
        if not self.bias:
            return self._solve(free, np.zeros(self.size), sigma, downhill), 0.0
        # Measured from the free samples' weighted mean, the equations for dw and db fall apart.
        excess, total, weights = a.sum(), sigma.sum(), np.zeros(len(a))
        weights[free] = sigma
        mean = self.combine(weights) / total
        dw = self._solve(free, mean, sigma, downhill - excess * mean)
        return dw, excess / total - mean @ dw

    def _solve(self, free: Indices, mean: Vector, sigma: Vector, target: Vector) -> Vector:
        """Solve (I + Σ σᵢ (zᵢ − mean)(zᵢ − mean)ᵀ) v = target, for the free samples zᵢ."""
        Z = self.X[free]
        Zt = Z.T

        def hessian_times(v: Vector) -> Vector:
            pull = sigma * (Z @ v - mean @ v)
            return v + Zt @ pull - pull.sum() * mean

        # Scale down only the columns that tower over the rest. Scaling all of them would scatter
        # the many eigenvalues that are exactly 1, which CG otherwise handles in a single step.
        diagonal = 1 + (Z**2).T @ sigma
        scale = np.maximum(diagonal, TOWERING * np.quantile(diagonal, 0.9))
        return conjugate_gradient(
            hessian_times, target, precondition=lambda r: r / scale, tol=CG_TOL
        )


class DenseSpace(FeatureSpace):
    """The rows of a dense X. Directions come from a Cholesky factor.

    The optimal w lies in the span of the samples. If there are more columns than rows, the
    samples are written in an orthonormal basis of that span, which has only n coordinates.
    """

    def __init__(self, X: Matrix, *, bias: bool) -> None:
        self.is_large, self.used = X.size > LARGE, np.ones(X.shape[1], dtype=bool)
        if (
            self.is_large and 0 < (used := np.asarray(X.any(axis=0))).mean() < 1
        ):  # such as an image's corners
            X, self.used = X.compress(used, axis=1), used
        super().__init__(X, bias=bias)
        self.basis, self._weights, self._product = None, np.zeros(len(X)), np.zeros(0, np.float32)
        if X.shape[1] > X.shape[0]:
            self.basis, R = lazy.linalg.qr(self.X.T, mode="economic", check_finite=False)
            self.X, self.size = np.ascontiguousarray(R.T), len(R)

    def combine(self, a: Vector) -> Vector:
        if self.is_large and 4 * len(rows := a.nonzero()[0]) < len(a):
            return a[rows] @ self.X.take(rows, axis=0)
        return a @ self.X

    def hyperplane(self, w: Vector, b: float) -> tuple[Vector, float]:
        whole = np.zeros(len(self.used))
        whole[self.used], b = super().hyperplane(w if self.basis is None else self.basis @ w, b)
        return whole, b

    def _solve(self, free: Indices, mean: Vector, sigma: Vector, target: Vector) -> Vector:
        trace = sigma.sum() * self.radius2 if self.is_large else np.inf  # of ZᵀZ, roughly
        if len(free) < FEW * self.size and trace < MOST_FOR_FEW:
            # Woodbury's identity needs a matrix with only a row for each free sample.
            Z = self._weighted(free, mean, sigma)
            if (u := _solve_raised(Z @ Z.T, Z @ target)) is not None:
                return target - u @ Z
        if trace < MOST_FOR_ROUGH:
            product = self._updated_product(free, sigma) - np.outer(sigma.sum() * mean, mean)
        else:
            blocks = row_blocks(len(free), self.size, BLOCK)
            parts = (self._weighted(free[rows], mean, sigma[rows]) for rows in blocks)
            product = reduce(np.add, (Z.T @ Z for Z in parts))
        if (v := _solve_raised(product, target)) is not None:
            return v
        # Beside so large a ZᵀZ, rounding loses the I. QR finds the factor without that product.
        R = np.linalg.qr(np.vstack([self._weighted(free, mean, sigma), np.eye(self.size)]), "r")
        return lazy.linalg.cho_solve((R, False), target, check_finite=False)

    def _weighted(self, rows: Indices, mean: Vector, sigma: Vector) -> Matrix:
        """Rows of the Z for which the equations are (I + ZᵀZ) v = target."""
        Z = self.X.take(rows, axis=0)
        Z -= mean
        Z *= np.sqrt(sigma)[:, None]
        return Z

    def _updated_product(self, free: Indices, sigma: Vector) -> Matrix:
        """Σ σᵢ xᵢxᵢᵀ in float32. If few rows have joined or left, only those are multiplied."""
        weights = np.zeros(len(self.X))
        weights[free] = sigma
        product, change = self._product, weights - self._weights
        if np.count_nonzero(change) >= len(free):
            product, change = np.zeros((self.size, self.size), dtype=np.float32), weights
        for sign in (1, -1):
            rows = (sign * change > 0).nonzero()[0]
            for block in row_blocks(len(rows), self.size, BLOCK):
                Z = self.X.take(rows[block], axis=0).astype(np.float32)
                Z *= np.sqrt(abs(change[rows[block]]), dtype=np.float32)[:, None]
                product += sign * (Z.T @ Z)
        self._product, self._weights = product, weights
        return product


def _solve_raised(A: Matrix, b: Vector) -> Vector | None:
    """Solve (I + A) v = b, overwriting the symmetric A. None if rounding would lose the I."""
    A.flat[:: len(A) + 1] += 1
    if not A.diagonal().max() < 0.01 / EPSILON:
        return None
    _, v, failed = lazy.linalg.lapack.dposv(A.T, b, lower=True, overwrite_a=True)
    return None if failed else v


class GramSpace(Space):
    """Samples known only by their Gram matrix K. The array w stands for Σ wᵢ φ(xᵢ)."""

    def __init__(self, K: Matrix, *, bias: bool = True) -> None:
        self.K, self.bias, self.size = K, bias, len(K)
        self.radius2 = K.diagonal().mean()

    def scores(self, w: Vector) -> Vector:
        return self.K @ w

    def combine(self, a: Vector) -> Vector:
        return a.copy()

    def inner(self, v: Vector, w: Vector, scores_of_w: Vector) -> float:
        return v.dot(scores_of_w)

    def norm2(self, w: Vector) -> float:
        return w.dot(self.K @ w)

    def direction(self, w: Vector, a: Vector, free: Indices, sigma: Vector) -> tuple[Vector, float]:
        # Outside F the equations say dwᵢ = aᵢ − wᵢ, so only the F × F block is factorised.
        dw = a - w
        dw[free] = 0
        rows = self.K[free]
        block = rows[:, free]
        rounding = len(free) * EPSILON * block.diagonal()  # what K may lack of being definite
        block.flat[:: len(free) + 1] += np.maximum(1 / sigma, rounding)
        targets = np.ones((len(free), 2), order="F")
        targets[:, 0] = (a[free] - w[free]) / sigma - rows @ dw
        _, solutions, failed = lazy.linalg.lapack.dposv(block.T, targets, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("The Gram matrix is not positive semi-definite.")
        p, q = solutions.T
        db = (w.sum() + dw.sum() + p.sum()) / q.sum() if self.bias else 0.0
        dw[free] = p - db * q
        return dw, db


def dense_if_small(X: Samples) -> Samples:
    """X, made dense if factorising it is affordable."""
    n, d = X.shape
    is_small = n * d * min(n, d) <= SMALL_WORK and 8 * n * d <= SMALL_BYTES
    return X.toarray() if is_sparse(X) and is_small else X


def space_of(X: Samples, *, bias: bool) -> FeatureSpace:
    """The space that suits the size and the storage of X."""
    X = dense_if_small(X)
    if is_sparse(X) or min(X.shape) > LARGEST_FACTORISED:
        return FeatureSpace(X, bias=bias)
    return DenseSpace(X, bias=bias)
