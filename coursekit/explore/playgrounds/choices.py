"""The playground's controls, and the estimator that their positions stand for."""

from typing import Any, NamedTuple

import numpy as np

from coursekit.core.arrays import Indices, Matrix
from coursekit.models.gaussian import GaussianClassifier
from coursekit.models.hard_margin import HardMarginSVM
from coursekit.models.kernel_svm import KernelSVM
from coursekit.models.logistic import LogisticRegression
from coursekit.models.perceptron import Perceptron
from coursekit.models.soft_margin import SoftMarginSVM
from coursekit.models.softmax import SoftmaxRegression
from coursekit.multiclass import ClassTree, OneVsOne, OneVsRest, OutputCode

State = dict[str, Any]

REACH = (4, 3)  # grid lines from the origin to the right edge of the plane, and to the top
MAX_POINTS = 200
CLASSES = ("circles", "triangles", "squares")

# A fit that would never end, or not for seconds, must not hold up a drag.
PERCEPTRON_VISITS = 6000  # passes times points

CLASSIFIERS = {
    GaussianClassifier: "Gaussian classifier",
    Perceptron: "Perceptron",
    LogisticRegression: "Logistic regression",
    SoftmaxRegression: "Softmax regression",
    HardMarginSVM: "Hard-margin SVM",
    SoftMarginSVM: "Soft-margin SVM",
    KernelSVM: "Kernel SVM",
}
REDUCTIONS = {
    OneVsRest: "one against the rest",
    OneVsOne: "one against one",
    ClassTree: "a tree",
    OutputCode: "an output code",
}
KINDS = {kind.__name__: kind for kind in [*CLASSIFIERS, *REDUCTIONS]}
KERNELS = {"linear": "linear", "poly": "polynomial, r = 1", "rbf": "RBF", "sigmoid": "sigmoid"}
KERNEL_OPTIONS = {"linear": [], "poly": ["gamma", "degree"], "rbf": ["gamma"], "sigmoid": ["gamma"]}
DECADES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]


class Control(NamedTuple):
    """A menu, which has a text for each of its values, or a slider, which shows the values."""

    label: str
    values: list[Any]
    texts: list[str] | None = None


def _menu(label: str, kinds: dict[Any, str]) -> Control:
    return Control(label, [kind.__name__ for kind in kinds], list(kinds.values()))


CONTROLS = {
    "classifier": _menu("Classifier", CLASSIFIERS),
    "kernel": Control("Kernel", list(KERNELS), list(KERNELS.values())),
    "C": Control("C", [*DECADES, 200, 500, 1000]),
    "gamma": Control("γ", DECADES),
    "degree": Control("Degree", [1, 2, 3, 4, 5]),
    "reduction": _menu("Three classes", REDUCTIONS),
}


def samples(state: State) -> tuple[Matrix, Indices]:
    """The points as X, and the number of each one's class."""
    points = np.array(state["points"], dtype=float).reshape(-1, 3)
    return points[:, :2], points[:, 2].astype(int)


def estimator(state: State) -> tuple[Any, list[str]]:
    """The chosen model, not yet fitted, and the names of the controls that have a say in it."""
    model = KINDS[state["classifier"]]()
    known = model.get_params()
    used = [name for name in ("C", "kernel") if name in known]
    used += KERNEL_OPTIONS[state["kernel"]] if "kernel" in known else []
    options = {name: state[name] for name in used}
    if "degree" in used:
        options["coef0"] = 1  # with the default, 0, the lower degrees are missing
    if "max_epochs" in known:
        visits = PERCEPTRON_VISITS // max(len(state["points"]), 1)
        options["max_epochs"] = min(known["max_epochs"], visits)
    model.set_params(**options)
    if len(set(samples(state)[1])) > 2 and type(model) not in (
        GaussianClassifier,
        SoftmaxRegression,
    ):
        return KINDS[state["reduction"]](model), ["classifier", *used, "reduction"]
    return model, ["classifier", *used]
