"""Classification from scratch in NumPy: the package behind the course."""

import importlib
from typing import Any

from coursekit.certificate import Certificate
from coursekit.errors import ConvergenceWarning, NotSeparableError

__version__ = "1.0.0"
__all__ = ["Certificate", "ConvergenceWarning", "NotSeparableError"]

_WHERE = {
    "models.perceptron": "Perceptron",
    "models.gaussian": "GaussianClassifier",
    "models.logistic": "LogisticRegression",
    "models.softmax": "SoftmaxRegression",
    "models.hard_margin": "HardMarginSVM",
    "models.soft_margin": "SoftMarginSVM",
    "models.kernel_svm": "KernelSVM",
    "models.polynomial_regression": "PolynomialRegression",
    "multiclass": "OneVsRest OneVsOne ClassTree OutputCode",
    "selection": "make_pipeline train_test_split cross_val_score GridSearchCV KFold "
    "StratifiedKFold GroupKFold validation_curve learning_curve nested_cross_val_score",
}


def __getattr__(name: str) -> Any:
    for module, names in _WHERE.items():
        if name in names.split():
            return getattr(importlib.import_module(f"coursekit.{module}"), name)
    raise AttributeError(name)
