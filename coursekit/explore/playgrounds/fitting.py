"""What the playground shows for a state, as plain JSON.

The picture and the cross-validation are asked for separately, so that a drag waits for one fit.
"""

import warnings
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Matrix
from coursekit.core.errors import ConvergenceWarning, NotSeparableError
from coursekit.explore.playgrounds.choices import CLASSES, REACH, State, estimator, samples
from coursekit.explore.playgrounds.outlines import outlines
from coursekit.selection import StratifiedKFold

CELLS = 12  # of the grid that finds the regions, to one square of the plane: about 6 pixels each
FOLDS = 5
NOTHING = "–"
UNFINISHED = (
    "The solver could not prove its fit to be the best one, so none is drawn. "
    "Lower C, γ or the degree."
)


def scene(state: State) -> dict[str, Any]:
    """Fit the chosen model to the points.

    ``regions`` has loops around each class's region, and ``margins`` around f > −1 and f > +1.
    ``rings`` are the support vectors, and ``crosses`` the proof that no line separates.
    ``used`` names the controls that matter, and ``code`` makes the same model.
    """
    X, y = samples(state)
    model, used = estimator(state)
    blank: dict[str, Any] = {"regions": [], "margins": [], "rings": [], "crosses": []}
    blank |= {"used": used, "code": repr(model), "training": NOTHING}
    if len(y) == 0:
        return blank | {"caption": "There are no points yet. Click or tap the plane to add some."}
    if len(set(y)) == 1:
        return blank | {
            "caption": f"There are only {CLASSES[y[0]]}, so there is nothing to tell apart. "
            "Choose another class, and add a point of it."
        }
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(X, y)  # the caption reads the certificate instead
    except NotSeparableError as error:
        crosses = [] if error.point is None else [error.point.tolist()]
        return blank | {"crosses": crosses, "caption": _no_margin(error, len(set(y)))}
    if _is_unfinished(model):
        return blank | {"caption": UNFINISHED}
    regions = _regions(model, state["unit"])
    support = _support(model, y)
    return blank | {
        "regions": regions[: len(CLASSES)],
        "margins": [loop for loops in regions[len(CLASSES) :] for loop in loops],
        "rings": X[support].tolist(),
        "training": f"{model.score(X, y):.1%}",
        "caption": " ".join(_remarks(model, len(support), len(y))),
    }


def cross_validated(state: State) -> str:
    """The mean accuracy on held-out folds. There are fewer folds if a class has too few points."""
    X, y = samples(state)
    sizes = np.unique(y, return_counts=True)[1]
    if len(sizes) < 2:
        return NOTHING
    if (folds := min(FOLDS, int(sizes.min()))) < 2:
        return "needs 2 of each class"
    model, _ = estimator(state)
    scores = []  # as `cross_val_score` gives them, but that needs joblib
    for train, test in StratifiedKFold(folds).split(X, y):
        try:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                scores.append(model.fit(X[train], y[train]).score(X[test], y[test]))
        except NotSeparableError:
            return NOTHING
        if _is_unfinished(model):
            return NOTHING
    return f"{np.mean(scores):.1%} ({folds} folds)"


def _is_unfinished(model: Any) -> bool:
    """A perceptron that never stops is worth seeing. Half of a search for an optimum is not."""
    parts = [p for p in getattr(model, "estimators_", [model]) if not hasattr(p, "n_updates_")]
    return any(hasattr(p, "certificate_") and not p.certificate_.converged for p in parts)


def _regions(model: Any, unit: float) -> list[list[list]]:
    """The loops of each class's region; for one SVM, also of the two sides of its margin."""

    def inside(points: Matrix) -> np.ndarray:
        if not hasattr(model, "support_"):
            return model.predict(points)[:, None] == np.arange(len(CLASSES))
        f = model.decision_function(points)[:, None]
        predicted = model.classes_[(f > 0).astype(int)]  # as `predict` does, at no further cost
        return np.hstack([predicted == np.arange(len(CLASSES)), f > [-1, 1]])

    # Two cells beyond the plane, so that the loops close out of sight.
    x1, x2 = (unit * np.arange(-n * CELLS - 2, n * CELLS + 3) / CELLS for n in REACH)
    return [[loop.round(3).tolist() for loop in loops] for loops in outlines(inside, x1, x2)]


def _support(model: Any, y: Indices) -> list[int]:
    """The rows that are support vectors: under a reduction, of any of its classifiers."""
    if not hasattr(model, "estimators_"):
        return list(getattr(model, "support_", []))
    parts = zip(model.estimators_, model.code_[y].T, strict=True)
    return sorted({i for part, signs in parts for i in np.flatnonzero(signs)[_support(part, y)]})


def _remarks(model: Any, n_support: int, n: int) -> list[str]:
    parts = getattr(model, "estimators_", [model])
    finished = not hasattr(model, "certificate_") or model.certificate_.converged
    remarks = [f"{len(parts)} classifiers decide together."] if len(parts) > 1 else []
    if hasattr(parts[0], "n_updates_"):
        updates = sum(part.n_updates_ for part in parts)
        count = f"{updates:,} update{'s' * (updates != 1)}{' in all' * (len(parts) > 1)}"
        if finished:
            return [*remarks, f"Training ended after {count}, with no mistake left."]
        return [
            *remarks,
            f"Training was cut off after {parts[0].max_epochs:,} passes and {count}. "
            "Either no line separates the classes, or the gap is very narrow.",
        ]
    if n_support:
        whose = " of at least one" * (len(parts) > 1)
        remarks.append(f"{n_support} of the {n} points are support vectors{whose}, and are ringed.")
    if hasattr(model, "support_"):
        remarks.append("Dashes mark the margin boundaries, f = ±1.")
        if length := np.linalg.norm(getattr(model, "coef_", 0)).round(6):
            remarks.append(f"The margin 1/‖w‖ is {1 / length:.2f}.")
    return remarks or ["Each region is tinted in the colour of the class that is predicted there."]


def _no_margin(error: NotSeparableError, n_classes: int) -> str:
    which = "the two classes" if n_classes == 2 else "the two sides of one of the binary problems"
    advice = "Move a point, or choose the soft margin."
    advice += " Or divide the three classes in another way." * (n_classes > 2)
    if error.point is None:
        return f"No line was found between {which}: they overlap, or nearly touch. {advice}"
    return (
        f"No line separates {which}, so there is no hard margin: "
        f"the point marked × lies in the convex hulls of both. {advice}"
    )
