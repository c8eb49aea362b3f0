"""How a playground starts: its toy shapes, its first state, and what its script needs to know."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit import datasets
from coursekit.core.validation import as_labels, as_matrix, check_choice, unique_labels
from coursekit.explore.playgrounds import fitting
from coursekit.explore.playgrounds.choices import CLASSES, CONTROLS, MAX_POINTS, REACH, State
from coursekit.plots.canvas import COLORS

if TYPE_CHECKING:
    from coursekit.explore.playgrounds.widget import Playground

MAX_UNIT = 100  # on a plane any larger, no γ that the slider offers would be of use


def playground(
    X: Any = None,
    y: Any = None,
    *,
    shape: str = "moons",
    classifier: str = "KernelSVM",
    kernel: str = "rbf",
    C: float = 10,
    gamma: float = 0.5,
    degree: int = 3,
    reduction: str = "OneVsRest",
) -> "Playground":
    """Place points of up to three classes by hand, and watch a classifier follow them.

    It starts from the samples X, of shape (n, 2), and their labels y; or else from a `shape`:
    "gap", "clouds", "moons", "rings", "xor", "three clouds" or "none". The other options set the
    controls. `classifier` and `reduction` are names of the package's classes.

    The result's ``X`` and ``y`` are the points as they stand now. As in the toy data sets, the
    labels are −1 and +1 for two classes, and otherwise 0 (circles), 1 (triangles), 2 (squares).

    >>> play = playground([[0, 0], [1, 2]], ["no", "yes"], classifier="Perceptron")
    >>> play.X.tolist(), play.y.tolist()
    ([[0.0, 0.0], [1.0, 2.0]], [-1, 1])
    """
    from coursekit.explore.playgrounds.widget import Playground  # only this needs anywidget

    state: State = {"classifier": classifier, "kernel": kernel, "C": C, "gamma": gamma}
    state |= {"degree": degree, "reduction": reduction}
    for name, control in CONTROLS.items():
        check_choice(state[name], name, control.values)
        state[name] = control.values[control.values.index(state[name])]  # not NumPy's number
    check_choice(shape, "shape", toys := shapes())
    given = {"points": toys[shape], "unit": 1} if X is None and y is None else _given(X, y)
    return Playground(setup(), fitted(state | given))


def shapes() -> dict[str, list]:
    """The toy data sets as points, each enlarged to fill the plane."""
    corners = [(-1.8, -1), (1.8, -1), (0, 1.3)]
    toys = {
        "gap": (datasets.make_separable(20, margin=0.6, random_state=7), 1),
        "clouds": (datasets.make_blobs(60, random_state=4), 0.8),
        "moons": (datasets.make_moons(60), 1.9),
        "rings": (datasets.make_rings(60), 1.15),
        "xor": (datasets.make_xor(60), 1.5),
        "three clouds": (datasets.make_blobs(60, centers=corners, noise=0.6), 1),
    }
    points = {name: _points((size * d.X).round(2), d.y) for name, (d, size) in toys.items()}
    return points | {"none": []}


def setup() -> dict[str, Any]:
    """All that the script needs, besides a state."""
    return {
        "controls": {name: control._asdict() for name, control in CONTROLS.items()},
        "shapes": shapes(),
        "reach": REACH,
        "classes": CLASSES,
        "colors": COLORS[: len(CLASSES)],
        "limit": MAX_POINTS,
    }


def fitted(state: State) -> dict[str, Any]:
    """A state with all its answers, so that the script can show it without a question."""
    scene, validated = fitting.scene(state), fitting.cross_validated(state)
    return {"state": state, "scene": scene, "validated": validated}


def _points(X: np.ndarray, y: np.ndarray) -> list:
    return [[*x, k] for x, k in zip(X.tolist(), unique_labels(y)[1].tolist(), strict=True)]


def _given(X: Any, y: Any) -> State:
    if X is None or y is None:
        raise ValueError('Give both X and y, or neither. For a toy, write shape="rings".')
    X = as_matrix(X)
    y = as_labels(y, len(X))
    if X.shape[1] != 2:
        raise ValueError(f"X has {X.shape[1]} columns, but the plane has two. Try X[:, :2].")
    if len(X) > MAX_POINTS:
        raise ValueError(f"X has {len(X)} rows, but the playground holds at most {MAX_POINTS}.")
    if (count := len(unique_labels(y)[0])) > len(CLASSES):
        raise ValueError(f"y has {count} classes, but the playground has at most {len(CLASSES)}.")
    if (unit := max(1, math.ceil((abs(X) / REACH).max()))) > MAX_UNIT:
        raise ValueError(
            f"X holds numbers as large as {abs(X).max():.3g}, which is far off the plane. "
            "Scale the columns with coursekit.features.Standardize first."
        )
    return {"points": _points(X, y), "unit": unit}
