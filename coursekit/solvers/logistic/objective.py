"""The objective of logistic and softmax regression, its derivatives, and a bound on its minimum.

The parameters θ = (w, b) have shape (d + 1,) for logistic regression, and (K, d + 1), with one
row a class, for softmax regression. The bias is the weight of a last, constant feature.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from coursekit.core import lazy
from coursekit.core.arrays import Matrix, Samples, Vector
from coursekit.core.lazy import is_sparse
from coursekit.solvers.logistic.losses import LogisticLoss, SoftmaxLoss
from coursekit.textbook import logistic
from coursekit.textbook.descent import invertible

BIAS_STEPS = 8  # near the optimum, one or two do
LARGE, MOST_FOR_ROUGH = 200_000, 1e8  # entries of X, and Σ c x² over all of them
SURE = 20  # a lead in the scores that leaves the other class a probability of 2e-9
LEVEL = 1e-10  # of the samples' slopes: a sum this small is 0, to within rounding


@dataclass(frozen=True)
class Likelihood:
    """E(θ) = penalty · ½‖w‖² + Σ cᵢ lossᵢ: a negative log-likelihood, penalised or not."""

    X: Samples
    y: np.ndarray
    cost: Vector
    """cᵢ: C times the weight of the sample's class."""
    penalty: float
    """1, or 0 for none."""
    constant: float
    """The value of the constant feature: 1, or 0 for a model with no bias."""
    loss: type[LogisticLoss] | type[SoftmaxLoss]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The shape of θ."""
        width = self.X.shape[1] + 1
        return (width,) if self.loss is LogisticLoss else (int(self.y.max()) + 1, width)

    @cached_property
    def penalties(self) -> Vector:
        """The penalty's factor on each entry in a row of θ. The bias is free."""
        return np.append(np.full(self.X.shape[1], self.penalty), 0.0)

    @cached_property
    def Xt(self) -> Samples:
        """Xᵀ, kept because transposing a sparse matrix takes as long as multiplying by it."""
        return self.X.T

    @cached_property
    def squares(self) -> Samples:
        """Xᵀ with each entry squared, from which the Hessian's diagonal follows."""
        return self.Xt**2

    @cached_property
    def rough(self) -> "Likelihood":
        """The problem with a large X in float32: twice as quick, and good enough for a Hessian."""
        if is_sparse(self.X) or self.X.size < LARGE:
            return self
        X = self.X.astype(np.float32)
        # Beside a greater curvature than this, float32 would lose that of the penalty.
        is_mild = np.vdot(X, X) * self.cost.max() < MOST_FOR_ROUGH * self.penalty
        return replace(self, X=X, cost=self.cost.astype(np.float32)) if is_mild else self

    def scores(self, theta: np.ndarray) -> np.ndarray:
        """θ X̃ᵀ: the scores ⟨w, xᵢ⟩ + b, with the samples along the last axis."""
        theta = theta.astype(self.X.dtype, copy=False)
        w, b = theta[..., :-1], theta[..., -1:]
        products = (self.X @ w.T).T if is_sparse(self.X) else w @ self.Xt
        products += self.constant * b
        return products

    def combine(self, factors: np.ndarray) -> np.ndarray:
        """Σ factorᵢ x̃ᵢ. By the chain rule, it turns derivatives by the scores into ones by θ."""
        sums = (self.Xt @ factors.T).T if is_sparse(self.X) else factors @ self.X
        return np.concatenate([sums, self.constant * factors.sum(axis=-1, keepdims=True)], axis=-1)

    def gram(self, factors: Vector, rows: slice = slice(None)) -> Matrix:
        """Σ factorᵢ x̃ᵢ x̃ᵢᵀ over the given rows, for factors ≥ 0. Shape (d + 1, d + 1)."""
        roots = np.sqrt(factors[rows])[:, None]
        if is_sparse(self.X):
            Z = lazy.sparse.hstack(
                [self.X[rows] * roots, lazy.sparse.csr_array(self.constant * roots)]
            )
            return (Z.T @ Z).toarray()
        Z = np.empty((len(roots), self.X.shape[1] + 1), dtype=self.X.dtype)
        np.multiply(self.X[rows], roots, out=Z[:, :-1])
        Z[:, -1:] = self.constant * roots
        return Z.T @ Z

    def at(self, theta: np.ndarray) -> "Point":
        """The objective at θ, which may come flattened."""
        theta = theta.reshape(self.shape)
        return Point(self, theta, self.scores(theta))


class Point:
    """One θ with its scores. Everything else about it is computed when first asked for."""

    def __init__(self, problem: Likelihood, theta: np.ndarray, scores: np.ndarray) -> None:
        self.problem, self.theta, self.scores = problem, theta, scores
        self.loss: Any = problem.loss(scores, problem.y, problem.cost)

    @cached_property
    def value(self) -> float:
        """E(θ)."""
        return float(np.vdot(self.problem.penalties * self.theta, self.theta)) / 2 + self.loss.value

    @cached_property
    def gradient(self) -> np.ndarray:
        """∇E = (w, 0) + Σ cᵢ (pᵢ − yᵢ) x̃ᵢ, with yᵢ coded as 0 or 1. It has the shape of θ."""
        return self.problem.penalties * self.theta + self.problem.combine(self.loss.slope)

    def rough(self) -> "Point":
        """The same point of the `rough` problem."""
        problem = self.problem.rough
        if problem is self.problem:
            return self
        # Probabilities that underflow float32 would make each product many times slower.
        scores = self.scores - self.scores.max(axis=0) if self.scores.ndim == 2 else self.scores
        return Point(problem, self.theta, scores.astype(np.float32).clip(-SURE, SURE))

    def hessian(self, rows: slice = slice(None)) -> Matrix:
        """The second derivatives by the flattened θ, or an estimate from every so many rows."""
        K = len(np.atleast_2d(self.theta))
        blocks = {}
        for k in range(K):
            for j in range(k + 1):
                block = self.problem.gram(np.abs(self.loss.second_derivatives(k, j)), rows)
                blocks[k, j] = blocks[j, k] = block if k == j else -block
        H = (rows.step or 1) * np.block([[blocks[k, j] for j in range(K)] for k in range(K)])
        return H + np.diag(np.tile(self.problem.penalties, K))

    def hessian_times(self, v: np.ndarray) -> np.ndarray:
        """H v without H: two products with X. v has the shape of θ."""
        problem = self.problem
        return problem.penalties * v + problem.combine(self.loss.slope_change(problem.scores(v)))

    def lower_bound(self) -> float:
        """A value that the penalised objective cannot get below, at any θ.

        The textbook's bound needs a point with no slope along the bias, so Newton's method first
        moves the bias alone. If that fails, the bound is 0: no objective is negative.
        """
        point, problem = self, self.problem
        for _ in range(BIAS_STEPS):
            slope = point.loss.slope
            tilt = problem.constant * slope.sum(axis=-1, keepdims=True)
            if abs(tilt).sum() <= LEVEL * abs(slope).sum():
                return max(0.0, logistic.lower_bound(point.value, point.gradient))
            step = np.linalg.solve(invertible(point.loss.bias_hessian()), -tilt)
            theta = point.theta.copy()
            theta[..., -1:] += step
            point = Point(problem, theta, point.scores + step)
        return 0.0
