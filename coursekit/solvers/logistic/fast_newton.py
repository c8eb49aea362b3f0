"""Newton's method for logistic and softmax regression, made fast.

It differs from `newton_steps` in two ways. It solves H step = −∇E only as well as is worthwhile,
and it chooses the step's length on the scores alone, with no further product with X.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from coursekit.core import lazy
from coursekit.core.lazy import is_sparse
from coursekit.solvers.conjugate_gradient import conjugate_gradient
from coursekit.solvers.logistic.objective import Likelihood, Point
from coursekit.textbook.descent import RIDGE, invertible

SMALL = 60  # up to so many parameters, the exact Hessian costs less than iterating
LARGE = 1500  # above so many, a matrix takes too long to build and to factorise
AFFORDABLE = 1e9  # multiplications for one exact Hessian: about a tenth of a second
ROWS_PER_COLUMN = 50  # so many samples estimate a Hessian to within about a quarter
LONGEST_STRIDE = 10  # a Hessian from every tenth row costs less than the steps that it saves
ROWS_PER_PARAMETER = 20  # the same for softmax, where a sample informs all classes at once
WILD = 5  # so many first steps may be far too long, even with the exact Hessian
PATIENCE = 16  # shortcuts that have not finished the job in so many steps are misleading us
ROUGH, FINE = 0.1, 1e-3  # tolerances of conjugate gradients, before and after that
ROUGHER = 0.2  # the same on a part of the samples, whose Hessian is itself only an estimate
CERTAIN = 0.1  # of the mean curvature; the samples below it together hold less than this share
NO_GAIN = 1e-29  # of the objective: such a step changes only the last digits of the scores


def fast_newton_steps(problem: Likelihood) -> Iterator[Point]:
    """Yield θ = 0 and then each iterate, until rounding or overflow leaves no way down."""
    theta = np.zeros(problem.shape)
    point = Point(problem, theta, scores=np.zeros((*theta.shape[:-1], len(problem.y))))
    trust_shortcuts = problem.penalty > 0  # with no penalty the Hessian may be nearly singular
    for count in itertools.count(1):
        yield point
        step = rough_newton_step(point, count) if trust_shortcuts else newton_step(point)
        if not -np.inf < np.vdot(point.gradient, step) < -NO_GAIN * point.value:
            return
        point, length = line_search(point, step)
        trust_shortcuts &= (length >= 0.5 or count <= WILD) and count < PATIENCE


def newton_step(point: Point) -> np.ndarray:
    """−H⁻¹ ∇E: by factorising H if that is affordable, and by conjugate gradients if not."""
    X, size = point.problem.X, point.theta.size
    affordable = not is_sparse(X) and X.shape[0] * size**2 <= AFFORDABLE and size <= LARGE
    if size <= SMALL or affordable:
        return _solve(point, point.hessian())
    return _iterate(point, FINE, point)


def rough_newton_step(point: Point, count: int) -> np.ndarray:
    """A cheaper step in nearly the same direction."""
    X, size = point.problem.X, point.theta.size
    if size <= SMALL or (point.theta.ndim == 1 and size <= LARGE and not is_sparse(X)):
        stride = min(max(1, X.shape[0] // (ROWS_PER_COLUMN * size)), LONGEST_STRIDE)
        rough = point if size <= SMALL else point.rough()
        return _solve(point, rough.hessian(slice(count % stride, None, stride)))
    part = _doubtful_part(point)
    stride = min(len(part.problem.y) // (ROWS_PER_PARAMETER * size), LONGEST_STRIDE)
    if stride > 1 and not is_sparse(X):
        part = _part(part, np.arange(count % stride, len(part.problem.y), stride), stride)
    return _iterate(point, ROUGH if len(part.problem.y) == X.shape[0] else ROUGHER, part)


def _part(point: Point, rows: np.ndarray, weight: int = 1) -> Point:
    """The point with only these samples, each counted `weight` times."""
    X, y, cost = point.problem.X, point.problem.y, point.problem.cost
    problem = replace(point.problem, X=X.take(rows, axis=0), y=y[rows], cost=weight * cost[rows])
    return Point(problem, point.theta, point.scores.take(rows, axis=-1))


def _doubtful_part(point: Point) -> Point:
    """The point without the samples whose class is all but certain, which add little to H."""
    point = point.rough()
    problem, curvature = point.problem, point.loss.curvature
    rows = np.flatnonzero(curvature >= CERTAIN * curvature.mean())
    if is_sparse(problem.X) or not 0 < len(rows) < 0.7 * len(curvature):
        return point
    return _part(point, rows)


def _solve(point: Point, H: np.ndarray) -> np.ndarray:
    H = invertible(H)
    unit = np.sqrt(H.diagonal())  # in these units, columns on any scale keep all their digits
    step = np.linalg.solve(H / np.outer(unit, unit), -point.gradient.ravel() / unit) / unit
    return without_common_row(step.reshape(point.theta.shape))


def _iterate(point: Point, tol: float, part: Point) -> np.ndarray:
    """Conjugate gradients, with the gradient of `point` and the Hessian of `part`."""
    X = point.problem.X
    prepare = _diagonal_inverse if is_sparse(X) or X.shape[1] > LARGE else _shared_inverse
    downhill = without_common_row(-point.gradient)
    step = conjugate_gradient(part.hessian_times, downhill, precondition=prepare(part), tol=tol)
    return without_common_row(step)


def without_common_row(theta: np.ndarray) -> np.ndarray:
    """Make softmax's rows sum to 0. That keeps all probabilities, and cannot raise the penalty."""
    return theta - theta.mean(axis=0) if theta.ndim == 2 else theta


def _shared_inverse(point: Point) -> Callable[[np.ndarray], np.ndarray]:
    """Pretend that the classes do not interact, and that all have the same block of H."""
    problem, (n, d) = point.problem, point.problem.X.shape
    stride = max(1, n // (ROWS_PER_COLUMN * d)) if problem.X.dtype == np.float32 else 1
    block = stride * problem.gram(point.loss.curvature, slice(None, None, stride))
    try:
        factor = np.linalg.cholesky(invertible(block + np.diag(problem.penalties))).T, False
    except np.linalg.LinAlgError:
        return _diagonal_inverse(point)
    return lambda residual: lazy.linalg.cho_solve(factor, residual.T, check_finite=False).T


def _diagonal_inverse(point: Point) -> Callable[[np.ndarray], np.ndarray]:
    """Pretend that the columns, once centred, are uncorrelated."""
    problem, h = point.problem, point.loss.curvature
    total = h.sum() or 1.0
    mean = problem.constant * (problem.Xt @ h) / total
    squares = problem.squares @ h
    diagonal = problem.penalty + np.maximum(squares - total * mean**2, RIDGE * squares)
    diagonal[diagonal == 0] = 1.0

    def inverse(residual: np.ndarray) -> np.ndarray:
        w = (residual[..., :-1] - residual[..., -1:] * mean) / diagonal
        return np.concatenate([w, residual[..., -1:] / total - (w @ mean)[..., None]], axis=-1)

    return inverse


def line_search(start: Point, step: np.ndarray) -> tuple[Point, float]:
    """The point θ + t · step, and its t, where the slope has fallen to a tenth of that at θ."""
    problem, change = start.problem, start.problem.scores(step)
    first_slope = np.vdot(start.gradient, step)
    low, low_slope, high, high_slope = 0.0, first_slope, np.inf, np.inf
    best, t = start, 1.0
    for _ in range(60):  # enough halvings to use up a float's digits
        point = Point(problem, start.theta + t * step, start.scores + t * change)
        slope = np.vdot(problem.penalties * point.theta, step) + np.vdot(point.loss.slope, change)
        # Past the minimum a gentle slope may follow a steep rise, so look at the value too.
        if abs(slope) <= -0.1 * first_slope and point.value <= start.value * (1 + 1e-12):
            return point, t
        if slope < 0:
            best, low, low_slope = point, t, slope
        else:
            high, high_slope = t, slope
        # Where a straight line through the two slopes is 0, but not too near either end.
        share = min(0.9, max(0.1, low_slope / (low_slope - high_slope)))
        t = 2 * t if high == np.inf else low + share * (high - low)
    return best, low
