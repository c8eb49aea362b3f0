"""Solve a kernel SVM of any size in bounded memory: first guess, and then make sure.

Only the free duals, and those that want to leave a limit, need to move. So each round takes a
*working set* W of such samples, holds the rest still, and solves that small problem. One pass over
the moved samples' kernel values then brings the gradient up to date.

The guess does this with SMO on rough kernel values. SMO soon finds which samples end at a limit,
but is slow to settle the others. `finish` starts from any guess, and works from exact gradients.
Only its result is certified, so a poor guess costs nothing but time.
"""

from typing import NamedTuple

import numpy as np

from coursekit.core.arrays import Indices, Matrix, Vector
from coursekit.core.certificate import SVMFit
from coursekit.solvers.kernel_svm.dual import Problem, certify, gradient
from coursekit.solvers.kernel_svm.free_set import descend, pivot
from coursekit.solvers.kernel_svm.quick_smo import quick_smo
from coursekit.solvers.linear_svm.duality import clipped
from coursekit.solvers.linear_svm.multipliers import soft_margin_newton
from coursekit.solvers.linear_svm.spaces import GramSpace
from coursekit.textbook.kernel_svm import kkt_violation, rounding, snapped
from coursekit.textbook.soft_margin import balance, best_bias

WHOLE = 600  # up to so many samples, choosing a working set costs more than it saves
VIOLATORS = 128  # the fewest samples that SMO's working set takes from each end of the gradient
NEAR = 16  # the same for `descend`, which expects few surprises
LARGEST = 4000  # samples in a working set; their Gram matrix takes 128 MB
MANY_FREE = 120  # above this, it is too slow to mend the free set one sample at a time
CLOSE_GUESS = 0.02  # the KKT violation at which SMO hands over: few samples are then misplaced
ROUND_GAIN = 0.1  # a working set is worth solving until its violation has shrunk by this factor
CRAWLING = 10  # steps a sample in one round; SMO that needs more should hand over
SMO_PRICE = 300  # measured: SMO finishes sooner if its guess took under (free duals)² / this steps
DESCENT_STEPS = NEWTON_STEPS = 200  # in one round; a tenth of that is usual
STRAY = 1e-9  # of the largest dual; the ridge in `free_set` leaves such traces where 0 is exact
NEGLIGIBLE = 1e-12  # a relative error that no certificate could notice


class Guess(NamedTuple):
    """Feasible duals, roughly their gradient, and the steps taken so far."""

    a: Vector
    g: Vector
    steps: int


def solve(problem: Problem) -> SVMFit:
    """The quick way to the optimum."""
    return finish(problem, (_guess_whole if len(problem.y) <= WHOLE else _guess_in_rounds)(problem))


@np.errstate(all="ignore")  # an overflow shows in the certificate
def _guess_whole(problem: Problem) -> Guess:
    K, n = problem.gram.whole(rough=True), len(problem.y)
    start, limit = (np.zeros(n), problem.y), min(n, problem.max_iter)
    return Guess(*quick_smo(K, *start, *problem.box, violation=CLOSE_GUESS, limit=limit))


@np.errstate(all="ignore")
def _guess_in_rounds(problem: Problem) -> Guess:
    gram, n, (low, high) = problem.gram, len(problem.y), problem.box
    a, g = np.zeros(n), problem.y.copy()
    steps, limit = 0, min(CRAWLING * n, problem.max_iter)
    while steps < limit and (violation := kkt_violation(a, g, low, high)) > CLOSE_GUESS:
        W = working_set(a, g, low, high, max(VIOLATORS, n // 32), steps)
        allowed = min(CRAWLING * len(W), limit - steps)
        new, g_W, taken = quick_smo(
            gram.among(W).whole(rough=True),
            *(a[W], g[W], low[W], high[W]),
            violation=max(ROUND_GAIN * violation, CLOSE_GUESS / 2),
            limit=allowed,
        )
        moved, others = np.flatnonzero(new != a[W]), np.delete(np.arange(n), W)
        g[others] -= gram.times(W[moved], (new - a[W])[moved], rows=others, rough=True)
        a[W], g[W], steps = new, g_W, steps + taken
        if taken in (0, allowed):
            break
    return Guess(a, g, steps)


def _count_free(a: Vector, low: Vector, high: Vector) -> int:
    return int(np.count_nonzero((low < a) & (a < high)))


@np.errstate(all="ignore")
def finish(problem: Problem, guess: Guess) -> SVMFit:
    """The certified optimum from a guess. A dual that only rounding keeps from 0 is set to 0."""
    fit = _certified(problem, guess)
    stray = (size := abs(fit.a)) < STRAY * size.max()
    if not (fit.certificate.converged and fit.a[stray].any()):
        return fit
    a = _balanced(np.where(stray, 0.0, fit.a), problem.C)
    tidy = certify(problem, a, gradient(problem, a), fit.steps)
    return tidy if tidy.certificate.converged else fit


def _certified(problem: Problem, guess: Guess) -> SVMFit:
    """Improve a guess until it is certified, or until rounding or `max_iter` stops that."""
    a, steps = _polish(problem, guess)
    g = gradient(problem, a)
    while not (solution := certify(problem, a, g, steps)).certificate.converged:
        if steps >= problem.max_iter:
            break
        new, taken = _improve(problem, a, g, problem.max_iter - steps)
        new, steps = _balanced(new, problem.C), steps + taken
        moved = np.flatnonzero(new != a)
        change = (new - a)[moved]
        fall = problem.gram.times(moved, change)
        gain = change @ (g - fall / 2)[moved]
        if not gain > rounding(problem.gram.sizes, new) * abs(change).sum():
            # The dual's gain is the square of a step, so it vanishes while the gap still falls.
            if (last := certify(problem, new, gradient(problem, new), steps)).certificate.converged:
                return last
            break
        a, g = new, g - fall
    # Updates pile up rounding errors in g. If these could matter, compute it anew.
    sound = solution.certificate.converged and rounding(problem.gram.sizes, a) < NEGLIGIBLE
    return solution if sound else certify(problem, a, gradient(problem, a), steps)


def _polish(problem: Problem, guess: Guess) -> tuple[Vector, int]:
    """One accurate round on the working set that the rough gradient suggests; often the last.

    It needs the exact gradient on W alone, which saves a pass over all the samples.
    """
    a, g, steps = guess
    if not _can_factorise(problem, a) or steps >= problem.max_iter:
        return _balanced(a, problem.C), steps
    W = working_set(a, g, *problem.box, NEAR, steps)
    held = a.copy()
    held[W] = 0
    among, outside, limit = problem.gram.among(W), held.nonzero()[0], problem.max_iter - steps
    g_W = problem.y[W] - problem.gram.times(outside, a[outside], rows=W)
    # The guess has shown how quickly SMO converges here; a factorisation takes (free duals)³.
    if len(W) > WHOLE and SMO_PRICE * steps < _count_free(a, *problem.box) ** 2:
        new, taken = _settle(problem, W, a, g_W - among.whole_times(a[W]), min(limit, 3 * steps))
    else:
        K = among.whole()
        new, taken, _ = _solve_exactly(problem, W, K, a, g_W - K @ a[W], limit)
    return _balanced(new, problem.C), steps + taken


def _settle(problem: Problem, W: Indices, a: Vector, g_W: Vector, limit: int) -> tuple[Vector, int]:
    """SMO from an exact gradient, until the duality gap is within tolerance; and its steps.

    The duals move so little that rough kernel values will do. A violation v adds at most v C / 2 to
    the gap for each free dual, and the objective is at least Σ |aᵢ| / 2.
    """
    new, (low, high) = a.copy(), (limits[W] for limits in problem.box)
    free = (low < a[W]) & (a[W] < high)
    new[W], _, steps = quick_smo(
        problem.gram.among(W).whole(rough=True),
        *(a[W], g_W - np.median(g_W[free]), low, high),  # near 0, float32 has digits to spare
        violation=problem.tol * abs(a).sum() / problem.C[W][free].sum(),
        limit=limit,
    )
    return new, steps


def _can_factorise(problem: Problem, a: Vector) -> bool:
    """Whether the free samples' Gram matrix has a Cholesky factor, and fits a working set."""
    most = LARGEST - LARGEST // 8
    return problem.convex and (len(a) <= most or _count_free(a, *problem.box) <= most)


def _solve_exactly(
    problem: Problem, W: Indices, K: Matrix, a: Vector, g_W: Vector, limit: int
) -> tuple[Vector, int, bool]:
    """Duals no worse than a, the steps taken, and whether those in W are now optimal."""
    new, (low, high) = a.copy(), (limits[W] for limits in problem.box)
    if _count_free(a[W], low, high) <= MANY_FREE:
        found, steps, solved = descend(K, a[W], g_W, low, high, limit=min(limit, DESCENT_STEPS))
    else:
        found, steps, solved = pivot(K, a[W], g_W, low, high)
    new[W] = clipped(found, low, high)
    return new, steps, solved


def _balanced(a: Vector, C: Vector) -> Vector:
    """Restore Σ aᵢ = 0, if a nearly singular system has spoiled it, and tidy the limits."""
    return snapped(balance(a, C) if abs(a.sum()) > NEGLIGIBLE * abs(a).sum() else a, C)


def working_set(a: Vector, g: Vector, low: Vector, high: Vector, extra: int, seed: int) -> Indices:
    """The free samples, and at least `extra` each of those most keen to rise and to fall."""
    at_low, at_high = a <= low, a >= high
    chosen = ~(at_low | at_high)
    free = chosen.nonzero()[0]
    room = max(LARGEST - len(free), LARGEST // 8)
    extra = min(extra + len(free) // 8, room // 2, LARGEST // 4, len(a) - 1)
    if (too_many := len(free) + 2 * extra - LARGEST) > 0:
        calmer = free[np.argsort(g[free])][extra // 2 : -extra // 2]
        chosen[np.random.default_rng(seed).permutation(calmer)[:too_many]] = False
    chosen[np.where(at_low, -g, np.inf).argpartition(extra)[:extra]] = True
    chosen[np.where(at_high, g, np.inf).argpartition(extra)[:extra]] = True
    return chosen.nonzero()[0]


def _improve(problem: Problem, a: Vector, g: Vector, limit: int) -> tuple[Vector, int]:
    """Better duals, by the quickest method that suits the number of free ones; and its steps."""
    gram, (low, high) = problem.gram, problem.box
    n_free, new = _count_free(a, low, high), a.copy()
    if _can_factorise(problem, a):
        W = working_set(a, g, low, high, NEAR, limit)
        new, steps, solved = _solve_exactly(problem, W, gram.among(W).whole(), a, g[W], limit)
        if solved or steps >= limit:
            return new, steps

    W = working_set(a, g, low, high, WHOLE // 2, limit)
    if problem.convex and n_free <= LARGEST // 2:
        return _newton(problem, W, new, best_bias(g, problem.y, problem.C), limit)
    # Without a Cholesky factor, or the memory for one, SMO has to go all the way.
    violation = ROUND_GAIN**2 * kkt_violation(a, g, low, high)
    part, limit = (a[W], g[W], low[W], high[W]), min(limit, CRAWLING * len(W))
    new[W], _, steps = quick_smo(gram.among(W).whole(), *part, violation=violation, limit=limit)
    return new, steps


def _newton(problem: Problem, W: Indices, a: Vector, b: float, limit: int) -> tuple[Vector, int]:
    """Newton's method on the working set. It needs no good guess, and a large C hardly slows it.

    The support vectors outside W still pull on the boundary. Those of a class act as one sample,
    their weighted mean in feature space, so the small problem is again an ordinary SVM.
    """
    gram, held = problem.gram, a.copy()
    held[W] = 0
    means = np.array([np.maximum(held, 0), np.minimum(held, 0)]).T
    totals = means.sum(axis=0)
    means, totals = means[:, totals != 0] / totals[totals != 0], totals[totals != 0]
    to_means = gram.times(np.flatnonzero(held), means[held != 0])
    K = np.block([[gram.block(W, W), to_means[W]], [to_means[W].T, means.T @ to_means]])
    found = soft_margin_newton(
        GramSpace(K),
        np.append(problem.y[W], np.sign(totals)),
        np.append(problem.C[W], abs(totals)),
        tol=problem.tol / 10,
        max_iter=min(limit, NEWTON_STEPS),
        start=(np.append(a[W], totals), b),
    )
    new = held * ((means > 0) @ (found.a[len(W) :] / totals))
    new[W] = found.a[: len(W)]
    return new, max(found.steps, 1)
