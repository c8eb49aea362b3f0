"""What the playground shows, against the models themselves, scikit-learn and geometry."""

import itertools
import json
import subprocess
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from matplotlib.path import Path
from sklearn.svm import SVC
from textbook.test_numpy_alone import ONLY_NUMPY

import coursekit
from coursekit import explore
from coursekit.explore.playgrounds.choices import CONTROLS, REACH, samples
from coursekit.explore.playgrounds.fitting import cross_validated, scene
from coursekit.explore.playgrounds.outlines import outlines
from coursekit.explore.playgrounds.setup import shapes

SHAPES = shapes()
START = explore.playground()._state
SPOTS = np.random.default_rng(1).normal(0, 0.3, (6, 2)).tolist()
MODELS = [{"classifier": name} for name in CONTROLS["classifier"].values]
MODELS += [{"kernel": name, "gamma": 0.1} for name in CONTROLS["kernel"].values]
REDUCTIONS = [{"reduction": name} for name in CONTROLS["reduction"].values]


def state(points, **options):
    return START | {"points": SHAPES[points] if isinstance(points, str) else points} | options


def enclosed(loops, points):
    return sum((Path(loop).contains_points(points) for loop in loops), np.zeros(len(points))) % 2


def area(loop):
    (x1, x2), (next1, next2) = loop.T, np.roll(loop, -1, axis=0).T
    return np.sum(x1 * next2 - next1 * x2) / 2


def test_outlines_of_a_ring_and_of_nothing():
    def inside(X):
        radius = np.hypot(*X.T)
        return np.column_stack([(radius > 1) & (radius < 2), radius < 0])

    ring, nothing = outlines(inside, np.linspace(-3, 3, 61), np.linspace(-2.5, 2.5, 41))
    assert sorted(map(area, ring)) == pytest.approx([-np.pi, 4 * np.pi], rel=0.005)
    assert nothing == []


def test_outlines_enclose_just_the_nodes_of_any_pattern():
    pattern = np.pad(np.random.default_rng(0).random((20, 30)) < 0.5, 1)
    x1, x2 = np.arange(32.0), np.arange(22.0)

    def inside(X):
        return pattern[tuple(X.round().astype(int).T[::-1])][:, None]

    [loops] = outlines(inside, x1, x2)
    nodes = np.stack(np.meshgrid(x1, x2), axis=-1).reshape(-1, 2)
    assert np.array_equal(enclosed(loops, nodes), pattern.ravel())


@pytest.mark.filterwarnings("ignore::coursekit.ConvergenceWarning")
@pytest.mark.parametrize("options", MODELS + REDUCTIONS, ids=str)
def test_the_picture_and_the_figures_are_those_of_the_code_that_is_shown(options):
    apart = [[x1 + 1.5 * (k - 1), x2 + 4 * (k == 1) - 2, k] for k in range(3) for x1, x2 in SPOTS]
    for points in (SHAPES["gap"], apart, [point for point in apart if point[2] != 1]):
        now = state(points, **options)
        shown, (X, y) = scene(now), samples(now)
        model = eval(shown["code"], vars(coursekit)).fit(X, y)
        probes = np.random.default_rng(0).uniform(-1, 1, (2000, 2)) * REACH
        drawn = np.column_stack([enclosed(loops, probes) for loops in shown["regions"]])
        assert np.mean(drawn == (model.predict(probes)[:, None] == [0, 1, 2])) > 0.999
        assert shown["training"] == f"{model.score(X, y):.1%}"
        held_out = coursekit.cross_val_score(model, X, y).mean()
        assert cross_validated(now) == f"{held_out:.1%} (5 folds)"


def test_support_vectors_and_margins_are_scikit_learns():
    oracle = SVC(C=10, gamma=0.5, tol=1e-9)
    shown, (X, y) = scene(state("moons")), samples(state("moons"))
    assert sorted(shown["rings"]) == sorted(oracle.fit(X, y).support_vectors_.tolist())
    corners = np.concatenate(shown["margins"])
    scores = oracle.decision_function(corners[(abs(corners) <= REACH).all(axis=1)])
    assert abs(scores) == pytest.approx(1, abs=0.01) and set(np.sign(scores)) == {-1, 1}

    three = state("three clouds", reduction="OneVsOne")
    expected = oracle.fit(*samples(three)).support_vectors_
    assert sorted(scene(three)["rings"]) == sorted(expected.tolist())


def test_plain_sentences():
    def said(points, **options):
        return scene(state(points, **options))["caption"]

    assert said("none").startswith("There are no points yet.")
    assert said([[0, 0, 2], [1, 1, 2]]).startswith("There are only squares,")
    assert "cut off after 100 passes" in said("xor", classifier="Perceptron")
    assert "no hard margin" in said("three clouds", classifier="HardMarginSVM")
    crossed = state([[0, 0, 0], [2, 2, 0], [0, 2, 1], [2, 0, 1]], classifier="HardMarginSVM")
    shown = scene(crossed)
    assert shown["caption"].startswith("No line separates the two classes")
    assert shown["crosses"] == [pytest.approx([1, 1])] and shown["regions"] == []
    assert cross_validated(state([[0, 0, 0], [1, 1, 0], [2, 0, 1]])) == "needs 2 of each class"


def test_an_unfinished_fit_is_not_drawn(monkeypatch):
    monkeypatch.setattr("coursekit.models.kernel_svm.LINEAR_STEPS", 1)
    now = state("moons", kernel="linear", C=1000)
    shown = scene(now)
    assert "none is drawn" in shown["caption"] and not shown["regions"]
    assert shown["training"] == cross_validated(now) == "–"


AWKWARD = [
    [],
    [[1, 1, 0], [1, 1, 1]],
    [[0, 0, 0], [0, 0, 1], [0, 0, 2]] * 2,
    [[-4, 3, 0], [4, -3, 2]],
    [[x1, 0, x1 % 3] for x1 in range(-3, 3)],
    [[4, 3, 0], [4, 2.99, 1], [3.99, 3, 0], [3.99, 2.99, 1]],
]


@pytest.mark.parametrize("options", MODELS + REDUCTIONS, ids=str)
def test_awkward_points_at_the_ends_of_the_sliders(options):
    ends = [{"C": 0.01, "gamma": 0.01, "degree": 1}, {"C": 1000, "gamma": 100, "degree": 5}]
    for points, end in itertools.product(AWKWARD, ends):
        now = state(points, **options | end)
        shown = scene(now)
        assert shown["caption"].endswith(".") and "nan" not in cross_validated(now)
        json.dumps(shown, allow_nan=False)


def test_with_numpy_alone_the_fits_are_the_same():
    states = [state(s, **o) for s in ("gap", "three clouds") for o in MODELS + REDUCTIONS]
    states += [state("moons", kernel=kernel, C=1000) for kernel in ("linear", "poly", "rbf")]
    script = """
import json
from coursekit.core import lazy
from coursekit.explore.playgrounds.fitting import cross_validated, scene
from coursekit.publish.book.browser import linalg
lazy.linalg = linalg
for state in json.load(sys.stdin):
    print(scene(state)["training"], cross_validated(state))
"""
    command = [sys.executable, "-X", "utf8", "-c", ONLY_NUMPY + script]
    done = subprocess.run(command, input=json.dumps(states), capture_output=True, encoding="utf-8")
    expected = [f"{scene(one)['training']} {cross_validated(one)}" for one in states]
    assert done.stdout.splitlines() == expected, done.stderr
    assert expected[-3].startswith("86.7%")  # as scikit-learn's SVC has it


def test_every_shape_lies_in_the_plane():
    assert all((abs(samples(state(name))[0]) < REACH).all() for name in SHAPES)


def test_your_own_points_come_back_unchanged():
    iris = coursekit.datasets.load_iris()
    play = explore.playground(iris.X[:, :2], iris.y, C=np.float64(1))
    assert np.array_equal(play.X, iris.X[:, :2])
    assert np.array_equal(np.unique(iris.y)[play.y], iris.y)
    assert play._state["unit"] == 2


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (["rings"], {}, 'write shape="rings"'),
        ([np.eye(3), [0, 1, 2]], {}, "3 columns"),
        ([np.ones((4, 2)), [0, 1, 2, 3]], {}, "4 classes"),
        ([np.ones((201, 2)), np.ones(201)], {}, "at most 200"),
        ([[[0, 1e300]], [1]], {}, "Standardize"),
        ([], {"shape": "stars"}, "'moons'"),
        ([], {"classifier": "SVC"}, "'KernelSVM'"),
        ([], {"C": 3}, "2, 5, 10"),
    ],
)
def test_bad_input(given, options, message):
    with pytest.raises(ValueError, match=message):
        explore.playground(*given, **options)


def test_the_still_follows_and_an_error_is_sent_to_the_picture(monkeypatch):
    InteractiveShell.instance()
    play, sent = explore.playground(), []
    monkeypatch.setattr(play, "send", sent.append)
    with capture_output() as captured:
        for name, task in itertools.product(["none", "rings"], ["scene", "cross_validated"]):
            play._answer(play, {"id": 1, "view": 1, "task": task, "state": state(name)}, [])
    empty, rings = (output.data for output in captured.outputs)
    assert "0 points" in empty["text/plain"] and "60 points" in rings["text/plain"]
    assert empty["image/png"] != rings["image/png"]
    play._answer(play, {"id": 2, "task": "scene", "state": state("gap", C=-1)}, [])
    assert sent[-1]["error"].startswith("ValueError: C=-1")
