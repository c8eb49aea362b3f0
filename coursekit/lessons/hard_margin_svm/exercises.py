"""Checks for sheet 05."""

from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.checks.values import numbers
from coursekit.core.arrays import Matrix, Signs, Vector
from coursekit.geometry import margin
from coursekit.models.hard_margin import HardMarginSVM
from coursekit.models.soft_margin import SoftMarginSVM

READY_MADE = [margin, HardMarginSVM, SoftMarginSVM]
norm = np.linalg.norm


def _any_classifier(rng: np.random.Generator, size: int) -> Inputs:
    d = 1 + size % 3
    return {
        "X": rng.integers(-5, 6, (size + 1, d)).astype(float),
        "y": rng.choice([-1.0, 1.0], size + 1),
        "w": rng.choice([-4.0, -3, -2, -1, 1, 2, 3, 4], d),
        "b": rng.integers(-3, 3) + 0.5,  # so that no sample is on the boundary
    }


def _correct_classifier(rng: np.random.Generator, size: int) -> Inputs:
    X, _, w, b = _any_classifier(rng, size).values()
    return {"X": X, "y": np.sign(X @ w + b), "w": w, "b": b}


def _optimal_classifier(rng: np.random.Generator, size: int) -> Inputs:
    """Two samples face each other across the margin, which makes it the widest."""
    y = np.append([-1.0, 1.0], rng.choice([-1.0, 1.0], size))
    across = y * np.append([1, 1], rng.choice([1, 1, 1.002, 1.5, 2, 3], size))
    along = np.append([0, 0], rng.integers(-3, 4, size))
    normal, centre = rng.choice([-0.7, -0.3, 0.1, 0.6, 0.9], 2), rng.integers(-3, 4, 2)
    X = centre + np.outer(across, normal) + np.outer(along, [-normal[1], normal[0]])
    w, order = normal * rng.choice([1e-9, 0.1, 3, 1e4]), rng.permutation(size + 2)
    return {"X": X[order], "y": y[order], "w": w, "b": float(-w @ centre)}


def _two_points(rng: np.random.Generator, size: int) -> Inputs:
    negative = rng.integers(-5, 6, 1 + size % 4).astype(float)
    return {"negative": negative, "positive": negative + rng.choice([-3, -1, 2, 4], len(negative))}


def _whole(**inputs: Any) -> Inputs:
    """An example in which each list becomes an array of integers."""
    return {name: np.array(v) if isinstance(v, list) else v for name, v in inputs.items()}


def _margin(X: Matrix, y: Signs, w: Vector, b: float) -> float:
    scores = X @ w + b
    margins = y * scores
    smallest = margins.min()
    length = norm(w)
    rho = smallest / length
    return rho


def _canonical(X: Matrix, y: Signs, w: Vector, b: float) -> tuple[Vector, float]:
    scores = X @ w + b
    margins = y * scores
    smallest = margins.min()
    new_w = w / smallest
    new_b = b / smallest
    return new_w, new_b


def _canonical_in_place(X: Matrix, y: Signs, w: Vector, b: float) -> tuple[Vector, float]:
    smallest = np.min(y * (X @ w + b))
    w /= smallest
    return w, b / smallest


def _worst(X: Matrix, y: Signs, w: Vector, b: float) -> tuple[int, Vector]:
    scores = X @ w + b
    distances = y * scores / norm(w)
    i = int(distances.argmin())
    change = -scores[i]
    delta = change * w / (w @ w)
    return i, delta


def _verify_worst(result: Any, X: Matrix, y: Signs, w: Vector, b: float) -> str | None:
    i, delta = result[0], numbers(result[1])
    if len(result) != 2 or i not in range(len(X)) or delta is None or delta.shape != w.shape:
        return f"a row number and a move of shape {w.shape} are needed"
    score, shortest = (X[int(i)] + delta) @ w + b, _margin(X, y, w, b)
    if not abs(score) < 1e-6:
        return f"after that move the sample has the score {score:.4g}, not 0"
    if norm(delta) > shortest + 1e-6:
        return f"that move has length {norm(delta):.4g}, and one of length {shortest:.4g} is enough"
    return None


def _support(X: Matrix, y: Signs, w: Vector, b: float) -> set[int]:
    margins = y * (X @ w + b)
    smallest = margins.min()
    excess = margins / smallest - 1
    near = excess < 1e-6
    rows = set(np.flatnonzero(near).tolist())
    return rows


def _two_point(negative: Vector, positive: Vector) -> tuple[Vector, float]:
    v = positive - negative
    w = 2 * v / (v @ v)
    midpoint = (positive + negative) / 2
    b = float(-w @ midpoint)
    return w, b


def _by_any_anchor(weights: dict[str, str]) -> dict[str, Instead]:
    """A wrong w gives a different b from each equation that a student may solve for it."""
    biases = {
        "": "-w @ midpoint",
        " Try the negative sample.": "1 - w @ positive",
        " Try the positive sample.": "-1 - w @ negative",
    }
    return {
        remark + aside: Instead("2 * v / (v @ v)", w, "-w @ midpoint", b)
        for remark, w in weights.items()
        for aside, b in biases.items()
    }


def _box(X: Matrix, y: Signs, w: Vector, b: float) -> float:
    margins = y * (X @ w + b)
    smallest = margins.min()
    effects = abs(w)
    reach = effects.sum()
    r = smallest / reach
    return r


# Varied inputs would not stay correctly classified, so these kinds are given by hand.
FRACTIONS = floats(X=[[0.5, -0.25], [-0.25, 0.5], [2.5, 0]], y=[1, -1, 1], w=[0.25, -0.5], b=0.125)
INTEGERS = _whole(X=[[3, -1], [-2, 2], [4, -3]], y=[1, -1, 1], w=[2, -3], b=-2)
CUT_OFF = "Fractions are cut off when the inputs are integers. Keep the result in floats."
TOLERANCE = "Tiny scores all lie within a fixed amount of each other, as np.isclose finds too."
NOT_CANONICAL = "The scale need not be canonical, so the margin boundaries need not be at ±1."

EXERCISES = [
    Exercise(
        "hyperplane_margin",
        reference=_margin,
        examples=[
            floats(X=[[3], [0]], y=[1, -1], w=[2], b=-2.0),
            floats(X=[[3], [0]], y=[-1, -1], w=[2], b=-2.0),
            floats(X=[[3, 4], [0, 0]], y=[1, -1], w=[3, 4], b=-5.0),
            floats(X=[[2000], [-3000]], y=[1, -1], w=[2], b=0.0),
        ],
        generate=_any_classifier,
        reals=["X"],
        large=["w", "b"],
        steps={
            "scores": "scores",
            "margins": "functional margins",
            "smallest": "the smallest of them",
            "length": "length of w",
            "rho": "the margin",
        },
        mistakes={
            "That is a functional margin, not yet a distance. It doubles with w and b.": (
                Instead(" / length", "")
            ),
            "It hides mistakes, as an absolute value does. A mistake makes the margin negative.": (
                Instead("y * scores", "abs(scores)")
            ),
            "The bias has to be divided by the length of w too.": Instead("+ b", "+ b * norm(w)"),
            "That divides by the square of the length of w.": Instead("/ length", "/ length**2"),
            "The bias is no part of the length of w.": (
                Instead("= norm(w)", "= np.hypot(norm(w), b)")
            ),
            "1 / ‖w‖ is the margin only in the canonical scale.": Instead("smallest /", "1 /"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "canonical_scale",
        reference=_canonical,
        examples=[floats(X=[[4], [0]], y=[1, -1], w=[3], b=-4.0), FRACTIONS, INTEGERS],
        generate=_correct_classifier,
        steps={
            "scores": "scores",
            "margins": "functional margins",
            "smallest": "the smallest of them",
            "new_w": "w in the canonical scale",
            "new_b": "b in the canonical scale",
        },
        mistakes={
            "That gives w the length 1. It is the smallest functional margin that should be 1.": (
                Instead("margins.min()", "norm(w)")
            ),
            "That divides by the margin, a distance. Which number has to become 1?": (
                Instead("margins.min()", "margins.min() / norm(w)")
            ),
            "That divides by the smallest score, not the smallest functional margin.": (
                Instead("y * scores", "scores")
            ),
            "Scaling w without b moves the boundary.": Instead("b / smallest", "b"),
            "An array of integers cannot be divided in place, and `w /= ...` changes its input. "
            "Make a new array.": _canonical_in_place,
            CUT_OFF: Instead("return new_w", "return new_w.astype(w.dtype)"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "worst_perturbation",
        reference=_worst,
        examples=[
            floats(X=[[4], [0]], y=[1, -1], w=[2], b=-2.0),
            floats(X=[[2], [-3]], y=[1, -1], w=[2], b=-2.0),
            floats(X=[[3, 4], [0, 0]], y=[1, -1], w=[3, 4], b=-5.0),
            floats(X=[[3], [-1], [1]], y=[-1, 1, -1], w=[-1], b=0.5),
            FRACTIONS,
            INTEGERS,
        ],
        generate=_correct_classifier,
        verify=_verify_worst,
        steps={
            "scores": "scores",
            "distances": "distances from the boundary",
            "i": "row of a nearest sample",
            "change": "change that its score needs",
            "delta": "shortest move with that effect",
        },
        mistakes={
            "That move leads away from the boundary.": Instead("-scores[i]", "scores[i]"),
            "The length is off by a factor ‖w‖. What is ⟨w, δ⟩ for your δ?": (
                Instead("(w @ w)", "norm(w)")
            ),
            "A step of t · w changes the score by t‖w‖², not by t.": Instead(" / (w @ w)", ""),
            "Negative samples move the wrong way. They must go along w, not against it.": (
                Instead("-scores[i]", "-abs(scores[i])")
            ),
            "That is where the sample ends up. The move that takes it there is needed.": (
                Instead("i, delta", "i, X[i] + delta")
            ),
            "That takes the sample with the lowest score, which need not be the nearest.": (
                Instead("y * scores", "scores")
            ),
            CUT_OFF: Instead("i, delta", "i, delta.astype(w.dtype)"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "support_rows",
        reference=_support,
        examples=[
            floats(X=[[0], [2], [5]], y=[-1, 1, 1], w=[3], b=-3.0),
            floats(X=[[0.1], [0.7], [0.9]], y=[-1, 1, 1], w=[1], b=-0.4),
            floats(X=[[0], [2], [5]], y=[-1, 1, 1], w=[1e-9], b=-1e-9),
            floats(X=[[0], [2], [5]], y=[-1, 1, 1], w=[1], b=-1.0),  # canonical already
            floats(X=[[-1000], [1000], [1000.0005]], y=[-1, 1, 1], w=[1], b=0.0),
            # One sample just within the millionth, and two beyond it.
            floats(
                X=[[-1], [1], [1.0000008], [1.0000012], [1.00005]], y=[-1, 1, 1, 1, 1], w=[8], b=0.0
            ),
            _whole(X=[[0, 0], [4, 0], [5, 3], [0, -2]], y=[-1, 1, 1, -1], w=[3, 0], b=-6),
        ],
        generate=_optimal_classifier,
        steps={
            "margins": "functional margins",
            "smallest": "the smallest of them",
            "excess": "excess over it, as a share of it",
            "rows": "rows with less than a millionth",
        },
        mistakes={
            "It forgives more than a millionth of the margin, as np.isclose would.": (
                Instead("1e-6", "1e-5")
            ),
            "It forgives far more than a millionth of the margin.": Instead("1e-6", "1e-3"),
            "It forgives less than a millionth of the margin.": Instead("1e-6", "1e-9"),
            NOT_CANONICAL: Instead("excess < 1e-6", "np.isclose(margins, 1)"),
            f"{NOT_CANONICAL} Rescale first.": Instead("margins / smallest", "margins"),
            "Rounding makes equal scores differ in their last digits. Allow a tolerance.": (
                Instead("excess < 1e-6", "margins == smallest")
            ),
            f"{TOLERANCE} Rescale first.": Instead("/ smallest - 1", "- smallest"),
            f"{TOLERANCE} Rescale, and allow a millionth.": (
                Instead("excess < 1e-6", "np.isclose(margins, smallest)")
            ),
            "It gives only one row, as argmin does, but several samples are equally near.": (
                Instead("excess < 1e-6", "np.arange(len(y)) == margins.argmin()")
            ),
            "That is a mask of True and False. Row numbers are needed: see np.flatnonzero.": (
                Instead("return rows", "return near")
            ),
            "The row numbers are wrapped, as in the tuple from np.where. See np.flatnonzero.": (
                Instead("return rows", "return np.where(near)")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "two_point_svm",
        reference=_two_point,
        examples=[
            floats(negative=[1], positive=[5]),
            floats(negative=[0, 0], positive=[3, 4]),
            floats(negative=[-1], positive=[1]),
            floats(negative=[4], positive=[3]),
            # Given by hand, since varied samples could coincide.
            floats(negative=[0.25, -0.5], positive=[-0.125, 0.25]),
            _whole(negative=[1, -2, 0], positive=[2, 1, -1]),
        ],
        generate=_two_points,
        steps={
            "v": "from the negative sample to the positive",
            "w": "shortest w that puts their scores 2 apart",
            "midpoint": "point halfway between them",
            "b": "b that puts it on the boundary",
        },
        mistakes={
            **_by_any_anchor(
                {
                    "w points the right way, but its scale must give scores of ±1.": "v",
                    "Your two scores differ by 1, but −1 and +1 are further apart.": "v / (v @ v)",
                    "Your w always has length 2. A wider gap needs a shorter w.": "2 * v / norm(v)",
                    "That divides entry by entry, which does not undo an inner product.": "2 / v",
                }
            ),
            "w must point towards the positive sample.": Instead("2 * v /", "-2 * v /"),
            "b has the wrong sign. What is the score of the midpoint?": Instead("-w @", "w @"),
            "With b = 0 the boundary passes through the origin, not between the samples.": (
                Instead("-w @ midpoint", "0")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "box_robustness",
        reference=_box,
        examples=[
            floats(X=[[1, 1]], y=[1], w=[3, 4], b=0.0),
            floats(X=[[1, 1], [0, 3]], y=[1, -1], w=[2, -1], b=0.5),
            FRACTIONS,
            INTEGERS,
        ],
        generate=_correct_classifier,
        steps={
            "margins": "functional margins",
            "smallest": "the smallest of them",
            "effects": "most that each feature can change a score, if r is 1",
            "reach": "most that all can change it together",
            "r": "r that reaches the boundary",
        },
        mistakes={
            "That is the ordinary margin, for a disc. The corners of a box reach further.": (
                Instead("effects.sum()", "norm(w)")
            ),
            "That moves only the feature with the largest weight. All of them may move at once.": (
                Instead("effects.sum()", "effects.max()")
            ),
            "Weights of opposite sign do not cancel: each feature may move its own way.": (
                Instead("abs(w)", "w")
            ),
            "That box is safe, but too small, unless w points exactly at one of its corners.": (
                Instead("effects.sum()", "norm(w) * np.sqrt(len(w))")
            ),
        },
    ),
]
