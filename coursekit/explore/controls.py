"""What a reader can change in an explorer. Each control can list its positions, for the tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets
import numpy as np

from coursekit.explore.text_box import TextBox

LOOK = {"style": {"description_width": "130px"}, "layout": {"width": "auto", "max_width": "600px"}}
# Two abreast where there is room, so that controls, picture and caption fit a laptop's screen.
PANEL = {"grid_template_columns": "repeat(auto-fit, minmax(min(390px, 100%), 1fr))"}


@dataclass(frozen=True)
class Slider:
    """A slider over `positions`, which need not be evenly spaced; `format` writes one as text."""

    label: str
    positions: Sequence[Any] | np.ndarray
    start: Any
    format: str = "{:g}"

    def widget(self) -> ipywidgets.ValueWidget:
        options = [(self.format.format(value), value) for value in self.positions]
        nearest = min(self.positions, key=lambda value: abs(value - self.start))
        return ipywidgets.SelectionSlider(
            options=options, value=nearest, description=self.label, **LOOK
        )


@dataclass(frozen=True)
class Choice:
    """A menu of `positions`. The first is chosen at the start."""

    label: str
    positions: Sequence[Any]

    def widget(self) -> ipywidgets.ValueWidget:
        return ipywidgets.Dropdown(options=list(self.positions), description=self.label, **LOOK)


@dataclass(frozen=True)
class Text:
    """A box to type in. It starts with the first of `positions`; the rest are tried in tests."""

    label: str
    positions: Sequence[str]

    def widget(self) -> ipywidgets.ValueWidget:
        return TextBox(value=self.positions[0], description=self.label, layout=LOOK["layout"])


Control = Slider | Choice | Text


def view_of(widget: ipywidgets.Widget, stand_in: str) -> dict[str, Any]:
    """The output that shows a widget, with a text for viewers that have no kernel."""
    # Written out, since Colab's ipywidgets 7 has no _repr_mimebundle_ to ask.
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view, "text/plain": stand_in}
