"""Checks for sheet 12."""

from itertools import product
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs, floats
from coursekit.checks.instead import Instead
from coursekit.checks.values import numbers
from coursekit.core.arrays import Indices, Labels, Matrix, Signs, Vector
from coursekit.selection import cross_validation, evaluation, folds, search

READY_MADE = [cross_validation, evaluation, folds, search]
Complaint = str | tuple[str, str] | None
SIZES = "The folds' sizes may differ by one at most. Share out the rows that are left over."


def _splits(rows: Indices, k: int) -> list[tuple[Indices, Indices]]:
    tests = np.array_split(rows, k)
    pairs = [(np.setdiff1d(rows, test), test) for test in tests]
    return pairs


def _verify_splits(result: Any, rows: Indices, k: int) -> Complaint:
    pairs = [(list(train), list(test)) for train, test in result]
    if len(pairs) != k:
        return f"that is {len(pairs)} pairs", "Exactly k pairs are needed, even if k leaves a rest."
    held_out = sorted(row for _, test in pairs for row in test)
    if not set(held_out) <= set(rows):
        return "not all of those are in rows", "Return the entries of rows, not their positions."
    if any(set(train) & set(test) for train, test in pairs):
        return "a row is on both sides of a pair", "A held-out row must not be trained on."
    if missing := sorted(set(rows) - set(held_out)):
        return f"row {missing[0]} is never held out", "Where do the rows go that are left over?"
    if len(held_out) > len(rows):
        return "a row is held out more than once", "Is each pair in the order (train, test)?"
    if any(sorted(train + test) != sorted(rows) for train, test in pairs):
        return "a pair does not hold each row once", "Train on all the rows that are not held out."
    sizes = [len(test) for _, test in pairs]
    return (f"the folds have sizes {sizes}", SIZES) if np.ptp(sizes) > 1 else None


def _stratified(y: Labels, k: int) -> Indices:
    by_class = np.argsort(y, kind="stable")
    place = np.argsort(by_class)
    fold = place % k
    return fold


def _verify_stratified(result: Any, y: Labels, k: int) -> Complaint:
    fold = numbers(result)
    if fold is None and np.shape(result) == y.shape:
        return "numbers are needed", "These are not numbers. Does the array have the labels' dtype?"
    if fold is None or fold.shape != y.shape:
        return "one fold number for each row is needed"
    if not np.isin(fold, range(k)).all():
        return f"the folds are 0 to {k - 1}", "Number the folds from 0 to k − 1."
    for label in np.unique(y).tolist():
        counts = np.bincount(fold[y == label].astype(int), minlength=k)
        if np.ptp(counts) > 1:
            return (
                f"the folds get {counts.tolist()} rows of class {label!r}",
                "A class is shared out unevenly. Does entry i of the result belong to row i of y?",
            )
    sizes = np.bincount(fold.astype(int), minlength=k)
    remark = "Each class is even, but the spare rows of all classes pile up in the same folds."
    return (f"the folds have sizes {sizes.tolist()}", remark) if np.ptp(sizes) > 1 else None


def neighbours(X: Matrix, y: Signs, X_new: Matrix, value: int = 1) -> Signs:
    """The student's learner: the majority among the `value` nearest rows, and −1 on a tie."""
    distance = ((np.asarray(X_new)[:, None] - np.asarray(X)) ** 2).sum(axis=2)
    # Ordering equal distances by label makes the order of the training rows irrelevant.
    nearest = np.lexsort((np.broadcast_to(y, distance.shape), distance))[:, :value]
    return np.where(np.asarray(y)[nearest].sum(axis=1) > 0, 1.0, -1.0)


def _folded(rng: np.random.Generator, size: int) -> Inputs:
    k, n = 3 + size % 2, size + 4
    X, y = rng.integers(0, 30, (n, 1)).astype(float), rng.choice([-1.0, 1.0], n)
    return {"X": X, "y": y, "fold": rng.permutation(np.arange(n) % k)}


def _choosing(values: list[int], x: list[int], signs: str, fold: str) -> Inputs:
    """An example of nested cross-validation, with a sign and the digit of a fold for each x."""
    data = floats(X=[[x_i] for x_i in x], y=[float(f"{sign}1") for sign in signs])
    return {"learn": neighbours, "values": values, **data, "fold": np.array([*fold], dtype=int)}


def _accuracies(learn: Any, X: Matrix, y: Signs, fold: Indices) -> tuple[Vector, float]:
    tests = [fold == j for j in range(fold.max() + 1)]
    predicted = [learn(X[~test], y[~test], X[test]) for test in tests]
    labels = [y[test] for test in tests]
    right = [ours == true for ours, true in zip(predicted, labels, strict=True)]
    accuracies = np.array([hits.mean() for hits in right])
    pooled = np.concatenate(right).mean()
    return accuracies, pooled


def toy_scores(**options: float) -> Vector:
    """The scores on two folds that the sheet describes."""
    t = sum(options.values())
    return np.array([-abs(t - 2) if t else np.nan, -2 * abs(t - 6)])


def _search(score: Any, grid: dict[str, Any]) -> tuple[dict[str, Any], float]:
    candidates = [dict(zip(grid, row, strict=True)) for row in product(*grid.values())]
    scores = [score(**options) for options in candidates]
    means = np.mean(scores, axis=1)
    best = np.nanargmax(means)
    winner = candidates[best], means[best]
    return winner


def _shifted(shift: int) -> Any:
    def other_scores(**options: float) -> Vector:
        return toy_scores(**options) / 2 + shift

    return other_scores


def _grid(rng: np.random.Generator, size: int) -> Inputs:
    names = ["C", "degree", "gamma"][: 1 + size % 3]
    grid = {name: rng.choice(9, 2 + size // 4, replace=False).tolist() for name in names}
    return {"score": toy_scores if size < 5 else _shifted(size % 5), "grid": grid}


def _sealed(X: Matrix, y: Signs, fold: Indices) -> Vector:
    scores = np.zeros(len(y))
    for j in np.unique(fold):
        train, test = fold != j, fold == j
        means = np.nanmean(X[train], axis=0)
        filled = np.where(np.isnan(X), means, X)
        deviations = filled[train].std(axis=0)
        Z = (filled - filled[train].mean(axis=0)) / deviations
        column = abs(y[train] @ Z[train]).argmax()
        w = np.mean(y[train] * Z[train, column])
        held_out = Z[test]
        scores[test] = w * held_out[:, column]
    return scores


def _gappy(rng: np.random.Generator, size: int) -> Inputs:
    # Unrounded numbers, so that no two columns tie for the best.
    n = 9 + size
    X = rng.normal(3, 2, (n, 1 + size % 4))
    X[rng.integers(n, size=X.shape[1]), range(X.shape[1])] = np.nan
    y = np.resize([1.0, -1.0], n)
    return {"X": X, "y": y, "fold": np.arange(n) % 3}


def _nested(learn: Any, values: Any, X: Matrix, y: Signs, fold: Indices) -> tuple[list[Any], float]:
    def right(value: Any, train: Any, test: Any) -> Any:
        return learn(X[train], y[train], X[test], value) == y[test]

    def inner_total(value: Any, j: int) -> int:
        known = fold != j
        rounds = [(known & (fold != i), fold == i) for i in np.unique(fold[known])]
        return sum(right(value, train, test).sum() for train, test in rounds)

    folds = np.unique(fold)
    totals = [[inner_total(value, j) for value in values] for j in folds]
    chosen = [values[np.argmax(row)] for row in totals]
    counts = [right(chosen[j], fold != j, fold == j).sum() for j in folds]
    accuracy = sum(counts) / len(y)
    return chosen, accuracy


FILL = Instead("np.nanmean(X[train]", "np.nanmean(X")
SCALE = Instead("filled[train].std", "filled.std", "filled[train].mean", "filled.mean")
CHOOSE = Instead("y[train] @ Z[train]", "y @ Z")

EXERCISES = [
    Exercise(
        "fold_splits",
        reference=_splits,
        examples=[
            {"rows": np.array(rows), "k": k}
            for rows, k in [([5, 3], 2), ([2, 0, 1], 2), ([2, 0, 1], 3), ([4, 9, 2, 7, 5], 3)]
        ]
        + [{"rows": np.arange(6), "k": 4}],
        generate=lambda rng, size: {
            "rows": rng.choice(50, size + 3, replace=False),
            "k": int(rng.integers(2, size + 4)),
        },
        verify=_verify_splits,
        mistakes={
            "np.delete takes positions, but the entries of rows are no positions in rows.": (
                Instead("np.setdiff1d", "np.delete")
            )
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "fold_accuracies",
        reference=_accuracies,
        examples=[
            {"learn": neighbours} | floats(X=[[0], [1], [5]], y=[1, 1, -1], fold=np.array(fold))
            for fold in ([0, 1, 1], [1, 0, 1])
        ]
        + [
            {"learn": neighbours}
            | floats(X=[[0], [15], [12], [3], [19]], y=[1, 1, 1, 1, -1])
            | {"fold": np.array([0, 3, 1, 2, 0])}
        ],
        generate=lambda rng, size: {"learn": neighbours} | _folded(rng, size),
        reals=["X"],
        steps={
            "labels": "held-out labels of each fold",
            "predicted": "predictions, trained on the other folds",
            "accuracies": "accuracy of each fold",
            "pooled": "share of all rows that are right",
        },
        mistakes={
            "The mean of the folds' accuracies gives the rows of a small fold more weight.": (
                Instead("np.concatenate(right)", "accuracies")
            ),
            "It trains on the held-out rows too.": Instead("X[~test], y[~test]", "X, y"),
            "It trains on one fold and tests on the rest.": Instead("fold == j", "fold != j"),
            "The last fold is missing. How many folds are there, if they are numbered from 0?": (
                Instead(" + 1", "")
            ),
            "Those are error rates.": Instead("ours == true", "ours != true"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "stratified_folds",
        reference=_stratified,
        examples=[{"y": np.array(list(y)), "k": 2} for y in ("ab", "abab", "baab", "aabbba")],
        generate=lambda rng, size: {
            "y": rng.choice([1, 4, 7], 2 * size + 3, p=[0.6, 0.3, 0.1]),
            "k": int(rng.integers(2, 6)),
        },
        verify=_verify_stratified,
        forbidden=READY_MADE,
    ),
    Exercise(
        "best_options",
        reference=_search,
        examples=[
            {"score": toy_scores, "grid": grid}
            for grid in [
                {"C": [2, 6]},
                {"C": [0.5, 5.25, 5.75]},
                {"C": [0, 20]},
                {"C": [20, 0]},
                {"C": [1, 5], "gamma": [1, 5]},
                {"gamma": [5, 1], "C": [5, 1]},
            ]
        ]
        + [{"score": _shifted(shift), "grid": {"C": [3, 1, 4, 2, 5]}} for shift in (2, 3)],
        generate=_grid,
        steps={
            "candidates": "candidates, in order",
            "scores": "scores of each on the folds",
            "means": "mean of each",
            "winner": "the best, and its mean",
        },
        mistakes={
            "A candidate that scores nan has won. np.argmax takes nan for the largest.": (
                Instead("nanargmax", "argmax")
            ),
            "A nan in first place is never beaten: every comparison with it is False.": (
                Instead("best = ", "best = 0 if np.isnan(means[0]) else ")
            ),
            "A candidate with a nan on any fold is out, and not judged by its other folds.": (
                Instead("np.mean", "np.nanmean")
            ),
            "Of equal candidates, the first wins.": Instead(
                "np.nanargmax(means)", "-1 - np.nanargmax(means[::-1])"
            ),
            "A candidate is judged by its best fold, not by the mean.": Instead(
                "np.mean", "np.max"
            ),
            "That is the lowest mean. Larger is better.": Instead("nanargmax", "nanargmin"),
            "The lists are walked side by side. Try every combination.": (
                Instead("product", "zip")
            ),
            "Nothing wins when all scores are negative. What does your best score start at?": (
                lambda *given: found if (found := _search(*given))[1] > 0 else (None, 0)
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "sealed_scores",
        reference=_sealed,
        examples=[
            floats(X=[[0], [2], [3], [9]], y=[-1, 1, -1, 1], fold=np.array([0, 0, 1, 1])),
            floats(X=[[0], [2], [3], [9], [np.nan]], y=[-1, -1, 1, 1, 1], fold=np.arange(5) % 2),
            floats(
                X=[[0, 1], [4, 0], [5, 3], [1, 0], [0, 2], [3, 3]],
                y=[-1, 1, 1, -1, 1, 1],
                fold=np.repeat([0, 1], 3),
            ),
            {
                "X": np.array([[0], [2], [3], [9], [4], [7], [1], [8], [6]]),
                "y": np.array([-1, -1, 1, 1, -1, 1, -1, 1, 1]),
                "fold": np.arange(9) % 3,
            },
        ],
        generate=_gappy,
        steps={
            "means": "training means, round by round",
            "deviations": "training deviations, with gaps filled",
            "column": "column kept",
            "w": "its weight",
            "scores": "scores, as the folds are filled in",
        },
        mistakes={
            "No leak is left, but the method has changed. Fill the gaps before you measure the "
            "spread.": Instead("filled[train].std(axis=0)", "np.nanstd(X[train], axis=0)"),
            "Held-out rows still take part in filling the gaps.": FILL,
            "Held-out rows still take part in standardising.": SCALE,
            "Held-out rows still take part in choosing the column.": CHOOSE,
            "Held-out rows still take part in filling the gaps and in standardising.": (
                FILL + SCALE
            ),
            "These are the scores of the leaky code. Which of its lines use held-out rows?": (
                FILL + SCALE + CHOOSE
            ),
            "The held-out rows are standardised by their own mean and deviation. Use those that "
            "the model was trained with.": Instead(
                "= Z[test]", "= (filled[test] - filled[test].mean(0)) / filled[test].std(0)"
            ),
            "An array of integers cuts off the fractions that are put into it. Use floats.": (
                Instead("np.zeros(len(y))", "np.zeros_like(y)")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "nested_accuracy",
        reference=_nested,
        examples=[
            _choosing([1, 5], [25, 19, 7, 21, 0, 17], "-+++++", "212100"),
            _choosing([1, 5], [14, 8, 0, 17, 18, 8], "----+-", "120201"),
            _choosing([5, 1], [5, 9, 5, 17, 7, 18, 19], "-+-+-+-", "1032210"),
            _choosing(
                [1, 3, 5], [6, 2, 0, 22, 10, 7, 17, 3, 2, 3, 28], "+++-++-++-+", "22201001133"
            ),
            _choosing(
                [3, 5, 1], [4, 22, 1, 28, 10, 6, 5, 14, 16, 15, 7], "++--++++--+", "20112033201"
            ),
            _choosing(
                [3, 1, 5],
                [22, 11, 0, 6, 6, 27, 10, 17, 19, 19, 21, 14, 14],
                "--++++--+----",
                "3321001002312",
            ),
        ],
        generate=lambda rng, size: (
            {"learn": neighbours, "values": rng.permutation([1, 3, 5]).tolist()[: 2 + (size > 3)]}
            | _folded(rng, size + 1)
        ),
        reals=["X"],
        steps={
            "totals": "right in the inner folds, by round and value",
            "chosen": "value chosen in each round",
            "counts": "right in each outer fold",
            "accuracy": "share of all rows",
        },
        mistakes={
            "The value is chosen by its score on the outer fold itself.": (
                Instead("in rounds", "in [(known, ~known)]")
            ),
            "One value is chosen on all the folds, and so each outer fold has had a say.": (
                Instead("known = fold != j", "known = fold >= 0")
            ),
            "The inner rounds train on the outer fold. Two folds must stay out of each.": (
                Instead("known & ", "")
            ),
            "The value is chosen by its training score.": Instead(
                "in rounds", "in [(known, known)]"
            ),
            "The inner folds' accuracies are averaged. Count the right predictions instead.": (
                Instead("test).sum()", "test).mean()")
            ),
            "That is the mean of the outer folds' accuracies, not the fraction of all rows.": (
                Instead("sum(counts) / len(y)", "np.mean(counts / np.bincount(fold))")
            ),
            "Of equal values, the first in the list wins.": Instead(
                "np.argmax(row)", "-1 - np.argmax(row[::-1])"
            ),
        },
        forbidden=READY_MADE,
    ),
]
