"""Checks for sheet 06."""

import math
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.checks.values import numbers, written
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.models.soft_margin import SoftMarginSVM

# Its factor 13 keeps decimal data off the hinge's kink, where two right answers could differ.
RATE = 0.13
NO_PENALTY = "The gradient of the penalty ½‖w‖² is missing."
NO_C = "The factor C is missing."
MEAN = "The objective adds the losses up; it does not average them."
MISTAKES_ONLY = "Only mistakes count here, but samples inside the margin have slack too."
EVERYONE = "Samples safely outside the margin have no loss, and must add nothing."
KINK = " (Slope −1 at a kink is fine.)"
STEEP = Instead("margins < 1", "margins <= 1")  # no mistake, but it changes a mistake's results
# Both gradients go from the slopes of the loss to the result in the same steps.
CHAIN_RULE = {
    NO_PENALTY: Instead("w + factors", "factors"),
    "The loss falls as y f(x) rises. Check the sign of its part.": Instead(
        "factors = ", "factors = -"
    ),
    "A label is missing: by the chain rule, y f(x) has y in its gradient.": (
        Instead("slopes * y", "slopes")
    ),
    NO_C: Instead("C * ", "1 * "),
    MEAN: Instead("* by_score", "* by_score / len(y)"),
    "The bias is not penalised, so b itself has no place in its gradient.": (
        Instead("for_b = ", "for_b = b + ")
    ),
}


# Halves and whole numbers keep every score exact, so no rounding decides what is on the margin.
def _classifier(rng: np.random.Generator, size: int) -> Inputs:
    d = 1 + size % 3
    return {
        "X": rng.integers(-3, 4, (size + 1, d)).astype(float),
        "y": rng.choice([-1.0, 1.0], size + 1),
        "w": rng.integers(-2, 3, d) / 2,
        "b": rng.integers(-3, 4) / 2,
    }


def _priced(rng: np.random.Generator, size: int) -> Inputs:
    return _classifier(rng, size) | {"C": float(rng.choice([0.5, 2, 3]))}


def _one_kink_at_most(rng: np.random.Generator, size: int) -> Inputs:
    X, y, w, b, C = _priced(rng, size).values()
    extra = np.flatnonzero(y * (X @ w + b) == 1)[1:]
    return {"X": np.delete(X, extra, axis=0), "y": np.delete(y, extra), "w": w, "b": b, "C": C}


def _scores(rng: np.random.Generator, size: int) -> Inputs:
    y = rng.permutation(np.append([-1.0, 1.0], rng.choice([-1.0, 1.0], size)))
    return {"scores": rng.integers(-12, 13, size + 2) / 4 + y, "y": y}


def _training(rng: np.random.Generator, size: int) -> Inputs:
    y = np.append([-1.0, 1.0], rng.choice([-1.0, 1.0], size))
    X = (2 * rng.normal(size=(size + 2, 1 + size % 3)) + y[:, None]).round(1)
    C, steps = float(rng.choice([0.5, 2, 4])), int(rng.integers(2, 15))
    return {"X": X, "y": y, "C": C, "rate": RATE, "steps": steps}


def _report(X: Matrix, y: Signs, w: Vector, b: float) -> tuple[Vector, int, int]:
    scores = X @ w + b
    margins = y * scores
    slack = np.maximum(0, 1 - margins)
    wrong = slack >= 1
    inside = (slack > 0) & ~wrong
    n_inside, n_wrong = int(inside.sum()), int(wrong.sum())
    return slack, n_inside, n_wrong


def _objective(X: Matrix, y: Signs, w: Vector, b: float, C: float, squared: bool) -> float:
    margins = y * (X @ w + b)
    slack = np.maximum(0, 1 - margins)
    losses = slack**2 if squared else slack
    penalty = w @ w / 2
    J = penalty + C * losses.sum()
    return J


def _subgradient(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> tuple[Vector, float]:
    margins = y * (X @ w + b)
    slopes = np.where(margins < 1, -1.0, 0.0)
    by_score = slopes * y
    factors = C * by_score
    for_w = w + factors @ X
    for_b = factors.sum()
    return for_w, for_b


def _squared_gradient(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> tuple[Vector, float]:
    margins = y * (X @ w + b)
    slack = np.maximum(0, 1 - margins)
    slopes = -2 * slack
    by_score = slopes * y
    factors = C * by_score
    for_w = w + factors @ X
    for_b = factors.sum()
    return for_w, for_b


def _verify_subgradient(
    result: Any, X: Matrix, y: Signs, w: Vector, b: float, C: float
) -> str | None:
    """Any slope from −1 to 0 is allowed for the one sample that may be on the kink."""
    for_w, for_b = map(numbers, result)
    if for_w is None or for_b is None or for_w.shape != w.shape or for_b.shape != ():
        return f"an array of shape {w.shape} and one number are needed"
    flat = np.append(*_subgradient(X, y, w, b, C))
    on_kink = y * (X @ w + b) == 1
    span = -C * np.append(y[on_kink] @ X[on_kink], y[on_kink].sum())
    share = np.clip((for_b - flat[-1]) / span[-1], 0, 1) if span[-1] else 0
    if np.allclose(np.append(for_w, for_b), flat + share * span):
        return None
    valid = "one valid result is" if span[-1] else "expected"
    return f"{valid} {written((flat[:-1], flat[-1]))}"


def _biases(scores: Vector, y: Signs) -> tuple[float, float]:
    kinks = np.sort(y - scores)
    start = -np.count_nonzero(y > 0)
    slopes = start + np.arange(1, len(y) + 1)
    lowest = kinks[slopes >= 0][0]
    highest = kinks[slopes > 0][0]
    return lowest, highest


def _biases_of_equal_totals(scores: Vector, y: Signs) -> tuple[float, float]:
    kinks = y - scores
    totals = np.array([np.maximum(0, 1 - y * (scores + b)).sum() for b in kinks])
    best = kinks[totals == totals.min()]
    return best.min(), best.max()


def _train(X: Matrix, y: Signs, C: float, rate: float, steps: int) -> tuple[Vector, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    J = _objective(X, y, w, b, C, squared=False)
    best = w, b
    lowest = J
    for t in range(1, steps + 1):
        slope = _subgradient(X, y, w, b, C)
        size = rate / math.sqrt(t)
        w, b = w - size * slope[0], b - size * slope[1]
        J = _objective(X, y, w, b, C, squared=False)
        if lowest > J:
            best, lowest = (w, b), J
    return best


EXERCISES = [
    Exercise(
        "slack_report",
        reference=_report,
        examples=[
            floats(X=[[3], [0.5], [1]], y=[1, 1, -1], w=[1], b=0.0),
            floats(X=[[0], [1]], y=[1, 1], w=[1], b=0.0),
            floats(X=[[0.5], [0.25]], y=[], w=[1], b=0.0) | {"y": np.array([1, -1])},  # as loaded
        ],
        generate=_classifier,
        reals=["X", "w", "b"],
        steps={
            "scores": "scores",
            "margins": "functional margins",
            "slack": "slacks",
            "n_inside": "samples with slack, classified rightly",
            "n_wrong": "mistakes",
        },
        mistakes={
            "A slack is never negative: a margin above 1 earns nothing.": (
                Instead("np.maximum(0, 1 - margins)", "1 - margins")
            ),
            "That is the perceptron's loss. Slack begins below a functional margin of 1.": (
                Instead("1 - margins", "-margins")
            ),
            "A sample exactly on the boundary counts as right here. It is a mistake.": (
                Instead(">= 1", "> 1")
            ),
            "A sample exactly on the boundary is in neither count. It is a mistake.": (
                Instead(">= 1", "> 1", "~wrong", "(slack < 1)")
            ),
            "The mistakes are in both of your counts. The first is for right samples only.": (
                Instead(" & ~wrong", "")
            ),
        },
    ),
    Exercise(
        "soft_margin_objective",
        reference=_objective,
        examples=[
            floats(X=[[1], [0]], y=[-1, 1], w=[2], b=0.0, C=3.0, squared=False),
            floats(X=[[1], [0], [4]], y=[-1, 1, 1], w=[3], b=-1.0, C=2.0, squared=True),
        ],
        generate=lambda rng, size: _priced(rng, size) | {"squared": size % 2 == 0},
        reals=["X", "w", "b"],
        steps={
            "margins": "functional margins",
            "slack": "slacks",
            "losses": "loss of each sample",
            "penalty": "penalty",
            "J": "objective",
        },
        mistakes={
            "The penalty lacks its factor ½.": Instead(" / 2", ""),
            "The penalty has the length of w here. It needs the square of that length.": (
                Instead("w @ w", "np.sqrt(w @ w)")
            ),
            "The bias is penalised too. The penalty is on w alone.": (
                Instead("w @ w", "(w @ w + b * b)")
            ),
            MEAN: Instead("losses.sum()", "losses.mean()"),
            "Square each slack, and then add; not the other way round.": (
                Instead("slack**2", "slack.sum() ** 2")
            ),
            "Samples with no slack are charged, as when the square comes before the maximum.": (
                Instead("slack**2", "(1 - margins) ** 2")
            ),
            "`squared` has no effect on your result.": Instead("slack**2", "slack"),
        },
    ),
    Exercise(
        "hinge_subgradient",
        reference=_subgradient,
        examples=[
            floats(X=[[2]], y=[-1], w=[1], b=0.5, C=3.0),
            floats(X=[[1], [3]], y=[1, 1], w=[0.5], b=0.0, C=2.0),
            floats(X=[[1], [3]], y=[1, -1], w=[1], b=0.0, C=2.0),
            floats(X=[[1], [-1], [1], [-1]], y=[-1, 1, 1, -1], w=[0.5], b=1.0, C=0.5),
            # Given by hand, since varied inputs could put two samples on the kink.
            floats(X=[[0.25, -1.5], [-0.75, 0.5]], y=[1, -1], w=[0.25, -0.75], b=-0.375, C=0.25),
            {"X": np.array([[1, -2], [3, 1], [-1, 0]]), "y": np.array([1, -1, -1])}
            | floats(w=[0.25, -0.5], b=0.5, C=0.5),
            floats(X=[[0.25, -1.5], [-0.75, 0.5]], y=[1, -1], w=np.array([1, 2]), b=0.5, C=0.25),
        ],
        generate=_one_kink_at_most,
        verify=_verify_subgradient,
        steps={
            "margins": "functional margins",
            "slopes": "slope of the hinge at each (0 chosen on the kink)",
            "by_score": "slope of each loss in its score",
            "for_w": "part for w, with C and the penalty",
            "for_b": "part for b",
        },
        mistakes={
            **CHAIN_RULE,
            **{remark + KINK: mistake + STEEP for remark, mistake in CHAIN_RULE.items()},
            MISTAKES_ONLY: Instead("margins < 1", "margins < 0"),
            MISTAKES_ONLY + KINK: Instead("margins < 1", "margins <= 0"),
            EVERYONE: Instead("margins < 1", "margins < np.inf"),
        },
    ),
    Exercise(
        "squared_hinge_gradient",
        reference=_squared_gradient,
        examples=[
            floats(X=[[2]], y=[-1], w=[1], b=0.5, C=3.0),
            floats(X=[[1], [3]], y=[1, 1], w=[0.5], b=0.0, C=2.0),
        ],
        generate=_priced,
        reals=["X", "w", "b"],
        steps={
            "margins": "functional margins",
            "slack": "slacks",
            "slopes": "slope of each loss in its functional margin",
            "by_score": "slope of each loss in its score",
            "for_w": "part for w, with C and the penalty",
            "for_b": "part for b",
        },
        mistakes={
            "That is the plain hinge. Under a square, a larger slack counts for more.": (
                Instead("-2 * slack", "-1.0 * (slack > 0)")
            ),
            "The loss's part is half its size. The derivative of a square brings a factor 2.": (
                Instead("-2 * ", "-")
            ),
            **CHAIN_RULE,
            MISTAKES_ONLY: Instead("np.maximum(0, 1 - margins)", "(1 - margins) * (margins < 0)"),
            EVERYONE: Instead("np.maximum(0, 1 - margins)", "1 - margins"),
        },
    ),
    Exercise(
        "optimal_biases",
        reference=_biases,
        examples=[
            floats(scores=[-0.25, 0.25], y=[-1, 1]),
            floats(scores=[0, 5], y=[-1, 1]),
            floats(scores=[0, 0, 0], y=[-1, 1, 1]),
            floats(scores=[-1 / 128, 1 / 64, 500], y=[-1, 1, -1]),  # off any likely grid
            # Tenths are not exact in binary, so the totals at the two ends differ by rounding.
            floats(scores=[-0.8, -0.1], y=[-1, 1]),
            floats(scores=[0.3, -1.7, 0.6, 1.9], y=[-1, 1, 1, -1]),
        ],
        generate=_scores,
        reals=["scores"],
        steps={
            "kinks": "biases at which a loss bends, in order",
            "start": "slope of the total far to the left",
            "slopes": "slope after passing each kink in turn",
            "lowest": "where the total stops falling",
            "highest": "where it starts to rise",
        },
        mistakes={
            "Those are the middle kinks. They are best only if the classes are equally large.": (
                Instead("np.count_nonzero(y > 0)", "len(y) / 2")
            ),
            "That is one optimal bias, twice. How far does the flat floor reach?": (
                Instead("slopes > 0", "slopes >= 0")
            ),
            "The lowest bias comes first.": Instead("lowest, highest", "highest, lowest"),
            "The kinks are not at score − y. Solve y (score + b) = 1 for b again.": (
                Instead("y - scores", "scores - y")
            ),
            "A sample's loss bends where its functional margin is 1, not 0.": (
                Instead("y - scores", "-scores")
            ),
            "Far to the left, which class has slack? That sets the slope that you start from.": (
                Instead("y > 0", "y < 0")
            ),
            "Totals that are equal on paper can differ by rounding. Do you compare them with ==?": (
                _biases_of_equal_totals
            ),
        },
        forbidden=[SoftMarginSVM],
    ),
    Exercise(
        "subgradient_trainer",
        reference=_train,
        examples=[
            floats(X=[[-1], [2]], y=[-1, 1], C=1.0, rate=RATE, steps=1),
            floats(X=[[-1], [2]], y=[-1, 1], C=1.0, rate=RATE, steps=3),
            floats(X=[[-1], [2]], y=[-1, 1], C=1.0, rate=10 * RATE, steps=1),
            floats(
                X=[[-3.4], [-3.3], [-3.9], [-1.4], [-2.2]],
                y=[-1, 1, -1, -1, -1],
                C=2.0,
                rate=RATE,
                steps=2,
            ),
            # The last step lowers J, but not to its lowest.
            floats(X=[[-1], [2]], y=[-1, 1], C=1.0, rate=5 * RATE, steps=7),
            floats(
                X=[[-5.1, 4.1], [0, 1.8], [-0.2, 1.5]], y=[-1, 1, -1], C=4.0, rate=RATE, steps=2
            ),
            floats(
                X=[[-0.5], [0.8], [-3], [-1.4], [-2.2]],
                y=[-1, 1, -1, -1, -1],
                C=4.0,
                rate=RATE,
                steps=11,
            ),
            # Two steps come close in J, so a slip in J keeps the wrong one.
            floats(
                X=[[0], [1.7], [-0.2], [-1.1], [1.2]],
                y=[-1, 1, -1, -1, 1],
                C=0.5,
                rate=RATE,
                steps=8,
            ),
            floats(
                X=[[-0.7], [0.2], [1.2], [1.5], [-0.4]],
                y=[-1, 1, 1, 1, -1],
                C=0.5,
                rate=RATE,
                steps=8,
            ),
            floats(
                X=[[-1.3, -0.1], [2, 5.7], [-3.1, 0.9]], y=[-1, 1, 1], C=4.0, rate=RATE, steps=2
            ),
            # With unequal classes, the bias moves far.
            floats(
                X=[[-1], [2], [1], [3], [2.5], [4]],
                y=[-1, 1, 1, 1, 1, 1],
                C=4.0,
                rate=RATE,
                steps=3,
            ),
            floats(
                X=[[1], [-2], [-1], [-3], [-2.5], [-4]],
                y=[1, -1, -1, -1, -1, -1],
                C=4.0,
                rate=RATE,
                steps=3,
            ),
        ],
        generate=_training,
        reals=["X"],
        steps={
            "slope": "subgradient at each step, for w and b",
            "size": "step size",
            "w": "w, from the start",
            "b": "b, from the start",
            "J": "objective, from the start",
            "best": "best pair so far",
        },
        mistakes={
            "Those are the last weights, not the best. A step may raise J.": (
                Instead("return best", "return w, b")
            ),
            "That is the best b with the last w. `w -= ...` changes the kept w too.": (
                Instead("return best", "return w, best[1]")
            ),
            "The starting point is a candidate too.": Instead("lowest = J", "lowest = np.inf"),
            "The last step has no effect. Is it taken, and is its result compared with the best?": (
                Instead("steps + 1", "steps")
            ),
            "The steps do not shrink.": Instead(" / math.sqrt(t)", ""),
            "The steps shrink like 1 / t, but 1 / √t was asked for.": Instead("math.sqrt(t)", "t"),
            "The bias never moves.": Instead(" - size * slope[1]", ""),
            NO_PENALTY: Instead("slope[0]", "(slope[0] - w)"),
            MEAN: Instead("b, C)", "b, C / len(y))"),
            NO_C: Instead("b, C)", "b, 1)"),
        },
        forbidden=[SoftMarginSVM],
    ),
]
