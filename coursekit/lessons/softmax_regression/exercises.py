"""Checks for sheet 04."""

import numpy as np

from coursekit import metrics
from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.core.arrays import Indices, Labels, Matrix, Vector
from coursekit.lessons.logistic_regression.exercises import MEAN, NO_C, NO_PENALTY, READY_MADE

ANIMALS = np.array(["ant", "bee", "cat", "dog", "eel"])
PENALISED_BIASES = "The biases are penalised too. The penalty is on W alone."
WRONG_AXIS = "The columns sum to 1, but the rows should: a row holds the classes of one sample."
OVERFLOW = "exp overflows on large scores. Which change to a row leaves its probabilities alone?"
FLAT_MAXIMA = Instead("F.max(axis=1, keepdims=True)", "F.max(axis=1)")
FLAT_SUMS = Instead("powers.sum(axis=1, keepdims=True)", "powers.sum(axis=1)")
ONE_MAXIMUM = Instead("F.max(axis=1, keepdims=True)", "F.max()")
ONE_SUM = Instead("powers.sum(axis=1, keepdims=True)", "powers.sum()")


def _named(rng: np.random.Generator, size: int) -> Inputs:
    classes = rng.permutation(ANIMALS)[: 2 + size % 4]
    return {"labels": rng.choice(classes, size), "classes": classes}


def _code(labels: Labels, classes: Labels) -> Matrix:
    matches = labels[:, None] == classes
    columns = matches.argmax(axis=1)
    T = np.eye(len(classes))[columns]
    return T


def _scores(rng: np.random.Generator, size: int) -> Inputs:
    offsets = rng.integers(-1, 2, (size, 1)) * 1000.0 * (size > 3)
    return {"F": rng.integers(-3, 4, (size, 2 + size % 3)) + offsets}


def _softmax(F: Matrix) -> Matrix:
    largest = F.max(axis=1, keepdims=True)
    shifted = F - largest
    powers = np.exp(shifted)
    totals = powers.sum(axis=1, keepdims=True)
    P = powers / totals
    return P


def _log_softmax(F: Matrix) -> Matrix:
    return F - np.logaddexp.reduce(F, axis=1, keepdims=True)


def _naive_softmax(F: Matrix) -> Matrix:
    return np.exp(F) / np.exp(F).sum(axis=1, keepdims=True)


def _example(y: list[int], **others: object) -> Inputs:
    inputs = floats(**others)
    return {"X": inputs.pop("X"), "y": np.array(y), **inputs}


def _model(rng: np.random.Generator, size: int) -> Inputs:
    n, d, K = size + 1, 1 + size % 3, 2 + size % 4
    return {
        "X": rng.integers(-3, 4, (n, d)).astype(float),
        "y": rng.integers(K, size=n),
        "W": rng.integers(-2, 3, (K, d)) / 2,
        "b": rng.integers(-2, 3, K) / 2,
        "C": float(rng.choice([0.5, 2, 10])),
    }


MODELS = [
    _example([0], X=[[2]], W=[[1], [-1]], b=[-2, 2], C=4.0),
    _example([2], X=[[1]], W=[[1], [0], [2]], b=[0, 1, 0], C=1.0),
    _example([0], X=[[1]], W=[[1], [1]], b=[1000, 1001], C=1.0),
    _example([1, 1], X=[[900], [-900]], W=[[1], [0]], b=[0, 0], C=1.0),
]


def _objective(X: Matrix, y: Indices, W: Matrix, b: Vector, C: float) -> float:
    F = X @ W.T + b
    logs = _log_softmax(F)
    losses = -logs[np.arange(len(y)), y]
    penalty = np.sum(W**2) / 2
    J = penalty + C * losses.sum()
    return J


def _gradient(X: Matrix, y: Indices, W: Matrix, b: Vector, C: float) -> tuple[Matrix, Vector]:
    F = X @ W.T + b
    P = _softmax(F)
    T = np.eye(len(W))[y]
    errors = P - T
    weighted = C * errors
    grad_W = W + weighted.T @ X
    grad_b = weighted.sum(axis=0)
    return grad_W, grad_b


def _predictions(rng: np.random.Generator, size: int) -> Inputs:
    K = 2 + size % 3
    return {
        "y_true": rng.integers(K, size=size + 2),
        "y_pred": rng.integers(K, size=size + 2),
        "K": K,
    }


def _confusion(y_true: Indices, y_pred: Indices, K: int) -> Matrix:
    cells = np.column_stack([y_true, y_pred])
    counts = np.zeros((K, K))
    for row, column in cells:
        counts[row, column] += 1
    return counts


def _shares(rng: np.random.Generator, size: int) -> Inputs:
    K = 2 + size % 4
    old, new = (1 + rng.multinomial(20 - K, np.full(K, 1 / K), size=2)) / 20
    b = rng.integers(-3, 4, K).astype(float)
    return {"b": b, "old_shares": old, "new_shares": new}


def _new_biases(b: Vector, old_shares: Vector, new_shares: Vector) -> Vector:
    ratios = new_shares / old_shares
    changes = np.log(ratios)
    shifted = b + changes
    centred = shifted - shifted.mean()
    return centred


EXERCISES = [
    Exercise(
        "one_of_k",
        reference=_code,
        examples=[
            {"labels": ANIMALS[[2, 0, 2]], "classes": ANIMALS[[2, 1, 0]]},
            {"labels": ANIMALS[[0, 1]], "classes": ANIMALS[[1, 0]]},
        ],
        generate=_named,
        steps={
            "columns": "column of each label, counted from 0",
            "T": "targets, a row for each label",
        },
        mistakes={
            "The columns are in sorted order, but they should follow `classes`.": (
                Instead("== classes", "== np.sort(classes)")
            ),
            "The columns come from the labels. A class that does not occur needs its column too.": (
                Instead("== classes", "== np.unique(labels)", "len(classes)", "matches.shape[1]")
            ),
            "The labels that occur are numbered in sorted order, as by np.unique. Use `classes`.": (
                Instead("== classes", "== np.unique(labels)")
            ),
            "These are the numbers of the classes. Each must become a row of K targets.": (
                Instead("np.eye(len(classes))[columns]", "columns")
            ),
        },
    ),
    Exercise(
        "confusion_counts",
        reference=_confusion,
        examples=[
            {"y_true": np.array([0, 0, 1]), "y_pred": np.array([1, 1, 1]), "K": 2},
            {"y_true": np.array([0, 0]), "y_pred": np.array([0, 1]), "K": 3},
        ],
        generate=_predictions,
        steps={"cells": "row and column of each sample", "counts": "counts, sample by sample"},
        mistakes={
            "No count gets above 1. Does each sample add to its cell? Booleans cannot count, and "
            "with arrays as indices, += adds only once to each cell.": Instead("+= 1", "= 1"),
            "A class that does not occur still needs its row and column. Use K.": (
                Instead("(K, K)", "(cells.max() + 1,) * 2")
            ),
            "Only the right answers are counted. The errors belong off the diagonal.": (
                Instead("in cells", "in cells[y_true == y_pred]")
            ),
        },
        forbidden=[metrics],
    ),
    Exercise(
        "stable_softmax",
        reference=_softmax,
        examples=[
            floats(F=[[0, 1]]),
            floats(F=[[1000, 1001]]),
            floats(F=[[0, 2000]]),
            floats(F=[[2000, 0]]),
            floats(F=[[0, 1], [3, 5]]),
            floats(F=[[1000, 1000], [0, 1]]),
        ],
        generate=_scores,
        large=["F"],
        steps={
            "largest": "largest score of each row",
            "shifted": "scores relative to it",
            "powers": "their exponentials",
            "totals": "total of each row",
            "P": "probabilities",
        },
        mistakes={
            OVERFLOW: Instead("F - largest", "F"),
            "One maximum for the whole table lets a row far below it round to 0 / 0.": ONE_MAXIMUM,
            "After subtracting the mean, a score can still be large enough to overflow.": (
                Instead("F.max", "F.mean")
            ),
            WRONG_AXIS: Instead("max(axis=1", "max(axis=0", "sum(axis=1", "sum(axis=0"),
            "The whole table sums to 1, but each row should.": ONE_MAXIMUM + ONE_SUM,
            "A flat array of maxima is spread along the rows, not down them. Keep its axis.": (
                FLAT_MAXIMA
            ),
            "A flat array of sums is spread along the rows, not down them. Keep its axis.": (
                FLAT_SUMS
            ),
            "Flat maxima and sums are spread along the rows, not down them. Keep their axis.": (
                FLAT_MAXIMA + FLAT_SUMS
            ),
            "One sum divides the whole table, but each row needs its own.": ONE_SUM,
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "softmax_objective",
        reference=_objective,
        examples=MODELS,
        generate=_model,
        reals=["W"],
        large=["X", "b"],
        steps={
            "F": "scores, a row for each sample",
            "logs": "logarithms of the probabilities",
            "losses": "loss of each sample",
            "penalty": "penalty",
            "J": "objective",
        },
        mistakes={
            OVERFLOW: Instead("_log_softmax(F)", "np.log(_naive_softmax(F))"),
            "A tiny probability rounds to 0 before its logarithm is taken. Go straight to log p.": (
                Instead("_log_softmax(F)", "np.log(_softmax(F))")
            ),
            "It takes whole columns, as [:, y] does. Each row needs only its own entry.": (
                Instead("[np.arange(len(y)), y]", "[:, y]")
            ),
            "All classes are counted. A sample pays only for its true class.": (
                Instead("[np.arange(len(y)), y]", "")
            ),
            "The loss's part has the opposite sign. A loss is minus a log-probability.": (
                Instead("-logs", "logs")
            ),
            WRONG_AXIS: Instead("_log_softmax(F)", "_log_softmax(F.T).T"),
            PENALISED_BIASES: Instead("np.sum(W**2)", "(np.sum(W**2) + b @ b)"),
            NO_PENALTY: Instead("penalty + ", ""),
            NO_C: Instead("C * ", ""),
            MEAN: Instead("losses.sum()", "losses.mean()"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "softmax_gradient",
        reference=_gradient,
        examples=MODELS,
        generate=_model,
        reals=["W", "b"],
        large=["X"],
        steps={
            "F": "scores, a row for each sample",
            "P": "probabilities",
            "T": "targets",
            "errors": "errors",
            "grad_W": "gradient for W, with C and the penalty",
            "grad_b": "gradient for b",
        },
        mistakes={
            OVERFLOW: Instead("_softmax(F)", "_naive_softmax(F)"),
            "The numbers of the classes are subtracted. The targets are their 1-of-K codes.": (
                Instead("np.eye(len(W))[y]", "y[:, None]")
            ),
            "The loss's part has the opposite sign. A gradient points uphill.": (
                Instead("P - T", "T - P")
            ),
            "Each class has its own bias. Sum over the samples only.": Instead("axis=0", ""),
            "A class need not occur in y. Take K from W.": Instead("len(W)", "y.max() + 1"),
            "C is missing from the gradient for b.": Instead("weighted.sum", "errors.sum"),
            WRONG_AXIS: Instead("_softmax(F)", "_softmax(F.T).T"),
            PENALISED_BIASES: Instead("grad_b = ", "grad_b = b + "),
            NO_PENALTY: Instead("W + ", ""),
            NO_C: Instead("C * ", ""),
            MEAN: Instead("weighted = ", "weighted = 1 / len(y) * "),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "biases_for_new_shares",
        reference=_new_biases,
        examples=[
            floats(b=[0, 0], old_shares=[0.5, 0.5], new_shares=[0.9, 0.1]),
            floats(b=[-3, -3], old_shares=[0.4, 0.6], new_shares=[0.4, 0.6]),
            floats(b=[2, 2, -3], old_shares=[0.35, 0.35, 0.3], new_shares=[0.3, 0.3, 0.4]),
        ],
        generate=_shares,
        reals=["b"],
        steps={
            "ratios": "factor by which each share changes",
            "changes": "change of each score",
            "shifted": "biases after that change",
            "centred": "equivalent biases that sum to 0",
        },
        mistakes={
            "The biases do not sum to 0. Which change to all of them leaves the model alone?": (
                Instead(" - shifted.mean()", "")
            ),
            "Subtracting the sum from each of the K biases takes it off K times.": (
                Instead("shifted.mean()", "shifted.sum()")
            ),
            "The old shares are still in the biases. They have to be taken out.": (
                Instead(" / old_shares", "")
            ),
            "A class that has become more common should gain. Is a ratio upside down?": (
                Instead("new_shares / old_shares", "old_shares / new_shares")
            ),
            "Each bias is multiplied by its ratio, which is for a probability, not a score.": (
                Instead("b + changes", "b * ratios")
            ),
            "The ratio is added as it is, but scores are logarithms.": (
                Instead("np.log(ratios)", "ratios")
            ),
        },
    ),
]
