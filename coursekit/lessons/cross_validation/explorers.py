"""Explorers for lesson 12."""

from functools import cache
from typing import Any

import numpy as np

from coursekit.core.arrays import Matrix, Vector
from coursekit.datasets.bundled import load_iris
from coursekit.explore.controls import Choice, Slider
from coursekit.explore.mechanism import Explorer
from coursekit.metrics import mean_squared_error
from coursekit.models.polynomial_regression import PolynomialRegression
from coursekit.models.softmax import SoftmaxRegression
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import highlight
from coursekit.plots.scores import folds
from coursekit.selection import GroupKFold, KFold, StratifiedKFold, cross_val_score

DEGREES = range(11)
EVERYWHERE = np.linspace(0, 1, 401)[:, None]
LOWEST, HIGHEST = 1e-4, 1e2  # the range of errors that is shown
SPLITTERS = {
    "runs of rows": (KFold, False),
    "shuffled": (KFold, True),
    "stratified": (StratifiedKFold, True),
    "grouped in tens": (GroupKFold, True),
}


def _truth(X: Matrix) -> Vector:
    return np.sin(np.pi * X[:, 0] / 2) * 2


def _error(value: float) -> str:
    """Three decimals, or as many more as show two digits: a small error is not 0."""
    return f"{value:.{max(3, 1 - int(np.floor(np.log10(value))))}f}"


def overfitting() -> Explorer:
    """Fit polynomials to noisy points, and compare the training and the generalisation error."""

    @cache
    def run(n: int, noise: float, seed: int) -> tuple[Matrix, Vector, Matrix, Vector, Vector]:
        X = np.linspace(0, 1, n)[:, None]
        y = _truth(X) + noise * np.random.default_rng(seed).standard_normal(n)
        models = [PolynomialRegression(degree=p).fit(X, y) for p in DEGREES]
        curves = np.array([model.predict(EVERYWHERE) for model in models])
        training = np.array([mean_squared_error(y, model.predict(X)) for model in models])
        # The noise of a new sample is independent of the fit, so its variance simply adds.
        return X, y, curves, training, np.mean((curves - _truth(EVERYWHERE)) ** 2, 1) + noise**2

    def draw(axes: Any, degree: int, n: int, noise: float, seed: int) -> str:
        fit, errors = axes
        X, y, curves, training, general = run(n, noise, seed)
        fit.plot(EVERYWHERE, _truth(EVERYWHERE), ":", color="black", label="truth")
        fit.plot(EVERYWHERE, curves[degree], color=COLORS[2], label="fit")
        fit.plot(X, y, "o", color="black", markersize=4 if n < 50 else 2)
        fit.set(xlim=(-0.03, 1.03), ylim=(-4.5, 4.5), xlabel="$x$", ylabel="$y$")
        fit.legend(loc="upper left")
        errors.plot(DEGREES, np.maximum(training, LOWEST / 100), "o--", label="training", ms=4)
        errors.plot(DEGREES, general, "s-", label="generalisation", ms=4)
        highlight(errors, [degree, general[degree]])
        if errors.get_yscale() != "log":
            errors.set_yscale("log")
            errors.minorticks_off()
        errors.set(xlim=(-0.5, 10.5), ylim=(LOWEST, HIGHEST))
        errors.set(xlabel="degree $p$", ylabel="mean squared error")
        errors.legend(loc="upper left")
        exact = degree == n - 1
        seen = "0 (the curve passes through every point)" if exact else _error(training[degree])
        return (
            f"Degree {degree}: training error {seen}, generalisation error "
            f"{_error(general[degree])}. The best degree for these samples is {general.argmin()}."
        )

    return Explorer(
        draw,
        {
            "degree": Slider("degree", DEGREES, start=10),
            "n": Slider("samples", (11, 12, 15, 20, 30, 50, 100, 200, 500), start=11),
            "noise": Slider("noise", (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0), start=0.3),
            "seed": Slider("data set", range(12), start=11),
        },
        alt="Left: noisy points, the true curve and a fitted polynomial. Right: with rising degree "
        "the training error falls, while the generalisation error falls and then rises.",
        columns=2,
        size=(9, 3.2),
    )


def fold_layouts() -> Explorer:
    """Divide the iris data into folds in four ways, and score a classifier on each fold."""
    iris = load_iris()
    tens = np.arange(len(iris.y)) // 10

    def draw(axes: Any, layout: str, k: int) -> str:
        stripes, bars = axes
        kind, shuffle = SPLITTERS[layout]
        groups = tens if kind is GroupKFold else None
        splits = list(kind(k, shuffle=shuffle).split(iris.X, iris.y, groups))
        scores = cross_val_score(SoftmaxRegression(), iris.X, iris.y, cv=splits)
        folds(stripes, splits, iris.y)
        stripes.yaxis.set_label_coords(-0.05, 0.5)  # leaves room for round 10
        bars.hlines(range(1, k + 1), 0, scores, color="grey")
        bars.plot(scores, range(1, k + 1), "o", color="black")
        bars.set(xlim=(-0.05, 1.05), ylim=stripes.get_ylim(), yticks=[], xlabel="held-out accuracy")
        return (
            f"{k} folds, {layout}: mean accuracy {scores.mean():.3f}, "
            f"from {scores.min():.2f} to {scores.max():.2f}."
        )

    return Explorer(
        draw,
        {"layout": Choice("folds", list(SPLITTERS)), "k": Slider("k", range(2, 11), start=5)},
        alt="Left: for each round, the iris rows that are held out, coloured by species. "
        "Right: the accuracy on those rows.",
        columns=2,
        size=(9, 3.2),
        width_ratios=(5, 2),
    )
