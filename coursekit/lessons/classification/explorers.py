"""Explorers for lesson 01."""

from typing import Any

import numpy as np

from coursekit.datasets.bundled import load_height_weight
from coursekit.datasets.toys import make_blobs
from coursekit.explore.controls import Slider
from coursekit.explore.mechanism import Explorer
from coursekit.models.gaussian import GaussianClassifier
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import arrow, highlight, line, samples
from coursekit.selection import train_test_split

COSTS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
SHOWN = 500  # more people than this would hide one another


def line_by_hand() -> Explorer:
    """Set w and b by hand, and count the errors."""
    data = make_blobs(40, centers=[(-0.6, -0.9), (1.8, 1.3)], noise=0.85, random_state=4)
    X, y = data.X, data.y

    def draw(ax: Any, w1: float, w2: float, b: float) -> str:
        w = np.array([w1, w2])
        wrong = np.where(X @ w + b > 0, 1, -1) != y
        samples(ax, X, y, limits=(-4.5, 5.5, -3.5, 4), legend="upper left")
        line(ax, w, b, shade=True)
        highlight(ax, X[wrong])
        if w.any():
            arrow(ax, -b * w / (w @ w), w, "w")
        caption = f"w = ({w1:g}, {w2:g}), b = {b:g}. Errors (ringed): {wrong.sum()} of {len(X)}."
        return caption if w.any() else caption + " With w = 0 there is no line."

    weights = [k / 4 for k in range(-8, 9)]
    return Explorer(
        draw,
        {
            "w1": Slider("w₁", weights, start=1),
            "w2": Slider("w₂", weights, start=-1),
            "b": Slider("b", [k / 4 for k in range(-12, 13)], start=0),
        },
        alt="Two clouds of samples, a line with its normal vector w, and a ring on each error.",
        size=(6.0, 4.0),
    )


def error_cost() -> Explorer:
    """Change what it costs to call a man a woman, and watch the boundary move."""
    data = load_height_weight()
    X, _, y, _ = train_test_split(data.X, data.y, stratify=data.y)
    model = GaussianClassifier().fit(X, y)
    log_odds, is_male = model.decision_function(X), y == "male"
    thresholds = -np.log(COSTS)
    missed = [np.sum(is_male & (log_odds <= threshold)) for threshold in thresholds]
    false = [np.sum(~is_male & (log_odds > threshold)) for threshold in thresholds]

    def draw(axes: Any, cost: float) -> str:
        plane, counts = axes
        k = COSTS.index(cost)
        names = ["height (cm)", "weight (kg)"]
        samples(plane, X[:SHOWN], y[:SHOWN], names=names, equal=False, legend="upper left")
        line(plane, model.coef_, model.intercept_, color="grey", linestyle="--")
        line(plane, model.coef_, model.intercept_ - thresholds[k], shade=True)
        counts.plot(false, "o-", color=COLORS[0], label="women called male")
        counts.plot(missed, "^-", color=COLORS[1], label="men called female")
        highlight(counts, [[k, false[k]], [k, missed[k]]])
        counts.set(xlabel="cost $c$ of calling a man female", ylabel="errors in the training set")
        # a label at every cost would overlap its neighbours
        counts.set_xticks(range(1, len(COSTS), 2), [f"{c:g}" for c in COSTS[1::2]])
        counts.legend(loc="upper center")
        return f"c = {cost:g}: {missed[k]} men called female, {false[k]} women called male."

    return Explorer(
        draw,
        {"cost": Slider("cost c", COSTS, start=5)},
        alt="Left: the boundary, shifted by the cost. Right: as the cost rises, "
        "one kind of error falls and the other rises.",
        columns=2,
    )
