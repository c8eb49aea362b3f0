"""The playground in Jupyter: a widget, and after it a still, which the live widget hides.

The still is an ordinary PNG, redrawn whenever the points come to rest. So a saved notebook shows
the student's last picture, as it does for the other explorers.
"""

import uuid
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython.display import display
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from coursekit import plots
from coursekit.core.arrays import Indices, Matrix
from coursekit.explore.mechanism import _shorten_collections
from coursekit.explore.playgrounds import SCRIPT, STYLE, fitting
from coursekit.explore.playgrounds.choices import CLASSES, REACH, samples
from coursekit.plots.canvas import picture
from coursekit.plots.layout import enlarge_labels
from coursekit.plots.plane import tint

STAND_IN = "Run this cell in JupyterLab to move the points of this playground."


class Playground(anywidget.AnyWidget):
    """What ``explore.playground`` returns. It appears when it is the last value in a cell."""

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = STYLE.read_text(encoding="utf-8")
    setup = traitlets.Dict().tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)  # as at the last rest; a reloaded page starts from it

    def __init__(self, setup: dict[str, Any], shown: dict[str, Any]) -> None:
        super().__init__(setup=setup, shown=shown)
        self._state, self._scene = shown["state"], shown["scene"]
        self._still_id = uuid.uuid4().hex
        self.on_msg(self._answer)

    @property
    def X(self) -> Matrix:
        """The points, in the order in which they were added. Shape (n, 2)."""
        return samples(self._state)[0]

    @property
    def y(self) -> Indices:
        """Their labels: −1 and +1 if there are two classes, and otherwise 0, 1 and 2."""
        classes = samples(self._state)[1]
        return np.where(classes == classes.max(), 1, -1) if len(set(classes)) == 2 else classes

    def _ipython_display_(self) -> None:
        view, metadata = self._repr_mimebundle_()  # type: ignore[misc]
        # The book makes a live playground of an output that has this metadata.
        metadata |= {"controls": "playground", "playground": self._state}
        display(view | {"text/plain": STAND_IN}, metadata=metadata, raw=True)
        self._publish_still(update=False)
        _shorten_collections()

    def _answer(self, widget: Any, question: dict[str, Any], buffers: Any) -> None:
        state = question["state"]
        try:
            if question["task"] == "scene":
                self._state = state
                self._scene = fitting.scene(state)
                self.send({"id": question["id"], "answer": self._scene})
            else:
                validated = fitting.cross_validated(state)
                rest = {"state": state, "scene": self._scene, "validated": validated}
                self.shown = rest | {"view": question["view"]}
                self._publish_still(update=True)
                self.send({"id": question["id"], "answer": validated})
        except Exception as error:  # Jupyter would send it to a log that nobody reads
            self.send({"id": question["id"], "error": f"{type(error).__name__}: {error}"})

    def _publish_still(self, *, update: bool) -> None:
        data, metadata = _still(self.shown, quick=update)
        display(data, metadata=metadata, raw=True, display_id=self._still_id, update=update)


def _still(shown: dict[str, Any], *, quick: bool) -> tuple[dict, dict]:
    state, scene = shown["state"], shown["scene"]
    X, y = samples(state)
    right, top = state["unit"] * np.array(REACH)
    fig, ax = plots.figure(size=(6, 4.6))
    fig.set_layout_engine("none")  # it would double the time, during which no drag is answered
    ax.set_position((0.1, 0.12, 0.86, 0.72))
    ax.set(xlim=(-right, right), ylim=(-top, top), xlabel="x₁", ylabel="x₂", aspect="equal")
    if len(y):
        names, limits = np.array(CLASSES)[y], (-right, right, -top, top)
        look: dict[str, Any] = {"names": ("x₁", "x₂"), "limits": limits, "legend": False}
        plots.samples(ax, X, names, classes=CLASSES, **look)
    for k, loops in enumerate(scene["regions"]):
        ax.add_artist(PathPatch(_path(loops), facecolor=tint(k), linewidth=1.2))
    ax.add_artist(PathPatch(_path(scene["margins"]), fill=False, linestyle="--", zorder=2))
    plots.highlight(ax, scene["rings"], linewidths=0.8)
    ax.scatter(*np.reshape(scene["crosses"], (-1, 2)).T, s=90, marker="x", color="black", zorder=5)
    scores = f"training accuracy {scene['training']}, cross-validated {shown['validated']}"
    ax.set_title("\n".join([scene["code"], *scores.split(", ", 1)]), wrap=True)
    enlarge_labels([fig])
    fig.canvas.draw()
    alt = f"A playground with {len(y)} points, and the regions of {scene['code']}: {scores}."
    return picture(fig, alt, quick=quick)


def _path(loops: list) -> Path:
    return Path.make_compound_path(*(Path([*loop, loop[0]], closed=True) for loop in loops))
