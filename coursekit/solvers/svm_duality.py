"""How far an SVM is from optimal: its objective, and a lower bound from the dual problem.

The duals are kept signed, aᵢ = yᵢαᵢ. They are *feasible* if 0 ≤ αᵢ (for the hinge also αᵢ ≤ Cᵢ)
and, with a bias, Σ aᵢ = 0. Any feasible duals give a value that no model can get below:

    Σ αᵢ − ½‖Σ aᵢ xᵢ‖²,      less Σ αᵢ² / 4Cᵢ for the squared hinge.
"""

from typing import NamedTuple

import numpy as np

from coursekit.arrays import Signs, Vector
from coursekit.certificate import Certificate

TIE = 1e-12  # two sums of the Cᵢ this close, relative to their size, differ only by rounding
CRUMB = 1e-14  # some dozens of rounding errors, relative to the numbers that made them
STRETCH = 0.25  # times tol: lengthening (w, b) by this much costs at most half of the tolerance


class SVMSolution(NamedTuple):
    """A model (w, b), the feasible signed duals a that vouch for it, and the steps it took."""

    w: Vector
    b: float
    a: Vector
    steps: int


def dual_box(y: Signs, top: Vector | float) -> tuple[Vector, Vector]:
    """The limits of each aᵢ = yᵢαᵢ that 0 ≤ αᵢ ≤ top sets."""
    signed = y * top
    return np.minimum(signed, 0.0), np.maximum(signed, 0.0)


def clipped(a: Vector, low: Vector, high: Vector) -> Vector:
    """``a.clip(low, high)``, which on short vectors takes twice as long."""
    return np.minimum(np.maximum(a, low), high)


def snapped(a: Vector, C: Vector) -> Vector:
    """a with each dual on its limit, if only rounding keeps it off and makes it look free."""
    size = abs(a)
    near = CRUMB * size.max()
    return np.where(size < near, 0.0, np.where(C - size < CRUMB * C, np.copysign(C, a), a))


def balance(a: Vector, C: Vector | float) -> Vector:
    """Make Σ aᵢ = 0 by shrinking duals of the heavier class: if possible, only those below Cᵢ."""
    excess = a.sum()
    heavier = np.sign(excess) * a > 0
    inside = heavier & (abs(a) < C)
    for giving in (inside, heavier):
        if abs(total := a @ giving) >= abs(excess) > 0:
            return np.where(giving, a * (1 - excess / total), a)
    return a if excess == 0 else np.zeros_like(a)  # one class held all the weight


def best_bias(residual: Vector, y: Signs, C: Vector) -> float:
    """The b that minimises Σ Cᵢ hingeᵢ, given residualᵢ = yᵢ − ⟨w, xᵢ⟩.

    As b rises, the slope starts at −Σ Cᵢ over the positive class and gains Cᵢ at each residualᵢ.
    Where it is 0 over a whole interval, every b in that is optimal, and we take the middle.
    """
    order = residual.argsort()
    gained, needed = C[order].cumsum(), C @ (y > 0)
    first, last = gained[:-1].searchsorted([needed * (1 - TIE), needed * (1 + TIE)])
    return float(residual[order[first]] + residual[order[last]]) / 2


def soft_margin_certificate(
    y: Signs,
    scores: Vector,
    C: Vector,
    a: Vector,
    norm2_w: float,
    norm2_a: float,
    *,
    squared: bool,
    tol: float,
) -> Certificate:
    """Compare a model, known by its scores f(xᵢ) and ‖w‖², with feasible duals and ‖Σ aᵢ xᵢ‖²."""
    slack = np.maximum(0, 1 - y * scores)
    objective = norm2_w / 2 + C @ (slack**2 if squared else slack)
    lower_bound = y.dot(a) - norm2_a / 2 - (a @ (a / C) / 4 if squared else 0)
    return gap_certificate(objective, lower_bound, tol)


def stretched(
    y: Signs,
    scores: Vector,
    C: Vector,
    a: Vector,
    norm2_w: float,
    norm2_a: float,
    *,
    squared: bool,
    tol: float,
) -> tuple[float, Certificate]:
    """A factor k for (w, b), which is 1 or a hair more, and the certificate of (kw, kb).

    Rounding leaves some support vectors just inside the margin, and a huge C makes even that slack
    dear. A slightly longer (w, b) moves them out, and changes no prediction.
    """
    for k in (1.0, 1 + STRETCH * tol):
        certificate = soft_margin_certificate(
            y, k * scores, C, a, k**2 * norm2_w, norm2_a, squared=squared, tol=tol
        )
        if certificate.converged:
            break
    return k, certificate


def gap_certificate(objective: float, lower_bound: float, tol: float) -> Certificate:
    """Converged means that the two agree to a relative `tol`.

    A bound far *above* the objective is impossible, so it shows that rounding has taken over.
    """
    converged = 0 < objective < np.inf and abs(objective - lower_bound) <= tol * objective
    # Duals of 0 always give the bound 0, so nothing lower (or NaN) need be reported.
    lower_bound = min(lower_bound, objective) if converged else max(0.0, lower_bound)
    return Certificate(
        converged=bool(converged), objective=float(objective), lower_bound=float(lower_bound)
    )
