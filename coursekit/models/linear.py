"""What the binary linear classifiers share. They differ only in how they choose w and b."""

from typing import Any

from coursekit.arrays import Vector
from coursekit.base import Classifier
from coursekit.validation import as_new_samples


class LinearClassifier(Classifier):
    """Predicts ``classes_[1]`` where f(x) = ⟨w, x⟩ + b > 0, and ``classes_[0]`` elsewhere."""

    _binary_only = True
    coef_: Vector
    intercept_: float

    def decision_function(self, X: Any) -> Vector:
        """The score f(x) = ⟨w, x⟩ + b of each row of X. Shape (n,)."""
        return as_new_samples(self, X) @ self.coef_ + self.intercept_
