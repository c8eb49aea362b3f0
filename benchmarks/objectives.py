"""By what share our objective lies above scikit-learn's. Negative means that ours is better.

Both are computed here in the same way, from the models' public attributes. A model of ours whose
certificate does not hold gets infinity.
"""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import logsumexp
from sklearn.metrics.pairwise import pairwise_kernels

BLOCK = 2000  # rows of a Gram matrix at a time
LOSSES = {
    "hinge": lambda margins: np.maximum(0, 1 - margins),
    "squared_hinge": lambda margins: np.maximum(0, 1 - margins) ** 2,
    "logistic": lambda margins: np.logaddexp(0, -margins),
}


def _excess(model: Any, ours: float, theirs: float) -> float:
    return ours / theirs - 1 if model.certificate_.converged else np.inf


def linear(loss: str, X: Any, y: np.ndarray, ours: Any, theirs: Any) -> float:
    def objective(model: Any) -> float:
        scores = model.decision_function(X)
        if loss == "softmax":
            own = scores[np.arange(len(y)), np.searchsorted(model.classes_, y)]
            losses = logsumexp(scores, axis=1) - own
        else:
            losses = LOSSES[loss](np.where(y == model.classes_[1], scores, -scores))
        return np.sum(model.coef_**2) / 2 + model.C * losses.sum()

    return _excess(ours, objective(ours), objective(theirs))


def one_versus_rest(loss: str, X: Any, y: np.ndarray, ours: Any, theirs: Any) -> float:
    """For the sum of the classes' objectives, with C = 1."""
    signs = np.where(y[:, None] == ours.classes_, 1, -1)
    own = np.array([part.coef_ for part in ours.estimators_])
    objectives = (
        np.sum(W**2) / 2 + LOSSES[loss](signs * model.decision_function(X)).sum()
        for model, W in ((ours, own), (theirs, theirs.coef_))
    )
    return _excess(ours, *objectives)


def _kernel_objective(
    model: Any, X: np.ndarray, signs: np.ndarray, vectors: np.ndarray, a: np.ndarray, b: float
) -> float:
    """½‖w‖² + C Σ hinge for the support `vectors`, with the kernel and the C of our `model`."""
    options = {"gamma": model.gamma_, "degree": model.degree, "coef0": model.coef0}

    def sums(Z: np.ndarray) -> np.ndarray:
        blocks = (Z[start : start + BLOCK] for start in range(0, len(Z), BLOCK))
        grams = (
            pairwise_kernels(B, vectors, model.kernel, filter_params=True, **options)
            for B in blocks
        )
        return np.concatenate([K @ a for K in grams])

    return a @ sums(vectors) / 2 + model.C * LOSSES["hinge"](signs * (sums(X) + b)).sum()


def _pair(ours: Any, X: np.ndarray, signs: np.ndarray, *theirs: Any) -> float:
    own = ours.support_vectors_, ours.dual_coef_, ours.intercept_
    objectives = (_kernel_objective(ours, X, signs, *model) for model in (own, theirs))
    return _excess(ours, *objectives)


def kernel(X: np.ndarray, y: np.ndarray, ours: Any, theirs: Any) -> float:
    if ours.kernel == "linear":
        return linear("hinge", X, y, ours, theirs)
    signs = np.where(y == ours.classes_[1], 1, -1)
    return _pair(
        ours, X, signs, theirs.support_vectors_, theirs.dual_coef_[0], theirs.intercept_[0]
    )


def one_versus_one(X: np.ndarray, y: np.ndarray, ours: Any, theirs: Any) -> float:
    """The largest excess among the pairs of classes."""
    classes, excesses = theirs.classes_, []
    owner = np.repeat(np.arange(len(classes)), theirs.n_support_)
    pairs = combinations(range(len(classes)), 2)
    for (i, j), model, b in zip(pairs, ours.estimators_, theirs.intercept_, strict=True):
        # libsvm keeps a vector's duals against the K − 1 other classes, and calls class i positive.
        used = (owner == i) | (owner == j)
        a = np.where(owner == i, theirs.dual_coef_[j - 1], theirs.dual_coef_[i])[used]
        rows = np.isin(y, classes[[i, j]])
        signs = np.where(y[rows] == classes[j], 1, -1)
        excesses.append(_pair(model, X[rows], signs, theirs.support_vectors_[used], -a, -b))
    return max(excesses)
