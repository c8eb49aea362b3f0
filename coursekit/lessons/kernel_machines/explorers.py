"""Explorers for lesson 16."""

from typing import Any

import numpy as np

from coursekit import kernels
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.datasets.toys import make_moons
from coursekit.explore.controls import Choice, Slider
from coursekit.explore.mechanism import Explorer
from coursekit.features.approximate import Nystroem, RandomFourier
from coursekit.models.kernel_svm import KernelSVM
from coursekit.models.soft_margin import SoftMarginSVM
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import grid, highlight, regions, samples
from coursekit.selection.pipeline import make_pipeline

GAMMAS = (0.3, 1, 10)
UPDATES = (*range(1, 13), 14, 16, 20, 30, 50, 100, 150, 200)
MAPS = {"Nyström": Nystroem, "random Fourier": RandomFourier}
SIZES = (2, 4, 8, 16, 32, 64, 128, 256)
RESOLUTION = 80


def _updates(K: Matrix, y: Signs) -> list[tuple[int, Vector]]:
    """For each update of the lesson's kernel perceptron, the sample and the new coefficients."""
    a = np.zeros(len(y))
    updates: list[tuple[int, Vector]] = []
    while (y * (K @ a + a.sum()) <= 0).any():
        for i in range(len(y)):
            if y[i] * (K[i] @ a + a.sum()) <= 0:
                a[i] += y[i]
                updates.append((i, a.copy()))
    return updates


class _Bumps:
    """The kernel perceptron's score, in the form that `regions` draws smoothly."""

    def __init__(self, X: Matrix, a: Vector, gamma: float) -> None:
        self.X, self.a, self.gamma = X, a, gamma

    def decision_function(self, points: Matrix) -> Vector:
        return kernels.rbf(points, self.X, gamma=self.gamma) @ self.a + self.a.sum()


def kernel_perceptron_steps() -> Explorer:
    """Step through the kernel perceptron, which adds one bump at each mistake."""
    data = make_moons(40, noise=0.25)
    X, y = data.X, data.y
    runs = {gamma: _updates(kernels.rbf(X, gamma=gamma), y) for gamma in GAMMAS}

    def draw(ax: Any, update: int, gamma: float) -> str:
        total = len(runs[gamma])
        i, a = runs[gamma][min(update, total) - 1]
        model = _Bumps(X, a, gamma)
        samples(ax, X, y, legend="upper right")
        regions(ax, model, resolution=120)
        ax.scatter(*X.T, s=190 * np.sqrt(abs(a)), color="grey", alpha=0.35, linewidths=0, zorder=1)
        highlight(ax, X[i], linewidths=2)
        step = f"Update {update} of {total}" if update < total else f"The last update, {total},"
        return (
            f"{step} used sample {i} (ringed). Samples with a bump: {np.count_nonzero(a)} of "
            f"{len(y)}. Mistakes left: {np.sum(y * model.decision_function(X) <= 0)}."
        )

    return Explorer(
        draw,
        {"update": Slider("update", UPDATES, start=6), "gamma": Slider("γ", GAMMAS, start=1)},
        alt="Two moons with the kernel perceptron's boundary, and a grey disc on each sample that "
        "has caused an update.",
        size=(5.8, 3.8),
    )


def kernel_approximation() -> Explorer:
    """Put a linear SVM behind a short map, and compare it with the RBF SVM for γ = 1 and C = 1."""
    train, test = make_moons(300, noise=0.25), make_moons(1000, noise=0.25, random_state=1)
    exact = KernelSVM(gamma=1).fit(train.X, train.y)
    some, pairs = test.X[:40], np.triu_indices(40)
    true_values = kernels.rbf(some)[pairs]

    def draw(axes: Any, name: str, size: int) -> str:
        plane, values = axes
        phi = MAPS[name](n_components=size, gamma=1).fit(train.X)
        model = make_pipeline(phi, SoftMarginSVM()).fit(train.X, train.y)
        samples(plane, train.X, train.y, legend="upper right")
        regions(plane, model, resolution=RESOLUTION)
        points = grid(plane, RESOLUTION)
        table = np.vstack([points.T, exact.decision_function(points)])
        x1, x2, f = table.reshape(3, RESOLUTION, RESOLUTION)
        plane.contour(x1, x2, f, [0], colors="black", linestyles="dashed", linewidths=1.2)
        if isinstance(phi, Nystroem):
            highlight(plane, phi.landmarks_, s=55, linewidths=0.7)
        Z = phi.transform(some)
        products = (Z @ Z.T)[pairs]
        values.plot([0, 1], [0, 1], "k:")
        values.plot(true_values, products, ".", color=COLORS[2], markersize=3)
        values.set(xlabel="kernel $k(x, x')$", ylabel=r"$\langle z(x), z(x')\rangle$")
        values.set(xlim=(-0.05, 1.05), ylim=(-1.05, 1.05))
        return (
            f"{size} features. The kernel's values are off by "
            f"{abs(products - true_values).mean():.3f} on average. Accuracy on new samples: "
            f"{model.score(test.X, test.y):.1%}; the kernel SVM (dashed) has "
            f"{exact.score(test.X, test.y):.1%}."
        )

    return Explorer(
        draw,
        {"name": Choice("map", list(MAPS)), "size": Slider("features", SIZES, start=8)},
        alt="Left: two moons, with the boundary of a linear SVM behind a short map, and that of "
        "the kernel SVM. Right: the map's inner products against the kernel's values.",
        columns=2,
        size=(9, 3.1),
        width_ratios=(3, 2),
    )
