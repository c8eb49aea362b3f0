"""Model how each class produces its samples, and let Bayes' rule classify."""

from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Matrix, Vector
from coursekit.core.base import Classifier
from coursekit.core.validation import (
    as_matrix,
    as_new_samples,
    as_vector,
    check_dense_size,
    check_fitted,
    encode_classes,
    remember_columns,
)
from coursekit.features.scaling import Standardize
from coursekit.models.linear import linear_scores

# Σ has no inverse if some direction does not vary within the classes. Such a direction gets this
# variance, in standardised units: it decides alone if the means differ along it, and else is idle.
MIN_VARIANCE = 1e-12
WELL_SPREAD = 1e-6  # a variance below this has lost digits to the rounding of Σ
NEAR = 100  # deviations from 0; within them, samples need not be centred to keep their digits


class GaussianClassifier(Classifier):
    """Gaussian classes with means μₖ and one shared covariance Σ, by maximum likelihood.

    Class k has the linear score ⟨wₖ, x⟩ + bₖ, with wₖ = Σ⁻¹μₖ and bₖ = log πₖ − ½⟨wₖ, μₖ⟩, and
    p(k | x) is proportional to its exponential. The `priors` πₖ are the classes' shares of the
    training set, unless given. `predict` takes the most probable class; with a `loss_matrix` L,
    indexed [true, predicted] in the order of ``classes_``, it takes the least expected loss.

    Learned: ``classes_``, ``priors_``, ``means_``, ``covariance_``, ``coef_`` and ``intercept_``.
    For two classes the last two are w and b of the log-odds; for more they have one row a class.

    >>> X, y = [[0], [2], [4], [6]], ["well", "well", "ill", "ill"]
    >>> GaussianClassifier().fit(X, y).predict([[2.8]]).tolist()
    ['well']
    >>> GaussianClassifier(loss_matrix=[[0, 10], [1, 0]]).fit(X, y).predict([[2.8]]).tolist()
    ['ill']
    """

    coef_: np.ndarray
    intercept_: Any

    def __init__(self, *, loss_matrix: Any = None, priors: Any = None) -> None:
        self.loss_matrix = loss_matrix
        self.priors = priors

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate the priors, the means and the covariance from X, shape (n, d), and y."""
        samples = as_matrix(X)
        n, d = samples.shape
        classes, codes = encode_classes(y, n)
        K = len(classes)
        check_dense_size((d, d), "The covariance", "Use fewer features, or LogisticRegression.")
        losses = None if self.loss_matrix is None else _checked_losses(self.loss_matrix, K)
        priors = np.bincount(codes) / n if self.priors is None else _checked_priors(self.priors, K)

        # The classifier is the same in any units, but the arithmetic is safest in standard ones.
        scaler = Standardize()._measure(samples)
        Z = samples.take(codes.argsort(kind="stable"), axis=0)
        scaler._centre(Z, out=Z)
        groups = np.split(Z, np.bincount(codes).cumsum()[:-1])  # each class's rows of Z
        means = np.array([np.ones(len(group)) @ group / len(group) for group in groups])
        for group, mean in zip(groups, means, strict=True):
            group -= mean
        covariance = Z.T @ Z
        covariance /= n
        W = _times_inverse_covariance(means, covariance, deviations=Z)
        b = np.log(priors) - 0.5 * np.sum(W * means, axis=1)

        self._scaler, self._W, self._b, self._losses = scaler, W, b, losses
        self.classes_, self.priors_ = classes, priors
        self.means_ = scaler.mean_ + scaler.scale_ * means
        with np.errstate(over="ignore"):  # the predictions do not rest on it
            covariance *= scaler.scale_[:, None]
            covariance *= scaler.scale_
        self.covariance_ = covariance
        W = W / scaler.scale_
        b = b - W @ scaler.mean_
        self.coef_, self.intercept_ = (W[1] - W[0], float(b[1] - b[0])) if K == 2 else (W, b)
        remember_columns(self, X)
        return self

    def _scores(self, X: Any, W: np.ndarray, b: Any) -> np.ndarray:
        """The linear scores for a W and a b in standard units."""
        samples = as_new_samples(self, X, dense=True)
        mean, scale = self._scaler.mean_, self._scaler.scale_
        if (abs(mean) / NEAR <= scale).all() and np.isfinite(self.coef_).all():
            return linear_scores(samples, W / scale, b - W @ (mean / scale))
        Z = self._scaler._centre(samples, out=np.empty_like(samples))
        return linear_scores(Z, W, b)

    def predict_proba(self, X: Any) -> Matrix:
        """The posterior p(k | x) of each class, whatever the loss matrix. Shape (n, K)."""
        check_fitted(self)
        scores = self._scores(X, self._W, self._b)
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))  # the shift cancels below
        return joint / joint.sum(axis=1, keepdims=True)

    def decision_function(self, X: Any) -> np.ndarray:
        """Each class's linear score, or minus its expected loss under a loss matrix.

        For two classes it is the second's lead over the first, of shape (n,).
        """
        check_fitted(self)
        W, b = self._W, self._b
        if self._losses is None:
            return self._scores(X, *((W[1] - W[0], b[1] - b[0]) if len(W) == 2 else (W, b)))
        scores = -self.predict_proba(X) @ self._losses
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores


def _times_inverse_covariance(means: Matrix, covariance: Matrix, deviations: Matrix) -> Matrix:
    """means · Σ⁻¹, along Σ's own axes. Σ is the mean square of the `deviations`."""
    n = len(deviations)
    if is_tall := n > len(covariance):
        variances, columns = np.linalg.eigh(covariance)
        axes = columns.T
    if not is_tall or np.any((variances > MIN_VARIANCE / 10) & (variances < WELL_SPREAD)):
        # The deviations have twice the digits of their squares, so the axes are found from them.
        R = np.linalg.qr(deviations, mode="r") if is_tall else deviations
        _, spreads, axes = np.linalg.svd(R, full_matrices=False)
        variances = spreads**2 / n
    along = means @ axes.T
    W = (along / np.maximum(variances, MIN_VARIANCE)) @ axes
    if len(axes) < means.shape[1]:  # with fewer samples than features, the other axes never vary
        W += (means - along @ axes) / MIN_VARIANCE
    return W


def _checked_losses(loss_matrix: Any, K: int) -> Matrix:
    losses = as_matrix(loss_matrix, "loss_matrix")
    if losses.shape != (K, K):
        raise ValueError(
            f"loss_matrix has shape {losses.shape}, but y has {K} classes, so {(K, K)} is needed: "
            "a row for each true class and a column for each predicted one."
        )
    return losses.copy()


def _checked_priors(priors: Any, K: int) -> Vector:
    shares = as_vector(priors, "priors", K)
    if shares.min() <= 0 or not np.isclose(shares.sum(), 1):
        raise ValueError(
            f"priors={priors!r} was given, but positive numbers that add up to 1 are needed."
        )
    return shares.copy()
