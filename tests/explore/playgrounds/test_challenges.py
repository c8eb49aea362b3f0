"""Each lesson's challenge is not met at the start, and is met in the way that its answer gives."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest

from coursekit.explore.playgrounds.fitting import cross_validated, scene

LESSONS = Path(__file__).parents[3] / "notebooks"


def start(lesson, *quoted):
    """The first state of the lesson's playground. The text before it must hold what is quoted."""
    cells = nbformat.read(next(LESSONS.glob(f"{lesson}_*.ipynb")), 4).cells
    (i,) = [i for i, cell in enumerate(cells) if "explore.playground(" in cell.source]
    assert [text for text in quoted if text not in cells[i - 1].source] == []
    return cells[i].outputs[0].metadata["playground"]


def figure(pattern, shown):
    return float(re.search(pattern, shown["caption"])[1])


def test_the_perceptron_takes_30_updates_and_then_2_with_a_shaky_hand():
    first = start("02", "at least 30 updates", "$(4, 3)$", "$(3.8, 2.85)$", "down to 2")

    def updates(points):
        return figure(r"ended after (\d+) updates", scene(first | {"points": points}))

    assert updates(first["points"]) < 30
    for slip in np.random.default_rng(0).uniform(-0.04, 0.04, (25, 2, 3)) * [1, 1, 0]:
        far = np.minimum(np.add([[3.8, 2.85, 0], [4, 3, 1]], slip), [4, 3, 1])
        assert updates(far.round(2).tolist()) >= 30
        assert updates(np.add([[-0.1, -0.08, 0], [0.1, 0.08, 1]], slip).tolist()) == 2


def test_one_triangle_ruins_only_the_hard_margin():
    first = start("06", "below 0.2", "above 0.6", "$(0.3, 0)$")

    def margin(classifier, *added):
        changes = {"classifier": classifier, "points": [*first["points"], *added]}
        return figure(r"‖w‖ is (\d+\.\d+)", scene(first | changes))

    assert margin("HardMarginSVM", [0.3, 0, 1]) < 0.2 < margin("HardMarginSVM")
    assert margin("SoftMarginSVM", [0.3, 0, 1]) > 0.6


def test_the_soft_margin_gives_up_a_separable_class():
    first = start("06", "$(0, 0)$ and $(0, 0.3)$", "$(0.5, 0)$")
    near = first | {"points": [[0, 0, 0], [0, 0.3, 0], [0.5, 0, 1]]}
    spread = first | {"points": [[0, 0, 0], [0, 1.5, 0], [2.5, 0, 1]]}
    assert scene(near | {"classifier": "HardMarginSVM"})["training"] == "100.0%"
    shown = scene(near)
    assert shown["training"] == "66.7%"
    assert min(x1 for loop in shown["regions"][1] for x1, _ in loop) > 0.5
    assert scene(spread)["training"] == "100.0%"


def test_few_support_vectors_hold_the_rings():
    first = start("10", "at most 8", r"$\gamma = 0.05$ and $C = 1000$", "degree 2 with $C = 10$")
    assert len(scene(first)["rings"]) > 8
    for options in ({"gamma": 0.05, "C": 1000}, {"kernel": "poly", "degree": 2, "C": 10}):
        shown = scene(first | options)
        assert len(shown["rings"]) <= 8 and shown["training"] == "100.0%"
        assert "cut off" not in shown["caption"]


@pytest.mark.parametrize(("columns", "rows"), [(5, 4), (4, 4), (4, 5), (6, 4), (5, 5)])
def test_a_chessboard_is_learned_by_heart(columns, rows):
    first = start("10", "below 25%", r"$\gamma = 2$ and $C = 10$")
    board = [[i - 2, j - 2, (i + j) % 2] for j in range(rows) for i in range(columns)]
    state = first | {"points": board, "gamma": 2, "C": 10}
    assert scene(state)["training"] == "100.0%"
    assert float(cross_validated(state).partition("%")[0]) < 25
