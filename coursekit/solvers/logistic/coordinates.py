"""Changes of coordinates that keep a likelihood's optimum, and make it easier to find."""

from dataclasses import dataclass, replace

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Vector
from coursekit.core.lazy import is_sparse
from coursekit.core.validation import dense_if_full
from coursekit.solvers.logistic.objective import Likelihood

SAMPLE = 500  # so many rows show well enough where a column's values lie
TINY = 50_000  # with fewer entries than this, a sparse matrix is better handled as a dense one
DECOMPOSABLE = 1e10  # the most work, n d min(n, d), to spend on a decomposition: a few seconds
ROUNDING = 1e-14  # a direction in which the samples spread less than this, relatively, is noise


@dataclass(frozen=True)
class Coordinates:
    """The same problem on the samples (x − shift) · basis. A basis of None changes nothing."""

    problem: Likelihood
    shift: Vector
    basis: Matrix | None = None

    def restore(self, theta: np.ndarray) -> np.ndarray:
        """The θ that gives the original samples the scores that `theta` gives the new ones."""
        w = theta[..., :-1] if self.basis is None else theta[..., :-1] @ self.basis.T
        return np.concatenate([w, theta[..., -1:] - (w @ self.shift)[..., None]], axis=-1)


def centred(problem: Likelihood) -> Coordinates:
    """Move the columns that lie far from 0, where sums of products would lose their digits.

    The bias makes up for the move, so with no bias there can be none. A column that far from 0
    holds few zeros, so a sparse matrix stays sparse.
    """
    X, (n, d) = dense_if_full(problem.X), problem.X.shape
    if is_sparse(X) and n * d <= TINY:
        X = X.toarray()
    sample = X[:: max(1, n // SAMPLE)]
    mean = sample.sum(axis=0) / sample.shape[0]
    far = 1.1 * mean**2 > (sample**2).sum(axis=0) / sample.shape[0]  # about three deviations from 0
    shift = problem.constant * np.where(far, mean, 0.0)
    if shift.any() and is_sparse(X):
        X = X - lazy.sparse.csr_array(np.ones((n, 1))) @ lazy.sparse.csr_array(shift[None])
    elif shift.any():
        X = X - shift
    return Coordinates(replace(problem, X=X), shift)


def reduced(start: Coordinates) -> Coordinates:
    """Leave out the directions in which no sample lies, where that is worth a decomposition."""
    problem, (n, d) = start.problem, start.problem.X.shape
    if is_sparse(problem.X) or n * d * min(n, d) > DECOMPOSABLE:
        return start
    if not problem.penalty:
        return _whitened(start)
    if d <= n:
        return start
    # The best w is a combination of the n samples. An orthonormal basis of them keeps ‖w‖.
    Q, R = np.linalg.qr(problem.Xt)
    return Coordinates(replace(problem, X=R.T), start.shift, Q)


def _whitened(start: Coordinates) -> Coordinates:
    """With no penalty any basis will do, so take one in which the columns are orthonormal."""
    problem = start.problem
    mean = problem.constant * problem.X.mean(axis=0)
    size = np.abs(problem.X + start.shift).max(axis=0)  # a column's rounding is relative to this
    size[size == 0] = 1.0
    U, spread, Vt = np.linalg.svd((problem.X - mean) / size, full_matrices=False)
    real = spread > ROUNDING * np.sqrt(problem.X.size)
    basis = Vt[real].T / spread[real] / size[:, None]
    return Coordinates(replace(problem, X=U[:, real]), start.shift + mean, basis)
