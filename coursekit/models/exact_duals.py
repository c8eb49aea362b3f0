"""Make any solver's duals exact, so that αᵢ > 0 tells which samples are the support vectors.

A duality gap of 1e-6 allows errors near 1e-3 in the duals. A sample on the margin whose exact dual
is 0 may keep a small one, and no threshold tells that from a small dual that is needed. So we solve
the optimality conditions themselves. A dual is *free* if it is not held at a limit, and every free
sample lies on the margin: that is a linear system. The *active-set method* steps towards its
solution. A dual that meets a limit is held there, and one whose sample is on the wrong side of the
margin is set free.

It needs NumPy alone, because the playground fits in a browser.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from coursekit.core.arrays import Costs, Matrix, Samples, Signs, Vector
from coursekit.core.certificate import SVMFit, gap_certificate
from coursekit.core.lazy import is_sparse
from coursekit.textbook.kernel_svm import dual_box
from coursekit.textbook.soft_margin import balance, soft_margin_dual

ON_THE_MARGIN = 1e-9  # a functional margin this close to 1 differs from it by rounding alone
DOUBTFUL = 1e-5  # of the largest dual: one that is so near a limit is tried at the limit
INDEPENDENT = 1e-7  # of a Gram matrix's trace: with Cholesky pivots above this, digits suffice
DEPENDENT = 1e-13  # a direction this much thinner than the widest is rounding error
FAR = 1e4  # terms of a score this large round off digits that ON_THE_MARGIN needs
MOST_FREE = 200  # with more free samples and more features, this could cost as much as the fit
MOST_STEPS = 200  # one to three are usual; more, only if many samples lie on the margin


@np.errstate(all="ignore")  # an overflow shows in the certificate
def with_exact_duals(
    fit: SVMFit, X: Samples, y: Signs, C: Costs, *, squared: bool = False, bias: bool, tol: float
) -> SVMFit:
    """A linear SVM's fit with exact duals, if they certify it too. C is inf for the hard margin."""
    if not fit.certificate.converged:
        return fit
    if bias and not is_sparse(X) and abs(X[0]) @ abs(fit.w) > FAR:
        X = X - X[abs(fit.a).argmax()]
    if squared:  # here αᵢ = 2Cᵢξᵢ, and Newton's last step has solved for it
        stray = (y * fit.a < 2 * C * ON_THE_MARGIN) & (y * fit.a < DOUBTFUL * abs(fit.a).max())
        if not fit.a[stray].any():
            return fit
        a: Vector | None = np.where(stray, 0.0, fit.a)
    else:
        a = exact_duals(X, y - X @ (fit.a @ X), fit.a, *dual_box(y, C), bias=bias)
    if a is None:
        return fit
    a = balance(a, np.inf if squared else C) if bias else a
    bound = soft_margin_dual(np.sum((a @ X) ** 2), y * a, C, squared=squared)
    proof = gap_certificate(fit.certificate.objective or 0.0, bound, tol)
    certificate = replace(fit.certificate, lower_bound=proof.lower_bound)
    return fit._replace(a=a, certificate=certificate) if proof.converged else fit


def exact_duals(
    X: Samples, residual: Vector, a: Vector, low: Vector, high: Vector, *, bias: bool
) -> Vector | None:
    """The optimal signed duals in [low, high], or None if they would take too long to find.

    `a` is feasible, with w = Σ aᵢ xᵢ and residualᵢ = yᵢ − ⟨w, xᵢ⟩. If several sets of duals are
    optimal, one near `a` is returned.
    """
    a, free, tried = a.copy(), (low < a) & (a < high), np.zeros(len(a), bool)
    rows_left = MOST_FREE * MOST_STEPS + len(a)  # where w = 0, a whole class lies on the margin
    for _ in range(MOST_STEPS):
        F = free.nonzero()[0]
        rows_left -= len(F)
        if min(len(F), X.shape[1]) > MOST_FREE or rows_left < 0 or not np.isfinite(residual).all():
            return None
        if len(F):
            da, dw, reach = _direction(X[F], residual[F], bias)
            limit = np.where(da > 0, high[F], low[F])
            room = np.divide(limit - a[F], da, out=np.full(len(F), np.inf), where=da != 0)
            t = min(room[k := room.argmin()], reach)
            if not np.isfinite(t):
                return None
            a[F] += t * da
            residual = residual - X @ (t * dw)
            if t < reach:
                a[F[k]], free[F[k]] = limit[k], False
                continue
        rising = a < high
        # With no free sample to give b, the keenest to rise does. No other then wants to.
        anchor = F[0] if len(F) else np.where(rising, residual, -np.inf).argmax()
        slope = residual - residual[anchor] if bias else residual
        wrong = np.where(rising, slope, -slope) * ~free
        if wrong[k := wrong.argmax()] > ON_THE_MARGIN:
            free[k] = True
            continue
        # Rounding may be all that keeps a dual off its limit. If not, it is set free again above.
        nearest = np.where(a[F] - low[F] < high[F] - a[F], low[F], high[F])
        doubtful = (abs(nearest - a[F]) <= DOUBTFUL * abs(a).max()) & ~tried[F]
        if not doubtful.any():
            return a.clip(low, high)
        da = np.where(doubtful, nearest - a[F], 0)
        if bias and not doubtful.all():  # the duals must still sum to 0
            da[(abs(nearest - a[F]) * ~doubtful).argmax()] -= da.sum()
        a[F], residual = np.where(doubtful, nearest, a[F] + da), residual - X @ (da @ X[F])
        free[F[doubtful]], tried[F[doubtful]] = False, True
    return None


def _direction(rows: Samples, residual: Vector, bias: bool) -> tuple[Vector, Vector, float]:
    """Changes of the duals and of w that put these samples on the margin, and how far to go."""
    dw = np.zeros(rows.shape[1])
    used = np.unique(rows.indices) if is_sparse(rows) else slice(None)
    Z = rows[:, used].toarray() if is_sparse(rows) else rows
    if bias:  # differences from the first sample are free of b
        Z, residual = Z[1:] - Z[0], residual[1:] - residual[0]
    da, dw[used], reach = _by_gram_matrix(Z, residual) or _by_least_squares(Z, residual)
    return np.concatenate([[-da.sum()], da]) if bias else da, dw, reach


def _by_gram_matrix(Z: Matrix, residual: Vector) -> tuple[Vector, Vector, float] | None:
    """Solve ZZᵀ da = residual the quick way. None if the rows are dependent, or nearly so."""
    if 0 < len(Z) <= Z.shape[1]:
        K = Z @ Z.T
        with suppress(np.linalg.LinAlgError):
            if np.linalg.cholesky(K).diagonal().min() ** 2 > INDEPENDENT * K.trace():
                da = np.linalg.solve(K, residual)
                return da, da @ Z, 1.0
    return None


def _by_least_squares(Z: Matrix, residual: Vector) -> tuple[Vector, Vector, float]:
    """The same for any rows. It works on Z itself, which has twice the digits of ZZᵀ.

    If no hyperplane has all the samples on the margin, the dual objective rises without end along
    what is left of the residual. That leaves w alone, and goes on until a dual meets its limit.
    """
    dw, _, rank, _ = np.linalg.lstsq(Z, residual, DEPENDENT)
    if rank < len(Z) and abs(left := residual - Z @ dw).max() > ON_THE_MARGIN:
        return left - np.linalg.lstsq(Z.T, left @ Z, DEPENDENT)[0], 0 * dw, np.inf
    return np.linalg.lstsq(Z.T, dw, DEPENDENT)[0], dw, 1.0
