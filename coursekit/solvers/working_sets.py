"""Solve a kernel SVM of any size in bounded memory: first guess, and then make sure.

Only the free duals, and those that want to leave a limit, need to move. So each round takes a
*working set* W of such samples, holds the rest still, and solves that small problem. One pass over
the moved samples' kernel values then brings the gradient up to date.

`guess` does this with SMO on rough kernel values. SMO soon finds out which samples end at a limit,
but is slow to settle the others. `finish` starts from any guess, and solves exactly, in float64.
Only its result is certified, so a poor guess costs nothing but time.
"""

import numpy as np

from coursekit.arrays import Indices, Vector
from coursekit.solvers.free_set import descend, pivot
from coursekit.solvers.gram import ALL
from coursekit.solvers.kernel_dual import (
    Problem,
    Solution,
    certify,
    certify_afresh,
    gradient,
    rounding,
)
from coursekit.solvers.smo import kkt_violation, quick_smo
from coursekit.solvers.spaces import GramSpace
from coursekit.solvers.svm_duality import balance, best_bias, dual_box
from coursekit.solvers.svm_newton import soft_margin_newton

WHOLE = 600  # up to so many samples, choosing a working set costs more than it saves
VIOLATORS = 128  # the fewest samples that SMO's working set takes from each end of the gradient
LARGEST = 4000  # samples in a working set; their Gram matrix takes 128 MB
FEW_FREE = 120  # up to so many, a linear system costs about as much as ten steps of SMO
FIRST_GUESS = 0.1  # the KKT violation at which `descend` can take over, if few samples are free
CLOSE_GUESS = 0.01  # with more, each wrong one costs a large factorisation, so SMO goes on
ROUND_GAIN = 0.1  # a working set is worth solving until its violation has shrunk by this factor
CRAWLING = 10  # steps a sample in one round; SMO that needs more should hand over
DESCENT_STEPS = NEWTON_STEPS = 200  # in one round; a tenth of that is usual
NEGLIGIBLE = 1e-12  # a relative error that no certificate could notice


def solve(problem: Problem) -> Solution:
    """The quick way to the optimum."""
    return finish(problem, *guess(problem))


@np.errstate(all="ignore")  # an overflow shows in the certificate
def guess(problem: Problem) -> tuple[Vector, int]:
    """Feasible duals that are nearly optimal, unless SMO starts to crawl; and its steps."""
    gram, y, n = problem.gram, problem.y, len(problem.y)
    low, high = dual_box(y, problem.C)
    a, g = np.zeros(n), y.copy()
    if n <= WHOLE:
        K, limit = gram.block(ALL, ALL, rough=True), min(n, problem.max_iter)
        return quick_smo(K, a, g, low, high, violation=FIRST_GUESS, limit=limit)
    steps, limit = 0, min(CRAWLING * n, problem.max_iter)
    while steps < limit:
        few_free = np.count_nonzero((low < a) & (a < high)) <= FEW_FREE
        enough, violation = FIRST_GUESS if few_free else CLOSE_GUESS, kkt_violation(a, g, low, high)
        if not violation > enough:
            break
        W = working_set(a, g, low, high, max(VIOLATORS, n // 32), steps)
        allowed = min(CRAWLING * len(W), limit - steps)
        new, taken = quick_smo(
            gram.block(W, W, rough=True),
            *(a[W], g[W], low[W], high[W]),
            violation=max(ROUND_GAIN * violation, enough / 2),
            limit=allowed,
        )
        moved = np.flatnonzero(new != a[W])
        g -= gram.times(W[moved], (new - a[W])[moved], rough=True)
        a[W], steps = new, steps + taken
        if taken in (0, allowed):
            break
    return a, steps


@np.errstate(all="ignore")
def finish(problem: Problem, a: Vector, steps: int) -> Solution:
    """Improve feasible duals until they are certified, or until rounding or `max_iter` stops it."""
    y, g = problem.y, gradient(problem, a)
    while steps < problem.max_iter:
        new, taken = _improve(problem, a, g, problem.max_iter - steps)
        if abs(new.sum()) > NEGLIGIBLE * (y @ new):  # a nearly singular system has spoiled the sum
            new = balance(new, problem.C)
        moved = np.flatnonzero(new != a)
        change = (new - a)[moved]
        fall = problem.gram.times(moved, change)
        gain, noise = change @ (g - fall / 2)[moved], rounding(problem, new)
        solution = certify(problem, new, g - fall, steps := steps + taken)
        if solution.certificate.converged:
            # Updates pile up rounding errors in g. If these could matter, compute it anew.
            return solution if noise < NEGLIGIBLE else certify_afresh(problem, new, steps)
        if not gain > noise * abs(change).sum():
            break
        a, g = new, g - fall
    return certify_afresh(problem, a, steps)


def working_set(a: Vector, g: Vector, low: Vector, high: Vector, extra: int, seed: int) -> Indices:
    """The free samples, and at least `extra` each of those most keen to rise and to fall."""
    at_low, at_high = a <= low, a >= high
    chosen = ~(at_low | at_high)
    free = np.flatnonzero(chosen)
    extra = min(extra + len(free) // 8, LARGEST // 4, len(a) - 1)
    if (too_many := len(free) + 2 * extra - LARGEST) > 0:
        calmer = free[np.argsort(g[free])][extra // 2 : -extra // 2]
        chosen[np.random.default_rng(seed).permutation(calmer)[:too_many]] = False
    chosen[np.where(at_low, -g, np.inf).argpartition(extra)[:extra]] = True
    chosen[np.where(at_high, g, np.inf).argpartition(extra)[:extra]] = True
    return np.flatnonzero(chosen)


def _improve(problem: Problem, a: Vector, g: Vector, limit: int) -> tuple[Vector, int]:
    """Better duals, by the quickest method that suits the number of free ones; and its steps."""
    gram, (low, high) = problem.gram, dual_box(problem.y, problem.C)
    n_free, new = np.count_nonzero((low < a) & (a < high)), a.copy()
    if problem.convex and n_free <= FEW_FREE:
        W = working_set(a, g, low, high, 16, limit)
        part = a[W], g[W], low[W], high[W]
        found, steps, solved = descend(gram.block(W, W), *part, limit=min(limit, DESCENT_STEPS))
        new[W] = found.clip(low[W], high[W])
        if solved or steps == limit:
            return new, steps
    elif problem.convex and (best := pivot(gram, a, g, low, high, largest=LARGEST)) is not None:
        return best, 1

    W = working_set(a, g, low, high, WHOLE // 2, limit)
    if problem.convex and n_free <= LARGEST // 2:
        return _newton(problem, W, new, best_bias(g, problem.y, problem.C), limit)
    # Without a Cholesky factor, or the memory for one, SMO has to go all the way.
    violation = ROUND_GAIN**2 * kkt_violation(a, g, low, high)
    part, limit = (a[W], g[W], low[W], high[W]), min(limit, CRAWLING * len(W))
    new[W], steps = quick_smo(gram.block(W, W), *part, violation=violation, limit=limit)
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
