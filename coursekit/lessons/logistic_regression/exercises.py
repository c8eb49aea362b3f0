"""Checks for sheet 03."""

from collections.abc import Callable

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.solvers.logistic import losses, objective
from coursekit.textbook import logistic

READY_MADE = [logistic, losses, objective]
PENALISED_BIAS = "The bias is penalised too. The penalty is on w alone."
NO_PENALTY = "The penalty has been left out."
NO_C = "That would be right for C = 1. Which term does C multiply?"
MEAN = "The losses are averaged, but the objective adds them up."


def _sigmoid(f: Vector) -> Vector:
    log_denominators = np.logaddexp(0, -f)
    p = np.exp(-log_denominators)
    return p


def _model(rng: np.random.Generator, size: int) -> Inputs:
    n, d = size + 1, 1 + size % 3
    return {
        "X": rng.integers(-3, 4, (n, d)).astype(float),
        "y": rng.choice([-1.0, 1.0], n),
        "w": rng.integers(-2, 3, d) / 2,
        "b": int(rng.integers(-2, 3)) / 2,
        "C": float(rng.choice([0.5, 2, 10])),
    }


def _objective(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> float:
    scores = X @ w + b
    functional_margins = y * scores
    each_loss = np.logaddexp(0, -functional_margins)
    loss_term = C * each_loss.sum()
    penalty = w @ w / 2
    J = penalty + loss_term
    return J


def _gradient(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> tuple[Vector, float]:
    scores = X @ w + b
    p = _sigmoid(scores)
    targets = (y + 1) / 2
    errors = p - targets
    weighted = C * errors
    loss_part = weighted @ X
    grad_w = w + loss_part
    grad_b = weighted.sum()
    return grad_w, grad_b


def _bowl(curvatures: list[int], w: list[int], rate: float, steps: int) -> Inputs:
    """Whole numbers and halved rates keep all sums exact, so rounding decides no comparison."""

    def objective(w: Vector) -> float:
        return np.sum(curvatures * np.square(w)) / 2

    def gradient(w: Vector) -> Vector:
        return np.multiply(curvatures, w)

    objective.__name__ = f"(lambda w: sum({curvatures} * w**2) / 2)"  # as a message shows them
    gradient.__name__ = f"(lambda w: {curvatures} * w)"
    return floats(objective=objective, gradient=gradient, w=w, rate=rate, steps=steps)


def _random_bowl(rng: np.random.Generator, size: int) -> Inputs:
    curvatures, w = rng.choice([1, 3, 5, 7, 11], 1 + size % 3), rng.integers(1, 9, 1 + size % 3)
    return _bowl(curvatures.tolist(), w.tolist(), 2.0 ** int(rng.integers(-2, 3)), 1 + size % 4)


def _descend(
    objective: Callable, gradient: Callable, w: Vector, rate: float, steps: int
) -> tuple[Vector, float]:
    for _ in range(steps):
        value, slope = objective(w), gradient(w)
        tried = w - rate * slope
        tried_value = objective(tried)
        while tried_value > value:
            rate = rate / 2
            tried = w - rate * slope
            tried_value = objective(tried)
        w = tried
    result = w, rate
    return result


def _before_newton(rng: np.random.Generator, size: int) -> Inputs:
    X, _, w, b, C = _model(rng, size + 8).values()  # so many rows that even C H has an inverse
    grad_w, grad_b = rng.integers(-4, 5, len(w)).astype(float), float(rng.integers(1, 5))
    return {"X": X, "w": w, "b": b, "C": C, "grad_w": grad_w, "grad_b": grad_b}


def _newton(
    X: Matrix, w: Vector, b: float, C: float, grad_w: Vector, grad_b: float
) -> tuple[Vector, float]:
    X_aug = np.column_stack([X, np.ones(len(X))])
    p = _sigmoid(X @ w + b)
    curvatures = p * (1 - p)
    loss_part = C * (X_aug.T * curvatures) @ X_aug
    H = loss_part + np.diag([1] * len(w) + [0])
    step = np.linalg.solve(H, -np.append(grad_w, grad_b))
    result = w + step[:-1], b + step[-1]
    return result


def _unlinked(H: Matrix) -> Matrix:
    """The Hessian without the entries that link w and b."""
    is_w = np.arange(len(H)) < len(H) - 1
    return H * (is_w[:, None] == is_w)


def _to_raw(w: Vector, b: float, mean: Vector, scale: Vector) -> tuple[Vector, float]:
    w_raw = w / scale
    shift = float(w_raw @ mean)
    b_raw = b - shift
    return w_raw, b_raw


def _standardised_model(rng: np.random.Generator, size: int) -> Inputs:
    w, mean = rng.integers(-6, 7, (2, 1 + size // 2)).astype(float)
    scale = rng.choice([0.5, 2, 4, 10], len(w))
    return {"w": w, "b": float(rng.integers(-3, 4)), "mean": mean, "scale": scale}


EXERCISES = [
    Exercise(
        "stable_sigmoid",
        reference=_sigmoid,
        examples=[
            *(floats(f=[f]) for f in (0, 2, -2, -50, -710, 800, -800)),
            floats(f=[-800, 800]),
            floats(f=[800, -710]),
        ],
        generate=lambda rng, size: {"f": rng.integers(-9, 10, size) * rng.choice([0.5, 9], size)},
        large=["f"],
        steps={
            "log_denominators": "logarithm of the usual formula's denominator",
            "p": "σ of each score",
        },
        mistakes={
            "exp(−f) overflows for a very negative score. Find another form for those.": (
                lambda f: 1 / (1 + np.exp(-f))
            ),
            "exp(f) overflows for a large score, and inf / inf is nan. Each sign needs its form.": (
                lambda f: np.exp(f) / (1 + np.exp(f))
            ),
            "1 minus a number near 1 loses a tiny result. Compute it without a subtraction.": (
                lambda f: 1 - 1 / (1 + np.exp(f))
            ),
            "1 plus a tanh near −1 loses a tiny result. Compute it without a subtraction.": (
                lambda f: (1 + np.tanh(f / 2)) / 2
            ),
            "That is σ(−f). A large score should give a probability near 1.": Instead("-f", "f"),
            "That is σ(|f|). A negative score needs another numerator.": Instead("-f", "-abs(f)"),
            "The first score picks the formula for the whole array. Each score needs its own.": (
                lambda f: 1 / (1 + np.exp(-f)) if f[0] >= 0 else np.exp(f) / (1 + np.exp(f))
            ),
        },
        forbidden=READY_MADE,
        atol=0,
    ),
    Exercise(
        "logistic_objective",
        reference=_objective,
        examples=[
            floats(X=[[1]], y=[1], w=[2], b=-2.0, C=3.0),
            floats(X=[[1]], y=[-1], w=[2], b=1.0, C=1.0),
            floats(X=[[900], [-900]], y=[-1, -1], w=[1], b=0.0, C=1.0),
            floats(X=[[-2, 2], [3, -3]], y=[1, 1], w=[0, 0], b=0.0, C=10.0),
        ],
        generate=_model,
        reals=["w", "b"],
        large=["X"],
        steps={
            "scores": "score of each sample",
            "functional_margins": "functional margin of each",
            "each_loss": "loss of each",
            "loss_term": "the losses' term, with C",
            "penalty": "the penalty",
            "J": "the objective",
        },
        mistakes={
            "exp overflows on a sample far on the wrong side. See the lesson's first trap.": (
                Instead("logaddexp(0, -functional_margins)", "log(1 + np.exp(-functional_margins))")
            ),
            PENALISED_BIAS: Instead("w @ w", "(w @ w + b**2)"),
            NO_PENALTY: Instead("penalty + ", ""),
            NO_C: Instead("C * ", ""),
            MEAN: Instead(".sum()", ".mean()"),
            "The penalty lacks its factor ½.": Instead(" / 2", ""),
            "The penalty needs the square of the length of w.": Instead("w @ w", "np.sqrt(w @ w)"),
            "Samples on their own side pay the most. Look at the sign in the exponent.": (
                Instead("-functional_margins", "functional_margins")
            ),
            "The labels are not used.": Instead("y * scores", "scores"),
            "The label must multiply the whole score, the bias included.": (
                Instead("y * scores", "y * (X @ w) + b")
            ),
            "That formula is for targets 0 and 1, but y holds −1 and +1.": Instead(
                "np.logaddexp(0, -functional_margins)",
                "y * np.logaddexp(0, -scores) + (1 - y) * np.logaddexp(0, scores)",
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "logistic_gradient",
        reference=_gradient,
        examples=[
            floats(X=[[1, 2]], y=[1], w=[0, 0], b=0.0, C=1.0),
            floats(X=[[1]], y=[-1], w=[2], b=-2.0, C=4.0),
            floats(X=[[900], [-900]], y=[-1, -1], w=[1], b=0.0, C=1.0),
        ],
        generate=_model,
        reals=["X", "w", "b"],
        steps={
            "scores": "score of each sample",
            "p": "its probability of class +1",
            "errors": "its error, against the target 0 or 1",
            "loss_part": "the losses' part of the gradient by w",
            "grad_w": "with the penalty's part",
            "grad_b": "the derivative by b",
        },
        mistakes={
            "That takes y itself for the targets. The error is p − t, with targets 0 and 1.": (
                Instead("(y + 1) / 2", "y")
            ),
            "The loss's part has the opposite sign. A gradient points uphill.": (
                Instead("p - targets", "targets - p")
            ),
            PENALISED_BIAS: Instead("grad_b = ", "grad_b = b + "),
            NO_PENALTY: Instead("w + loss_part", "loss_part"),
            NO_C: Instead("C * ", "1 * "),
            MEAN: Instead("* errors", "* errors / len(y)"),
            "C is missing from the derivative by b.": Instead(".sum()", ".sum() / C"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "cautious_descent",
        reference=_descend,
        examples=[
            _bowl([3], [4], 2.0, 2),
            _bowl([3], [4], 0.25, 1),
            _bowl([1], [4], 2.0, 1),
            _bowl([1, 7], [64, 1], 0.5, 4),
            *(_bowl([c], [1], 0.5, 4) for c in (3, 5, 7, 11)),
            *(_bowl([c], [7], 4.0, 4) for c in (1, 3, 7)),
            _bowl([1, 11], [7, 1], 4.0, 4),
            _bowl([3, 11], [8, 1], 0.5, 3),
            _bowl([5, 11, 11], [4, 4, 1], 1.0, 3),
        ],
        generate=_random_bowl,
        reals=["w"],
        steps={
            "value": "objective before each step",
            "slope": "gradient before each step",
            "tried": "each point tried",
            "tried_value": "objective at that point",
            "w": "w after each step",
            "result": "the final w and rate",
        },
        mistakes={
            "The rate is never halved.": Instead("tried_value > value", "False"),
            "A step that leaves the objective as it was does not raise it, and is taken.": (
                Instead("> value", ">= value and slope.any()")
            ),
            "One halving may not be enough. Test the shorter step as well.": Instead("while", "if"),
            "A step that was refused is counted. Only steps that are taken count.": (
                Instead("while", "if refused :=", "w = tried", "w = w if refused else tried")
            ),
            "The rate starts afresh at each step. Once halved, it should stay so.": (
                Instead("_ in range(steps)", "rate in [rate] * steps")
            ),
            "Each step is compared with the objective at the start, not at the current w.": (
                Instead("_ in range(steps)", "w0 in [w] * steps", "objective(w)", "objective(w0)")
            ),
        },
    ),
    Exercise(
        "standardised_to_raw",
        reference=_to_raw,
        examples=[
            floats(w=[6], b=1.0, mean=[10], scale=[2]),
            floats(w=[-5, 1], b=2.0, mean=[2, -2], scale=[10, 2]),
            floats(w=np.array([3]), b=1.0, mean=np.array([1]), scale=np.array([2])),
        ],
        generate=_standardised_model,
        reals=["w", "b", "mean"],
        steps={
            "w_raw": "weights for the raw features",
            "shift": "what they add to the score at the mean",
            "b_raw": "bias for the raw features",
        },
        mistakes={
            "The bias is left as it was, but subtracting the mean moves it too.": (
                Instead("b - shift", "b")
            ),
            "The mean has to be divided by the scale too, on its way into the bias.": (
                Instead("w_raw @ mean", "w @ mean")
            ),
            "The mean's part of the bias has the wrong sign.": Instead("b - shift", "b + shift"),
            "That multiplies by the scale. A raw feature with a large spread needs less weight.": (
                Instead("w / scale", "w * scale")
            ),
        },
    ),
    Exercise(
        "logistic_newton_step",
        reference=_newton,
        examples=[
            floats(X=[[2]], w=[0], b=0.0, C=4.0, grad_w=[-4], grad_b=-2.0),
            floats(X=[[0], [1]], w=[1], b=-1.0, C=2.0, grad_w=[1], grad_b=1.0),
        ],
        generate=_before_newton,
        reals=["X", "w", "b", "grad_w", "grad_b"],
        steps={
            "p": "each sample's probability of class +1",
            "curvatures": "curvature of its loss",
            "loss_part": "the losses' part of the Hessian, b last",
            "H": "with the penalty's part",
            "step": "the step, b last",
            "result": "w and b afterwards",
        },
        mistakes={
            "The Hessian has a 1 added for the bias too. The penalty is on w alone.": (
                Instead("+ [0]", "+ [1]")
            ),
            NO_PENALTY: Instead("[1] * ", "[0] * "),
            NO_C: Instead("C * ", ""),
            "The step goes uphill. What is on the right side of Newton's equation?": (
                Instead("-np.append", "np.append")
            ),
            "That is the step. The weights after the step are needed.": (
                Instead("w + step", "step", "b + step", "step")
            ),
            "w and b are solved for separately, but the Hessian has entries that link them.": (
                Instead("solve(H", "solve(_unlinked(H)")
            ),
            "That takes p for a sample's curvature. What is the derivative of σ?": (
                Instead("p * (1 - p)", "p")
            ),
        },
        forbidden=READY_MADE,
    ),
]
