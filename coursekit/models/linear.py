"""What the linear classifiers share. They differ only in how they choose w and b."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit.core.arrays import Samples, Vector
from coursekit.core.base import Classifier
from coursekit.core.validation import as_new_samples


class ExplainsNoProbabilities(Classifier):
    """A classifier that, if it has no ``predict_proba``, says how to get probabilities."""

    if not TYPE_CHECKING:  # or a type checker would allow every misspelt attribute

        def __getattr__(self, name: str) -> Any:
            """Python calls this for what is missing. The error keeps `hasattr` False."""
            if name != "predict_proba":
                return object.__getattribute__(self, name)  # raises the usual error
            has_scores = hasattr(self, "decision_function")
            model = "model" if has_scores else "OneVsRest(binary_model)"
            raise AttributeError(
                f"{type(self).__name__} has no predict_proba: it gives "
                f"{'scores' if has_scores else 'labels'}, which are not probabilities. "
                f"Use coursekit.Calibrated({model}).fit(X, y).predict_proba(X_new). See lesson 14."
            )


class LinearClassifier(ExplainsNoProbabilities):
    """Predicts ``classes_[1]`` where f(x) = ⟨w, x⟩ + b > 0, and ``classes_[0]`` elsewhere."""

    _binary_only = True
    coef_: Vector
    intercept_: float

    def decision_function(self, X: Any) -> Vector:
        """The score f(x) = ⟨w, x⟩ + b of each row of X. Shape (n,)."""
        return linear_scores(as_new_samples(self, X, tidy=False), self.coef_, self.intercept_)


def are_linear(models: Sequence[Any]) -> bool:
    """Whether each of the models scores as `LinearClassifier` does."""
    methods = {getattr(type(model), "decision_function", None) for model in models}
    return methods == {LinearClassifier.decision_function}


def scores_of_all(models: Sequence[LinearClassifier], X: Any) -> np.ndarray:
    """A column of scores for each of some models that were fitted on the same columns."""
    W, b = np.array([model.coef_ for model in models]), [model.intercept_ for model in models]
    return linear_scores(as_new_samples(models[0], X, tidy=False), W, b)


def linear_scores(X: Samples, w: np.ndarray, b: Any) -> np.ndarray:
    """⟨w, x⟩ + b for each row x: shape (n,) for one w, and (n, K) for one in each of K rows."""
    with np.errstate(over="ignore", invalid="ignore"):
        scores = X @ w.T + b
    if not np.isfinite(scores).all():  # after an overflow, not even the sign can be trusted
        raise ValueError(
            "The score of a sample in X overflows: it holds numbers far larger than those that "
            "the model was fitted on. Check its units, and give it the same Standardize as in fit."
        )
    return scores
