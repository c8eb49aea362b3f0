"""Sequential minimal optimisation (SMO): solve the dual of an SVM, one pair of samples at a time.

In the signed duals aᵢ = yᵢαᵢ, the dual problem is to maximise

    D(a) = ⟨y, a⟩ − ½ aᵀKa,      with Σ aᵢ = 0 and 0 ≤ yᵢaᵢ ≤ C.

Its gradient is g = y − Ka. Raising aᵢ by t and lowering aⱼ by t keeps the sum, and changes D by
t (gᵢ − gⱼ) − ½ t² (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ). The optimum is reached when no pair can gain.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import get_blas_funcs

from coursekit.arrays import Matrix, Signs, Vector

FLAT = 1e-12  # the least curvature: twin samples have none, and an invalid kernel may have less
ROUGH_FLAT = 1e-7  # the same in float32


class PairStep(NamedTuple):
    """The samples whose duals rose (i) and fell (j), and the duals and gradient after that."""

    i: int
    j: int
    a: Vector
    g: Vector


def smo_steps(K: Matrix, y: Signs, C: float | Vector) -> Iterator[PairStep]:
    """Move weight from sample j to sample i, for as long as some pair gains by it.

    K is the (n, n) Gram matrix, and y is (n,) in {-1, +1}. The gains may shrink
    for ever without reaching 0, so the caller decides when to stop.

    >>> [step.a.tolist() for step in smo_steps(np.eye(2), np.array([-1, 1]), C=10)]
    [[-1.0, 1.0]]
    """
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    a, g = np.zeros(len(y)), y.astype(float)
    while True:
        i = int(np.argmax(np.where(a < high, g, -np.inf)))  # the steepest that may rise
        slope = np.where(a > low, np.maximum(g[i] - g, 0), 0)  # with each that may fall
        curvature = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], FLAT)
        j = int(np.argmax(slope**2 / curvature))  # the parabola with the highest top
        if slope[j] == 0:
            return
        t = min(slope[j] / curvature[j], high[i] - a[i], a[j] - low[j])
        a = a.copy()
        a[i], a[j] = min(a[i] + t, high[i]), max(a[j] - t, low[j])  # rounding must not overshoot
        g = g - t * (K[i] - K[j])
        yield PairStep(i, j, a, g)


def kkt_violation(a: Vector, g: Vector, low: Vector, high: Vector) -> float:
    """The steepest slope gᵢ − gⱼ among the pairs that may move; 0 at the optimum."""
    rising, falling = np.where(a < high, g, -np.inf), np.where(a > low, g, np.inf)
    return max(float(rising.max() - falling.min()), 0.0)


def flat_for(K: Matrix) -> float:
    """The least curvature that the precision of K can resolve."""
    return ROUGH_FLAT if K.dtype == np.float32 else FLAT


def quick_smo(
    K: Matrix, a: Vector, g: Vector, low: Vector, high: Vector, *, violation: float, limit: int
) -> tuple[Vector, Vector, int]:
    """SMO from any start, until `kkt_violation` is below `violation`.

    Returns the new duals, their gradient, and the number of steps, at most `limit`. On vectors this
    short, NumPy takes longer to start an operation than to do it, so a step uses as few as it can.
    It tries the steepest pair first. If that step ends at a limit, curvature hardly matters, and
    the search of `smo_steps` for the best partner is left out.
    """
    axpy = get_blas_funcs("axpy", (K,))  # adds a multiple of one vector to another, in place
    n, half_diagonal = len(a), K.diagonal() / 2
    flat = np.full(n, flat_for(K), dtype=K.dtype)
    roots: dict[int, Vector] = {}  # the square root of half the curvature, for each i met so far
    # Two copies of g. An infinity takes a sample at its limit out of the running.
    rising = np.where(a < high, g, -np.inf).astype(K.dtype)
    falling = np.where(a > low, g, np.inf).astype(K.dtype)
    duals, lows, highs, diagonal = a.tolist(), low.tolist(), high.tolist(), K.diagonal().tolist()
    steps = 0
    while steps < limit:
        i, j = int(rising.argmax()), int(falling.argmin())
        g_i, g_j = rising.item(i), falling.item(j)
        if not g_i - g_j > violation:
            break
        room_i, room_j = highs[i] - duals[i], duals[j] - lows[j]
        t = room_i if room_i < room_j else room_j
        if t * (diagonal[i] + diagonal[j] - 2 * K.item(i, j)) > g_i - g_j:
            if (root := roots.get(i)) is None:
                root = roots[i] = half_diagonal - K[i]
                root += half_diagonal[i, ...]
                np.sqrt(np.maximum(root, flat, out=root), out=root)
            gains = rising[i, ...] - falling
            gains /= root
            j = int(gains.argmax())
            g_j, room_j = falling.item(j), duals[j] - lows[j]
            t = min((g_i - g_j) / (2 * root.item(j) ** 2), room_i, room_j)
        if not t > 0:
            break
        duals[i], duals[j], falling[i], rising[j] = duals[i] + t, duals[j] - t, g_i, g_j
        if t == room_i:
            duals[i], rising[i] = highs[i], -np.inf
        if t == room_j:
            duals[j], falling[j] = lows[j], np.inf
        change = K[j] - K[i]
        axpy(change, rising, n, t)
        axpy(change, falling, n, t)
        steps += 1
    return np.array(duals).clip(low, high), np.where(rising > -np.inf, rising, falling), steps
