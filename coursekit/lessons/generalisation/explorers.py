"""Explorers for lesson 15."""

from typing import Any

import numpy as np

from coursekit.core.arrays import Matrix, Signs
from coursekit.datasets.toys import make_moons
from coursekit.explore.controls import Slider
from coursekit.explore.mechanism import Explorer
from coursekit.models.hard_margin import HardMarginSVM
from coursekit.models.kernel_svm import KernelSVM
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import grid, samples

FITS = 11  # odd, so that a vote is never tied
RESOLUTION = 50
AREA = (-2.2, 2.2, -1.6, 1.6)
TRAINING, NEW = 100, 500  # the numbers of samples on the sphere


def refitted_boundaries() -> Explorer:
    """Fit an RBF kernel SVM to many training sets, and see how much its boundary moves."""
    new = make_moons(1000, noise=0.3, random_state=FITS)

    def draw(axes: Any, gamma: float, n: int) -> str:
        for ax, title in zip(axes, [f"{FITS} fits", "their majority vote"], strict=True):
            samples(ax, new.X[:200], new.y[:200], limits=AREA, legend=False, s=12, alpha=0.5)
            ax.set_title(title)
        points, shape = grid(axes[0], RESOLUTION), (RESOLUTION, RESOLUTION)
        x1, x2 = points.T.reshape(2, *shape)
        sets = [make_moons(n, noise=0.3, random_state=seed) for seed in range(FITS)]
        models = [KernelSVM(C=10, gamma=gamma).fit(data.X, data.y) for data in sets]
        scores = np.array([model.decision_function(points).reshape(shape) for model in models])
        for f in scores:
            axes[0].contour(x1, x2, f, [0], colors="black", linewidths=0.6)
        # The median score is positive exactly where most of the scores are.
        axes[1].contour(x1, x2, np.median(scores, axis=0), [0], colors="black")
        labels = np.array([model.predict(new.X) for model in models])
        vote = np.median(labels, axis=0)
        return (
            f"On new samples, one fit errs on {np.mean(labels != new.y):.0%} on average, and the "
            f"vote on {np.mean(vote != new.y):.0%}. A fit differs from the vote on "
            f"{np.mean(labels != vote):.0%}."
        )

    return Explorer(
        draw,
        {
            "gamma": Slider("γ", (0.01, 0.1, 0.3, 1, 3, 10, 30), start=1),
            "n": Slider("samples", (20, 40, 100, 300), start=40),
        },
        alt="Two moons. Left: the boundaries of eleven fits, each to its own training set. "
        "Right: the one boundary of their majority vote.",
        columns=2,
        size=(9.0, 3.5),
    )


def _on_sphere(n: int, d: int, rho: float, rng: np.random.Generator) -> tuple[Matrix, Signs]:
    """Samples of length 1, whose first feature is yρ and whose others are noise."""
    y, noise = rng.choice([-1, 1], n), rng.normal(size=(n, d - 1))
    noise *= np.sqrt(1 - rho**2) / np.linalg.norm(noise, axis=1, keepdims=True)
    return np.column_stack([rho * y, noise]), y


def margin_and_dimension() -> Explorer:
    """Change the dimension and the classes' margin, and see where training and new samples lie."""
    edges = np.arange(-18, 30) / 50  # one bar ends at 0, so that no bar mixes right and wrong

    def draw(ax: Any, d: int, rho: float) -> str:
        rng = np.random.default_rng(0)
        X, y = _on_sphere(TRAINING, d, rho, rng)
        X_new, y_new = _on_sphere(NEW, d, rho, rng)
        svm = HardMarginSVM(fit_intercept=False).fit(X, y)
        margins = y_new * svm.decision_function(X_new) * svm.margin_
        shares = np.full(NEW, 1 / NEW)
        bars = ax.hist(margins, edges, weights=shares, color=COLORS[2], label="new samples")[0]
        ax.axvline(0, color="black", label="boundary")
        ax.axvline(svm.margin_, color="black", linestyle="--", label="training margin")
        ax.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.2 * bars.max()))
        ax.set(xlabel=r"geometric margin $y f(x) / \|w\|$", ylabel="share of new samples")
        ax.legend(loc="upper left")
        return (
            f"The {TRAINING} training samples are separated with the margin {svm.margin_:.2f}. "
            f"Error on new samples: {np.mean(margins <= 0):.0%}."
        )

    return Explorer(
        draw,
        {
            "d": Slider("dimension d", (128, 256, 512, 1024, 2048, 4096), start=256),
            "rho": Slider("true margin ρ", (0, 0.02, 0.05, 0.1, 0.15, 0.25, 0.5), start=0.05),
        },
        alt="A histogram of the geometric margins of new samples. A solid line marks the "
        "boundary, and a dashed one the margin on the training set.",
        size=(8.0, 3.4),
    )
