"""Explorers for lesson 11."""

import re
from typing import Any

import numpy as np

from coursekit.core.arrays import Indices, Matrix
from coursekit.datasets.toys import make_blobs
from coursekit.explore.controls import Choice, Slider, Text
from coursekit.explore.mechanism import Explorer
from coursekit.models.logistic import LogisticRegression
from coursekit.multiclass import ClassTree, OneVsOne, OneVsRest, OutputCode
from coursekit.multiclass.codes import exhaustive_code, minimum_distance
from coursekit.plots.canvas import COLORS
from coursekit.plots.plane import grid, highlight, line, regions, samples
from coursekit.plots.reductions import code_table, hatch

REDUCTIONS = {
    "one-versus-rest": OneVsRest,
    "one-versus-one": OneVsOne,
    "class tree": ClassTree,
    "output code": OutputCode,
}
LIMITS = (-6.5, 6.5, -6.5, 6.0)
TICKS = (-4, 0, 4)  # each tick takes time to draw
RESOLUTION = 110
LABEL_BOX = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
CODES = {
    "exhaustive, 15 bits": exhaustive_code(5),
    "one-versus-rest, 5 bits": 2 * np.eye(5, dtype=int) - 1,
    "shortest, 3 bits": 2 * (np.arange(5)[:, None] >> [2, 1, 0] & 1) - 1,
}


def reduction_regions() -> Explorer:
    """Move one of four classes in among the others, and see how each reduction copes."""

    def draw(axes: Any, reduction: str, height: float) -> str:
        centers = [(-3.5, -1.5), (3.5, -1.0), (0.3, 3.5), (0, height)]
        data = make_blobs(100, centers=centers, noise=0.7)
        model = REDUCTIONS[reduction](LogisticRegression()).fit(data.X, data.y)
        for ax, title in zip(axes, ["the binary classifiers", "the prediction"], strict=True):
            samples(ax, data.X, data.y, limits=LIMITS, legend=False, s=18)
            ax.set_title(title, y=1.0)
            ax.set(xticks=TICKS, yticks=TICKS)
        for k, centre in enumerate(centers):  # quicker to draw than a legend
            axes[1].text(*centre, str(k), ha="center", va="center", bbox=LABEL_BOX, zorder=5)
        for k, part in enumerate(model.estimators_):
            color = COLORS[k] if isinstance(model, OneVsRest) else "black"
            line(axes[0], part.coef_, part.intercept_, linewidth=1.1, color=color)
        ambiguous = _ambiguous(model, grid(axes[0], RESOLUTION))
        hatch(axes[0], lambda points: ambiguous, resolution=RESOLUTION)
        regions(axes[1], model, resolution=RESOLUTION)
        share = ambiguous.mean()
        return (
            f"{model.n_classifiers_} classifiers. Their signs leave {share:.1%} of the picture "
            f"ambiguous (hatched). Training accuracy {model.score(data.X, data.y):.0%}."
        )

    return Explorer(
        draw,
        {
            "reduction": Choice("reduction", list(REDUCTIONS)),
            "height": Slider("x₂ of class 3", [k / 2 for k in range(-9, 2)], start=-4.5),
        },
        alt="Left: four classes, the lines of the binary classifiers, and hatching where their "
        "signs single out no class. Right: the region in which each class is predicted.",
        columns=2,
    )


def _ambiguous(model: Any, points: Matrix) -> np.ndarray:
    """Where the signs of the binary scores alone do not single out one class."""
    if isinstance(model, ClassTree):
        return np.zeros(len(points), dtype=bool)
    scores = model.decision_function(points)
    if isinstance(model, OneVsRest):
        return (scores > 0).sum(axis=1) != 1
    return (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1


def codeword_flips() -> Explorer:
    """Make classifiers of your choice answer wrongly, and see whether decoding still succeeds."""

    def draw(axes: Any, code: str, true: int, flips: str) -> str:
        table, bars = axes
        words = CODES[code]
        K, L = words.shape
        flipped, ignored = _positions(flips, L)
        answers = words[true].copy()
        answers[flipped] *= -1
        distance = (words != answers).sum(axis=1)
        nearest = np.flatnonzero(distance == distance.min())
        code_table(table, [*words, np.zeros(L), answers])
        table.set_yticks([*range(K), K + 1], [*map(str, range(K)), "answers"])
        highlight(table, np.column_stack([flipped + 1, np.full(len(flipped), K + 1)]), s=260)
        bars.barh(range(K), distance, color=[COLORS[2 if k in nearest else 6] for k in range(K)])
        bars.plot(distance[nearest], nearest, "k*", markersize=11, clip_on=False)
        bars.set(xlim=(0, 15), ylim=table.get_ylim(), xticks=range(0, 16, 3), yticks=range(K))
        bars.set(xlabel="Hamming distance")
        D = minimum_distance(words)
        return (
            f"D = {D}. Errors that are always corrected: {(D - 1) // 2}. "
            f"Flipped (ringed): {len(flipped)}. {_verdict(nearest, true)}"
            + (f" Ignored, as not from 1 to {L}: {', '.join(ignored)}." if ignored else "")
        )

    return Explorer(
        draw,
        {
            "code": Choice("code", list(CODES)),
            # Class 0 would win every tie, and so hide what a tie costs.
            "true": Slider("true class", range(5), start=1),
            "flips": Text("bits to flip", ["1 3 5", "", "1, 3, 5, 7", "1 3 5 7 9", "0 99 x 2 2"]),
        },
        alt="Left: five codewords, and below them the classifiers' answers with the wrong ones "
        "ringed. Right: the distance from the answers to each codeword; a star marks the least.",
        columns=2,
        size=(9, 3.2),
        width_ratios=(2, 1),
    )


def _positions(text: str, L: int) -> tuple[Indices, list[str]]:
    """The columns that a text names, counted from 0; and the words in it that name none."""
    words = re.findall(r"[^\s,;]+", text)
    columns = {str(j + 1): j for j in range(L)}
    named = sorted({columns[word] for word in words if word in columns})
    return np.array(named, dtype=int), [word for word in words if word not in columns]


def _verdict(nearest: Indices, true: int) -> str:
    outcome = f"class {nearest[0]}, which is {'right' if nearest[0] == true else 'wrong'}."
    if len(nearest) == 1:
        return f"The nearest codeword is that of {outcome}"
    return f"Classes {', '.join(map(str, nearest))} tie, and the tie goes to {outcome}"
