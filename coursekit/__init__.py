"""Classification from scratch in NumPy: the package behind the course."""

from typing import TYPE_CHECKING

from coursekit.core.certificate import Certificate
from coursekit.core.errors import ConvergenceWarning, NotSeparableError
from coursekit.core.lazy import on_first_use
from coursekit.core.moved import open_old_pickles
from coursekit.models.gaussian import GaussianClassifier
from coursekit.models.hard_margin import HardMarginSVM
from coursekit.models.kernel_svm import KernelSVM
from coursekit.models.logistic import LogisticRegression
from coursekit.models.perceptron import Perceptron
from coursekit.models.polynomial_regression import PolynomialRegression
from coursekit.models.soft_margin import SoftMarginSVM
from coursekit.models.softmax import SoftmaxRegression
from coursekit.multiclass import ClassTree, OneVsOne, OneVsRest, OutputCode
from coursekit.selection import (
    Calibrated,
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedKFold,
    TunedThreshold,
    cross_val_predict,
    cross_val_score,
    learning_curve,
    make_pipeline,
    nested_cross_val_score,
    permutation_importance,
    train_test_split,
    validation_curve,
)

__version__ = "2.0.0"
__all__ = [
    "Calibrated",
    "Certificate",
    "ClassTree",
    "ConvergenceWarning",
    "GaussianClassifier",
    "GridSearchCV",
    "GroupKFold",
    "HardMarginSVM",
    "KFold",
    "KernelSVM",
    "LogisticRegression",
    "NotSeparableError",
    "OneVsOne",
    "OneVsRest",
    "OutputCode",
    "Perceptron",
    "PolynomialRegression",
    "SoftMarginSVM",
    "SoftmaxRegression",
    "StratifiedKFold",
    "TunedThreshold",
    "cross_val_predict",
    "cross_val_score",
    "learning_curve",
    "make_pipeline",
    "nested_cross_val_score",
    "permutation_importance",
    "train_test_split",
    "validation_curve",
]

if TYPE_CHECKING:
    from coursekit import checks, datasets, explore, features, geometry, plots, problems  # noqa: F401
else:
    __getattr__, __dir__ = on_first_use(__name__)

open_old_pickles()
