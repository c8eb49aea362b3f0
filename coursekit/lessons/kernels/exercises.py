"""Checks for sheet 10."""

from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from coursekit import kernels
from coursekit.checks.exercise import Exercise, floats
from coursekit.checks.instead import Instead
from coursekit.checks.values import numbers
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.lessons.kernels import inputs
from coursekit.models.kernel_svm import KernelSVM
from coursekit.textbook import kernel_svm

READY_MADE = [KernelSVM, kernels, kernel_svm]
NO_SIGNS = "The labels are missing. Each support vector counts with αᵢyᵢ, not with αᵢ alone."
OTHER_ROWS = "What do the other rows of the KKT table say about b then?"
ROUNDING = 1e-9  # the sheet tells the student to forgive this much


def _scores(K_new: Matrix, alpha: Vector, y: Signs, b: float) -> Vector:
    a = alpha * y
    sums = K_new @ a
    scores = sums + b
    return scores


def _rbf(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    differences = A[:, None] - B
    squares = (differences**2).sum(axis=2)
    exponents = -gamma * squares
    K = np.exp(exponents)
    return K


def _monomials(X: Matrix) -> tuple[Matrix, np.ndarray]:
    """The products of two entries of (1, x), and for each the positions of those two."""
    Z = np.column_stack([np.ones(len(X)), X])
    pairs = np.array(list(combinations_with_replacement(range(Z.shape[1]), 2)))
    return Z[:, pairs[:, 0]] * Z[:, pairs[:, 1]], pairs


def _quadratic_map(X: Matrix, gamma: float, r: float) -> Matrix:
    products, pairs = _monomials(X)
    weights = np.where(pairs == 0, r, gamma).prod(axis=1)
    copies = np.where(pairs[:, 0] == pairs[:, 1], 1, 2)
    Phi = products * np.sqrt(weights * copies)
    return Phi


def _verify_map(result: Any, X: Matrix, gamma: float, r: float) -> str | tuple[str, str] | None:
    Phi, (products, pairs) = numbers(result), _monomials(X)
    if Phi is None or Phi.ndim != 2 or len(Phi) != len(X):
        return f"a table with one row for each sample is needed, of shape ({len(X)}, features)"
    got, wanted = Phi @ Phi.T, (gamma * X @ X.T + r) ** 2
    if np.allclose(got, wanted, rtol=1e-6, atol=ROUNDING):
        lengths = np.outer(np.linalg.norm(products, axis=0), np.linalg.norm(Phi, axis=0))
        parallel = np.isclose(abs(products.T @ Phi), lengths) & (lengths > 0)
        if (parallel.any(axis=0) | ~Phi.any(axis=0)).all():
            return None
        return (
            "the inner products are right, but a column is no multiple of a monomial",
            "A feature map takes each sample alone. It cannot be found from the Gram matrix.",
        )
    i, j = np.unravel_index(np.argmax(~np.isclose(got, wanted, 1e-6, ROUNDING)), got.shape)
    clause = (
        f"rows {i} and {j} have the inner product {got[i, j]:.6g}, "
        f"but the kernel gives {wanted[i, j]:.6g}"
    )
    right, mixed = _quadratic_map(X, gamma, r), pairs[:, 0] != pairs[:, 1]
    factors = _quadratic_map(np.ones((1, X.shape[1])), gamma, r)
    slips = {
        "The monomials need factors. Multiply out the square to find them.": products,
        "A factor is met twice, once from each sample. What must it be, to give the term?": (
            right * factors
        ),
        "Terms with two different factors occur twice when a square is multiplied out.": (
            right / np.where(mixed, np.sqrt(2), 1)
        ),
        "The products of two different coordinates are missing.": right[
            :, ~mixed | (pairs[:, 0] == 0)
        ],
        "γ and r are each met twice, once from each sample. What must stand in their place?": (
            _quadratic_map(X, gamma**2, r**2)
        ),
        "The constant term is missing.": right[:, 1:],
        "That is the map for γ = 1. Which terms carry a γ, and which a γ²?": (
            _quadratic_map(X, 1, r)
        ),
    }
    named = (remark for remark, wrong in slips.items() if np.allclose(got, wrong @ wrong.T))
    return (clause, remark) if (remark := next(named, "")) else clause


def _dual(K: Matrix, alpha: Vector, y: Signs, C: float) -> float:
    within_limits = alpha.min() >= -ROUNDING and alpha.max() <= C + ROUNDING
    balance = alpha @ y
    balanced = abs(balance) <= ROUNDING
    a = alpha * y
    single_sum = alpha.sum()
    double_sum = a @ K @ a
    bound = single_sum - double_sum / 2 if within_limits and balanced else -np.inf
    return bound


def _bias_limits(g: Vector, alpha: Vector, y: Signs, C: float) -> tuple[Vector, Vector]:
    """For each sample, the least and the greatest b that the KKT conditions allow.

    With b = g[i], sample i lies on the margin.
    """
    outside, inside = alpha < C - ROUNDING, alpha > ROUNDING
    least = np.where(np.where(y > 0, outside, inside), g, -np.inf)
    return least, np.where(np.where(y > 0, inside, outside), g, np.inf)


def _bias(K: Matrix, alpha: Vector, y: Signs, C: float) -> float:
    sums = K @ (alpha * y)
    on_margin = y - sums
    least, greatest = _bias_limits(on_margin, alpha, y, C)
    allowed = [least.max(), greatest.min()]
    b = sum(allowed) / 2
    return b


def _mean_gradient(
    K: Matrix, alpha: Vector, y: Signs, C: float, among: str, near: float = ROUNDING
) -> float:
    support = alpha > near
    free = support & (alpha < C - near)
    fallback = free if free.any() else support
    chosen = {"all": alpha >= 0, "support": support, "free": free, "either": fallback}[among]
    return float((y - K @ (alpha * y))[chosen].mean()) if chosen.any() else np.nan


def _first_free(K: Matrix, alpha: Vector, y: Signs, C: float, near: float = ROUNDING) -> float:
    return (y - K @ (alpha * y))[(alpha > near) & (alpha < C - near)][0]


def _verify_bias(result: Any, K: Matrix, alpha: Vector, y: Signs, C: float) -> str | None:
    b = numbers(result)
    if b is None or b.ndim or not np.isfinite(b):
        return "one finite number is needed"
    least, greatest = _bias_limits(y - K @ (alpha * y), alpha, y, C)
    excess = np.maximum(least - b, b - greatest)
    if excess[i := int(excess.argmax())] <= 1e-6:
        return None
    functional_margin = y[i] * (K[i] @ (alpha * y) + b)
    return (
        f"sample {i} then has the functional margin {functional_margin:.6g}, "
        f"which the KKT conditions forbid for α = {alpha[i]:.6g}"
    )


def _best_pair(K: Matrix, alpha: Vector, y: Signs, C: float, i: int, j: int) -> Vector:
    a = alpha * y
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    g = y - K @ a
    slope = g[i] - g[j]
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    least = max(low[i] - a[i], a[j] - high[j])
    greatest = min(high[i] - a[i], a[j] - low[j])
    limits = [least, greatest]
    # With no curvature the gain is a line, and a step of C reaches a limit.
    peak = slope / curvature if curvature else np.sign(slope) * C
    t = np.clip(peak, *limits)
    moved = a.astype(float)
    moved[i], moved[j] = a[i] + t, a[j] - t
    new_alpha = moved * y
    return new_alpha


EXACT_LIMITS = Instead("-ROUNDING", "0", "C + ROUNDING", "C")
EXACT_SUM, WIDE_SUM = Instead("<= ROUNDING", "<= 0"), Instead("<= ROUNDING", "<= 1e-8")
TWO = [[2, 1], [1, 2]]
EXERCISES = [
    Exercise(
        "kernel_scores",
        reference=_scores,
        examples=[floats(K_new=[[3, 1]], alpha=[2, 2], y=[1, -1], b=1.0)],
        generate=inputs.new_samples,
        reals=["K_new", "b"],
        steps={
            "a": "signed dual variables",
            "sums": "weighted sum of each row",
            "scores": "with the bias",
        },
        mistakes={
            NO_SIGNS: Instead("alpha * y", "alpha"),
            "The dual variables are missing, so every sample votes equally.": (
                Instead("alpha * y", "y")
            ),
            "Those are the predicted labels. The scores themselves are needed.": (
                Instead("return scores", "return np.sign(scores)")
            ),
            "The bias is added once for every training sample. It belongs outside the sum.": (
                Instead("+ b", "+ len(y) * b")
            ),
        },
    ),
    Exercise(
        "rbf_gram",
        reference=_rbf,
        examples=[
            floats(A=[[0]], B=[[2]], gamma=0.5),
            floats(A=[[0, 0]], B=[[1, 2], [0, 0]], gamma=0.5),
            floats(A=[[1e8], [1e8 + 2]], B=[[1e8 + 1]], gamma=1.0),
            floats(A=[[0, 1e9], [1, 1e9 + 2]], B=[[0, 1e9 + 1]], gamma=1.0),
        ],
        generate=inputs.two_tables,
        large=["A", "B"],
        steps={
            "differences": "each row of A less each row of B",
            "squares": "squared distances",
            "exponents": "exponents",
            "K": "kernel values",
        },
        mistakes={
            "The distance is not squared.": Instead("* squares", "* np.sqrt(squares)"),
            "The differences are added up and then squared. Which comes first in ‖x‖²?": (
                Instead("(differences**2).sum(axis=2)", "differences.sum(axis=2) ** 2")
            ),
            "Far from the origin, ‖a‖² − 2⟨a, b⟩ + ‖b‖² cancels and leaves only rounding errors. "
            "Would moving all the samples together change the kernel?": (
                Instead(
                    "(differences**2).sum(axis=2)",
                    "(A**2).sum(1)[:, None] - 2 * A @ B.T + (B**2).sum(1)",
                )
            ),
            "Each table is moved by its own mean, which changes the distances between them.": (
                Instead("A[:, None] - B", "(A - A.mean(axis=0))[:, None] - (B - B.mean(axis=0))")
            ),
            "The minus sign is missing: the kernel must fall with the distance.": (
                Instead("= -", "= ")
            ),
            "γ multiplies the squared distance; here it divides it.": (
                Instead("gamma *", "1 / gamma *")
            ),
            "γ is not used.": Instead("gamma *", "1 *"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "dual_objective",
        reference=_dual,
        examples=[
            *(
                floats(K=TWO, alpha=alpha, y=[1, -1], C=1.0)
                for alpha in ([0.5, 0.5], [1, 1], [1, 0], [0, 1], [2, 2], [-1, -1])
            ),
            floats(K=[[1, 0.25], [0.25, 0.5]], alpha=[0.5, 0.5], y=[1, -1], C=0.75),
            inputs.integers(
                K=[[2, 1, 0], [1, 3, 0], [0, 0, 1]], alpha=[1, 1, 0], y=[1, -1, 1], C=2
            ),
            floats(K=np.eye(3).tolist(), alpha=[0.1, 0.2, 0.3], y=[1, 1, -1], C=1.0),
            *(
                floats(K=TWO, alpha=alpha, y=[1, -1], C=1.0)
                for off in (0.8e-9, 1.2e-9)  # on either side of what is forgiven
                for alpha in ([-off] * 2, [1 + off] * 2, [0.5 + off, 0.5], [0.5, 0.5 + off])
            ),
        ],
        generate=inputs.perhaps_feasible,
        steps={
            "within_limits": "all dual variables within their limits",
            "balance": "sum of the signed dual variables",
            "single_sum": "sum of the dual variables",
            "double_sum": "the double sum",
            "bound": "the bound",
        },
        mistakes={
            NO_SIGNS: Instead("alpha * y", "alpha"),
            "The double sum needs its factor ½.": Instead(" / 2", ""),
            "The first sum adds nothing here. It is over αᵢ: over αᵢyᵢ it is always 0.": Instead(
                "alpha.sum()", "alpha @ y"
            ),
            "An α that breaks a constraint must give −inf.": Instead(
                "within_limits and balanced", "True"
            ),
            "An α that breaks Σ αᵢyᵢ = 0 is let through.": Instead(" and balanced", ""),
            "A negative Σ αᵢyᵢ is let through. It must be near 0 from both sides.": (
                Instead("abs(balance)", "balance")
            ),
            "Values of αᵢ above C are let through.": Instead("alpha.max() <= C + ROUNDING", "True"),
            "Negative values of αᵢ are let through.": Instead("alpha.min() >= -ROUNDING", "True"),
            "In floating point 0.1 + 0.2 − 0.3 is not 0. Forgive an error of up to 1e-9.": (
                EXACT_SUM
            ),
            "Rounding can take an αᵢ just past 0 or C, too. Forgive up to 1e-9 there.": (
                EXACT_LIMITS
            ),
            "No rounding error is forgiven. Each constraint may be broken by up to 1e-9.": (
                EXACT_LIMITS + EXACT_SUM
            ),
            "It forgives more than 1e-9.": (
                Instead("-ROUNDING", "-1e-8", "C + ROUNDING", "C + 1e-8") + WIDE_SUM
            ),
            "In the sum it forgives more than 1e-9, as np.isclose would.": (WIDE_SUM),
            "It forgives too much in the sum, and nothing at 0 and C. Allow 1e-9 for each.": (
                EXACT_LIMITS + WIDE_SUM
            ),
        },
    ),
    Exercise(
        "quadratic_kernel_map",
        reference=_quadratic_map,
        examples=[
            floats(X=[[2]], gamma=1.0, r=3.0),
            floats(X=[[1, 2]], gamma=1.0, r=1.0),
            floats(X=[[1], [2], [3]], gamma=4.0, r=1.0),
            floats(X=[[1, 2], [3, 1]], gamma=2.0, r=0.0),
        ],
        generate=lambda rng, size: {
            "X": rng.integers(-3, 4, (size + 1, 1 + size % 4)).astype(float),
            "gamma": float(rng.choice([0.5, 2, 3])),
            "r": float(rng.choice([1, 2, 5])),
        },
        reals=["X"],
        verify=_verify_map,
    ),
    Exercise(
        "kernel_bias",
        reference=_bias,
        examples=[
            floats(K=[[0, 0], [0, 4]], alpha=[0.5, 0.5], y=[-1, 1], C=1.0),
            floats(K=[[0, 0], [0, 4]], alpha=[0.25, 0.25], y=[-1, 1], C=0.25),
            floats(
                K=[[6, 4, 0], [4, 5, 2], [0, 2, 6]], alpha=[0.25, 0.25, 0], y=[1, -1, -1], C=0.25
            ),
            floats(
                K=[[6, 1, 2], [1, 3, 1], [2, 1, 2]], alpha=[0.25, 0, 0.25], y=[1, -1, -1], C=0.25
            ),
            floats(
                K=[[2, 2, 1], [2, 6, 0], [1, 0, 6]], alpha=[0.25, 0.25, 0], y=[1, -1, 1], C=0.25
            ),
            floats(
                K=[[0, 0, 0], [0, 4, 4], [0, 4, 5]], alpha=[0.25, 0.25, 0], y=[-1, 1, 1], C=0.25
            ),
            floats(
                K=[[3, -3, -3], [-3, 6, 5], [-3, 5, 6]],
                alpha=[1 / 15, 1, 14 / 15],
                y=[1, -1, 1],
                C=1.0,
            ),
            inputs.on_a_line([0.5, 2.5], [-1, 1], [0.5, 0.5], 1.0),
            inputs.integers(K=[[1, 5], [5, 25]], alpha=[0.125, 0.125], y=[-1, 1], C=1),
            # Duals that are just within 1e-9 of a limit, and then two just beyond it.
            inputs.on_a_line([0, 2, 8, -2], [-1, 1, 1, -1], [0.5, 0.5, 8e-10, 8e-10], 1.0),
            inputs.on_a_line(
                [1.5, 1.5, 0, 2], [1, -1, -1, 1], [1 - 8e-10, 1 - 8e-10, 0.5, 0.5], 1.0
            ),
            inputs.on_a_line([0, 2, 2], [-1, 1, 1], [0.5, 0.5 - 12e-10, 12e-10], 0.5),
        ],
        generate=inputs.optimal,
        verify=_verify_bias,
        steps={
            "sums": "scores without a bias",
            "on_margin": "bias that puts each sample on the margin",
            "allowed": "least and greatest bias that all allow",
            "b": "one answer, their midpoint",
        },
        mistakes={
            "That averages over all samples. Which of them lie exactly on the margin?": (
                partial(_mean_gradient, among="all")
            ),
            "That averages over all support vectors, but one at C may be inside the margin.": (
                partial(_mean_gradient, among="support")
            ),
            f"There may be no αᵢ strictly between 0 and C. {OTHER_ROWS}": (
                partial(_mean_gradient, among="free")
            ),
            f"Where no αᵢ lies between 0 and C, a mean can break a condition. {OTHER_ROWS}": (
                partial(_mean_gradient, among="either")
            ),
            "That averages over all support vectors, but one at C, or within 1e-9 of 0, may be off "
            "the margin.": partial(_mean_gradient, among="support", near=0),
            f"There may be no αᵢ strictly between 0 and C, by more than 1e-9. {OTHER_ROWS}": (
                partial(_mean_gradient, among="free", near=0)
            ),
            f"Here no αᵢ lies strictly between 0 and C. {OTHER_ROWS}": _first_free,
            f"Here no αᵢ lies strictly between 0 and C, by more than 1e-9. {OTHER_ROWS}": (
                partial(_first_free, near=0)
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "best_pair_step",
        reference=_best_pair,
        examples=[
            floats(K=TWO, alpha=[0, 0], y=[1, -1], C=2.0, i=0, j=1),
            floats(K=TWO, alpha=[0, 0], y=[1, -1], C=0.5, i=0, j=1),
            floats(K=TWO, alpha=[2, 2], y=[1, -1], C=2.0, i=0, j=1),
            floats(K=[[1, 1], [1, 1]], alpha=[0, 0], y=[1, -1], C=3.0, i=0, j=1),
            floats(K=[[1, 1], [1, 1]], alpha=[1, 1], y=[1, -1], C=3.0, i=1, j=0),
            floats(K=TWO, alpha=[0, 0], y=[1, -1], C=0.5, i=1, j=0),
            floats(K=np.eye(3).tolist(), alpha=[0, 0.25, 0.25], y=[1, -1, 1], C=0.5, i=0, j=1),
            inputs.integers(
                K=np.diag([4, 4, 1, 1]), alpha=[0] * 4, y=[1, -1, 1, -1], C=1, i=0, j=1
            ),
            *(
                floats(K=K, alpha=alpha, y=y, C=float(C), i=i, j=j)
                for K, alpha, y, C, i, j in inputs.NEAR_A_LIMIT
            ),
        ],
        generate=inputs.pair,
        steps={
            "a": "signed dual variables",
            "slope": "slope, as signed variable i rises",
            "curvature": "curvature",
            "limits": "least and greatest step allowed",
            "t": "best step",
            "new_alpha": "new dual variables",
        },
        mistakes={
            "The step ignores the limits 0 and C.": Instead("np.clip(peak, *limits)", "peak"),
            "Clipping each αᵢ on its own breaks Σ αᵢyᵢ = 0. Limit the step t instead.": (
                Instead("np.clip(peak, *limits)", "peak", "= moved", "= moved.clip(low, high)")
            ),
            "It never steps backwards. The slope may be negative, and then the best t is too.": (
                Instead("max(low[i] - a[i], a[j] - high[j])", "0")
            ),
            "A negative t can run past a limit too. Which two limits confine it from below?": (
                Instead(
                    "max(low[i] - a[i], a[j] - high[j])",
                    "-np.inf",
                    "np.sign(slope) * C",
                    "slope / 1e-12",
                )
            ),
            "Those are the signed values αᵢyᵢ. Turn them back.": Instead(
                "return new_alpha", "return new_alpha * y"
            ),
            "An array of integers cuts off the fractions that are put into it. Use floats.": (
                Instead("a.astype(float)", "a.copy()")
            ),
            "With no curvature the gain is a straight line. Where is that highest?": (
                Instead("np.sign(slope) * C", "0")
            ),
        },
        forbidden=READY_MADE,
    ),
]
