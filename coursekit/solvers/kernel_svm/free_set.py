"""Solve an SVM's dual exactly, when it is nearly known which duals are free.

A dual is *free* if it lies strictly between its limits. At the optimum every free sample is on its
margin, which means that its gradient gᵢ equals the bias b. If the free set F were known, the change
d of its duals would therefore follow from one linear system:

    K[F, F] d + b = g[F],      Σ dᵢ = 0.

If that takes a dual past a limit, or leaves a sample at a limit wanting to move inwards, F was
wrong. `descend` mends it one sample at a time, which is safe; `pivot` mends all at once, which is
far quicker for a large F but may go round in circles.
"""

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Vector

RIDGE = 1e-12  # keeps the system solvable when free samples repeat, or outnumber the features
SETTLED = 1e-10  # a slope this small is rounding error, and no reason to leave a limit
PIVOTS = 12  # from a good guess, three or four do


def descend(
    K: Matrix, a: Vector, g: Vector, low: Vector, high: Vector, *, limit: int
) -> tuple[Vector, int, bool]:
    """The active-set method: feasible duals no worse than a, its steps, and whether they are best.

    Each step goes towards the solution for F, and stops early if a dual meets its limit: that
    sample leaves F. After a whole step, the sample that most wants to move joins F.
    """
    a, g = a.copy(), g.copy()
    inwards = (a <= low) - 1.0 * (a >= high)  # the way that a dual may go; 0 if it is free
    for steps in range(1, limit + 1):
        F = (inwards == 0).nonzero()[0]
        if len(F) == 0:  # the sum must stay 0, so two have to leave their limits together
            i, j = (
                np.where(inwards > 0, g, -np.inf).argmax(),
                np.where(inwards < 0, g, np.inf).argmin(),
            )
            if g[i] - g[j] <= SETTLED:
                return a, steps, True
            inwards[[i, j]] = 0
            continue
        rows, before = K.take(F, axis=0), a[F]
        d, b = _level(rows.take(F, axis=1), g[F], 0.0)
        if d is None:
            return a, steps, False
        ahead = np.where(d > 0, high[F], low[F])
        overshoot = abs(d) / (abs(ahead - before) + 1e-300)
        k = overshoot.argmax()
        if blocked := len(F) > 1 and overshoot[k] > 1:
            d /= overshoot[k]
        a[F] = before + d
        g -= d.dot(rows)
        if blocked:
            a[F[k]], inwards[F[k]] = ahead[k], -np.sign(d[k])
            continue
        slope = inwards * (g - b)
        if not slope[k := slope.argmax()] > SETTLED:
            return a, steps, True
        inwards[k] = 0
    return a, limit, False


def pivot(K: Matrix, a: Vector, g: Vector, low: Vector, high: Vector) -> tuple[Vector, int, bool]:
    """Like `descend`. If the mistakes stop getting fewer, it gives up and returns a unchanged."""
    new, free, mistakes = a.copy(), (low < a) & (a < high), np.inf
    for steps in range(1, PIVOTS + 1):
        F = np.flatnonzero(free)
        if len(F) == 0:
            break
        block = K.copy() if free.all() else K.take(F, axis=0).take(F, axis=1)
        d, b = _level(block, (g - K @ (new - a) if steps > 1 else g)[F], (a - new).sum())
        if d is None:
            break
        new[F] += d
        slope = g - K @ (new - a) - b
        wrong = np.where(
            free, (new < low) | (new > high), np.where(new <= low, slope, -slope) > SETTLED
        )
        if not wrong.any():
            return new, steps, True
        if wrong.sum() > mistakes:
            break
        new, free, mistakes = new.clip(low, high), free ^ wrong, wrong.sum()
    return a, steps, False


def _level(block: Matrix, g: Vector, total: float) -> tuple[Vector | None, float]:
    """Solve block @ d + b = g with Σ dᵢ = total, overwriting `block`. d is None if that fails."""
    diagonal = block.ravel()[:: len(g) + 1]
    diagonal *= 1 + RIDGE
    level, sides = g.item(0), np.empty((2, len(g)))
    sides[0], sides[1] = g - level, 1  # near the optimum g is level, and only the rest matters
    _, solutions, failed = lazy.linalg.lapack.dposv(block.T, sides.T, lower=True, overwrite_a=True)
    if failed:
        return None, 0.0
    sums = sides[1].dot(solutions)
    b = (sums[0] - total) / sums[1]
    d = solutions[:, 0] - b * solutions[:, 1]
    # A singular block makes both solutions huge, and their difference then misses the sum.
    d -= (sides[1].dot(d) - total) / sums[1] * solutions[:, 1]
    return d, level + b
