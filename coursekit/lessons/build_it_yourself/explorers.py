"""The explorer of lesson 17: the lesson's learner, with a bug planted in it."""

from functools import cache
from typing import Any

import numpy as np

from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.datasets.toys import make_blobs
from coursekit.explore.controls import Choice, Slider
from coursekit.explore.mechanism import Explorer
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import line, samples

BUGS = ("none", "no factor 2", "mean for sum", "penalised bias")
STEPS = (3, 10, 30, 100, 300, 1000, 3000)
C, SHIFT, H = 0.1, np.array([2.0, 0.0]), 1e-5
LIMIT, FLOOR = 1e-3, 1e-6  # a test fails above the one, and a bar starts at the other


class _Learner:
    """The squared hinge by gradient descent. Two of the bugs are in its objective too."""

    def __init__(self, X: Matrix, y: Signs, bug: str) -> None:
        self.rows, self.y = y[:, None] * np.column_stack([X, np.ones(len(X))]), y
        self.C = C / len(y) if bug == "mean for sum" else C
        self.penalty = np.append(np.ones(X.shape[1]), bug == "penalised bias")
        self.factor = 1 if bug == "no factor 2" else 2

    def slacks(self, v: Vector) -> Vector:
        return np.maximum(0, 1 - self.rows @ v)

    def objective(self, v: Vector) -> float:
        return self.penalty @ v**2 / 2 + self.C * np.sum(self.slacks(v) ** 2)

    def gradient(self, v: Vector) -> Vector:
        return self.penalty * v - self.factor * self.C * self.slacks(v) @ self.rows

    def path(self) -> list[Vector]:
        path, rate = [0 * self.penalty], 1 / (1 + 2 * C * np.sum(self.rows**2))
        for _ in range(STEPS[-1]):
            path.append(path[-1] - rate * self.gradient(path[-1]))
        return path

    def gradient_error(self) -> float:
        v = np.array([0.5, -0.3, 0.2])
        slopes = [(self.objective(v + e) - self.objective(v - e)) / (2 * H) for e in H * np.eye(3)]
        return float(np.linalg.norm(self.gradient(v) - slopes) / np.linalg.norm(slopes))

    def gap(self, v: Vector) -> float:
        alpha, positive = 2 * C * self.slacks(v), self.y > 0
        totals = np.where(positive, alpha[positive].sum(), alpha[~positive].sum())
        alpha *= totals.min() / totals
        w = alpha @ self.rows[:, :-1]
        return 1 - (alpha.sum() - w @ w / 2 - alpha @ alpha / (4 * C)) / self.objective(v)


def planted_bugs() -> Explorer:
    """Plant a bug in a learner, or stop it early, and see which of four tests notice."""
    data = make_blobs(40, centers=[(0, 0), (2, 1.5)], noise=0.9, random_state=4)
    X, y, pair = data.X, data.y, np.array([-1.0, 1.0])
    right = _Learner(X, y, "none")

    @cache
    def paths(bug: str) -> list[list[Vector]]:
        sets = [(X, y), (X + SHIFT, y), (pair[:, None], pair)]
        return [_Learner(*one, bug).path() for one in sets]

    def draw(axes: Any, bug: str, steps: int) -> str:
        plane, bars = axes
        v, shifted, tiny = (path[steps] for path in paths(bug))
        scores, best = X @ v[:-1] + v[-1], paths("none")[0][-1]
        errors = {
            "gradient": _Learner(X, y, bug).gradient_error(),
            "tiny case": abs(tiny[0] - 4 * C / (1 + 4 * C)),
            "shift": abs((X + SHIFT) @ shifted[:-1] + shifted[-1] - scores).max(),
            "duality gap": right.gap(v),
        }
        samples(plane, X, y, legend="upper right")
        line(plane, best[:-1], best[-1], color="0.7", linewidth=4)
        line(plane, v[:-1], v[-1])
        colors = [COLORS[1] if error > LIMIT else "0.7" for error in errors.values()]
        lengths = np.log10(np.maximum(list(errors.values()), 1.3 * FLOOR) / FLOOR)
        bars.barh(range(4), lengths, color=colors)
        bars.plot([np.log10(LIMIT / FLOOR)] * 2, [-0.6, 3.6], "k--", linewidth=1)
        bars.set_yticks(range(4), list(errors))
        bars.set_xticks([0, 3, 6], ["0.000001", "0.001", "1"])
        bars.set(xlim=(0, 6.7), ylim=(3.6, -0.6), xlabel="error that the test finds")
        failed = [name for name, error in errors.items() if error > LIMIT]
        return (
            f"Training accuracy {np.mean(y * scores > 0):.1%}. "
            f"Tests that fail: {', '.join(failed) or 'none'}."
        )

    return Explorer(
        draw,
        {"bug": Choice("bug", BUGS), "steps": Slider("steps", STEPS, start=STEPS[-1])},
        alt="Left: two classes, the learner's boundary, and the right boundary in grey. "
        "Right: a bar for the error that each of four tests finds, and a dashed limit.",
        columns=2,
        size=(9, 3.3),
    )
