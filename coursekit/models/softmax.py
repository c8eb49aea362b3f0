"""Softmax regression: logistic regression for any number of classes."""

from typing import Any, Self

import numpy as np

from coursekit.core.arrays import Matrix, Vector
from coursekit.core.validation import (
    as_new_samples,
    as_samples,
    as_targets,
    remember_columns,
)
from coursekit.models.likelihood import LikelihoodClassifier
from coursekit.models.linear import linear_scores
from coursekit.solvers.logistic.losses import SoftmaxLoss
from coursekit.textbook.softmax import softmax


class SoftmaxRegression(LikelihoodClassifier):
    """Models p(k | x) as exp(fₖ(x)) / Σⱼ exp(fⱼ(x)), with a score fₖ(x) = ⟨wₖ, x⟩ + bₖ a class.

    `fit` minimises  ½ Σₖ ‖wₖ‖² − C · Σᵢ log p(yᵢ | xᵢ).  The options are those of
    `LogisticRegression`, and ``solver="textbook"`` runs `softmax_steps`.
    On two classes it gives that model's probabilities at twice the C.

    It learns ``coef_`` (one wₖ a row, of shape (K, d)), ``intercept_`` (of shape (K,)),
    ``classes_``, ``n_iter_`` and ``certificate_``. Adding the same to every score changes no
    probability, so of all equivalent answers it returns the one with Σ wₖ = 0 and Σ bₖ = 0.

    >>> model = SoftmaxRegression(C=10).fit([[0], [1], [2]], ["low", "middle", "high"])
    >>> model.predict([[-1], [1.1], [5]]).tolist()
    ['low', 'middle', 'high']
    >>> model.coef_.shape
    (3, 1)
    """

    coef_: Matrix
    intercept_: Vector

    def fit(self, X: Any, y: Any, *, sample_weight: Any = None) -> Self:
        """Learn each class's wₖ and bₖ from the samples X, of shape (n, d), and their labels y.

        `sample_weight` is a factor on each sample's loss: 2 is the row twice, and 0 leaves it out.
        """
        samples = as_samples(X)
        targets = as_targets(y, samples.shape[0], sample_weight, self.class_weight)
        theta = self._minimise(SoftmaxLoss, targets.kept(samples), targets.codes, targets.weights)
        self.classes_, self.coef_, self.intercept_ = targets.classes, theta[:, :-1], theta[:, -1]
        remember_columns(self, X)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The scores fₖ(x), of shape (n, K). For two classes, f₁(x) − f₀(x), of shape (n,)."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: Any) -> Matrix:
        """p(k | x) for each row of X and each of the ``classes_``. Shape (n, K)."""
        return softmax(self._scores(X), axis=1)

    def _scores(self, X: Any) -> Matrix:
        return linear_scores(as_new_samples(self, X, tidy=False), self.coef_, self.intercept_)
