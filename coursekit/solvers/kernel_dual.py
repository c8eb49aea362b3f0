"""The dual problem of a kernel SVM, and the proof that it has been solved."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from coursekit.arrays import Signs, Vector
from coursekit.certificate import Certificate
from coursekit.solvers.gram import ALL, SHORTEST_TILE, Gram, StoredGram
from coursekit.solvers.smo import kkt_violation, smo_steps
from coursekit.solvers.svm_duality import best_bias, dual_box, snapped, soft_margin_certificate

EPSILON = np.finfo(float).eps
SCORE_ROUNDING = 1e-4  # the margin is at 1; scores any less certain than this prove nothing
STEPS_A_CHECK = 16  # a certificate costs as much as several steps of SMO


@dataclass(frozen=True)
class Problem:
    """Maximise ⟨y, a⟩ − ½ aᵀKa, with Σ aᵢ = 0 and 0 ≤ yᵢaᵢ ≤ Cᵢ.

    `convex` says that K is positive semi-definite. If it is not, there is no duality gap, and `tol`
    bounds the KKT violation instead. `max_iter` limits the steps of all methods together.
    """

    gram: Gram
    y: Signs
    C: Vector
    convex: bool
    tol: float
    max_iter: int

    @cached_property
    def box(self) -> tuple[Vector, Vector]:
        """The lower and the upper limit of each aᵢ."""
        return dual_box(self.y, self.C)


class Solution(NamedTuple):
    """The model f(x) = Σ aᵢ k(xᵢ, x) + b, its gradient y − Ka, its certificate and its steps."""

    a: Vector
    g: Vector
    b: float
    certificate: Certificate
    steps: int


@np.errstate(all="ignore")  # an overflow shows in the certificate
def solve_plainly(problem: Problem) -> Solution:
    """The textbook way: `smo_steps` on the whole Gram matrix, until the certificate holds."""
    K = problem.gram.block(ALL, ALL)
    a: Vector = np.zeros(len(K))
    steps = 0
    for step in islice(smo_steps(K, problem.y, problem.C), problem.max_iter):
        a, steps = step.a, steps + 1
        if steps % STEPS_A_CHECK == 0 and certify(problem, a, step.g, steps).certificate.converged:
            break
    return certify_afresh(problem, snapped(a, problem.C), steps)


def gradient(problem: Problem, a: Vector) -> Vector:
    """g = y − Ka."""
    gram, support, others = problem.gram, a.nonzero()[0], (a == 0).nonzero()[0]
    if len(support) <= SHORTEST_TILE or isinstance(gram, StoredGram):
        return problem.y - gram.times(support, a[support])
    g = problem.y.copy()
    g[support] -= gram.among(support).whole_times(a[support])  # at half price, by symmetry
    g[others] -= gram.times(support, a[support], rows=others)
    return g


def rounding(problem: Problem, a: Vector) -> float:
    """The size of the rounding error in a score Σ aᵢ k(xᵢ, x)."""
    return EPSILON * float(problem.gram.sizes.max() * np.sqrt(a @ a))


def certify(problem: Problem, a: Vector, g: Vector, steps: int) -> Solution:
    """The best bias for the duals a with the gradient g, and that model's certificate."""
    y, C = problem.y, problem.C
    b, violation = best_bias(g, y, C), kkt_violation(a, g, *problem.box)
    if not problem.convex:
        converged = bool(np.isfinite(g).all() and violation <= problem.tol)
        return Solution(a, g, b, Certificate(converged=converged, kkt_violation=violation), steps)
    norm2 = float(a @ (y - g))
    gap = soft_margin_certificate(y, y - g + b, C, a, norm2, norm2, squared=False, tol=problem.tol)
    return Solution(a, g, b, replace(gap, kkt_violation=violation), steps)


def certify_afresh(problem: Problem, a: Vector, steps: int) -> Solution:
    """Like `certify`, but trusting neither a gradient from the solver nor scores with no digits."""
    solution = certify(problem, a, gradient(problem, a), steps)
    if rounding(problem, a) <= SCORE_ROUNDING:
        return solution
    return solution._replace(certificate=replace(solution.certificate, converged=False))
