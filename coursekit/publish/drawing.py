"""Draw an explorer's frames. This runs in the notebook's kernel, where the explorer lives."""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from PIL import Image

from coursekit.explore.controls import Control, Slider, Text
from coursekit.explore.mechanism import Explorer
from coursekit.plots.layout import layout_of
from coursekit.publish.frames import Input, save_picture
from coursekit.publish.thinning import numbers_in, thin

_displayed: list[Explorer] = []


def watch() -> None:
    """From now on, an explorer that is displayed waits for `record`."""
    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, _displayed.append)


def record(folder: str, cell: int, **wishes: Any) -> None:
    """Draw the waiting explorers into `folder`, as those of this `cell`."""
    with Path(folder, "frames.jsonl").open("a", encoding="utf-8") as file:
        while _displayed:
            frames = draw(_displayed.pop(0), Path(folder), **wishes)
            print(json.dumps({"cell": cell, **frames}), file=file)


def draw(
    explorer: Explorer, folder: Path, chosen: dict[str, list], mentioned: list[float], limit: int
) -> dict[str, Any]:
    """Write the pictures to `folder`, and return the other fields of ``Frames``."""
    controls = explorer.controls
    if unknown := chosen.keys() - controls.keys():
        raise ValueError(f"The explorer has no control {min(unknown)!r}, only {list(controls)}.")
    starts = {name: widget.value for name, widget in explorer.widgets.items()}
    grid = {name: _offered(c, starts[name], chosen.get(name)) for name, c in controls.items()}
    needed = {name: _needed(c, grid[name], starts[name], mentioned) for name, c in controls.items()}
    kept = thin({name: len(positions) for name, positions in grid.items()}, needed, limit)
    grid = {name: [grid[name][i] for i in kept[name]] for name in grid}

    explorer.paint()  # the first scene decides the layout, here as in the notebook
    canvas: Any = explorer.stage.figure.canvas
    layout, pictures, captions = layout_of(explorer.stage.figure), [], []
    for positions in itertools.product(*grid.values()):
        values = dict(zip(grid, positions, strict=True))
        try:
            captions.append(explorer.paint(**values))
        except Exception as error:
            raise RuntimeError(f"The explorer cannot be drawn at {values}: {error!r}") from error
        pictures.append(save_picture(Image.fromarray(np.asarray(canvas.buffer_rgba())), folder))
    width, height = canvas.get_width_height()
    return {
        "inputs": [_input(control, grid[name], starts[name]) for name, control in controls.items()],
        "pictures": pictures,
        "captions": captions,
        "alt": explorer._alt,
        "width": width,
        "height": height,
        "layout": layout,
    }


def _offered(control: Control, start: Any, chosen: list | None) -> list:
    """All positions of the control, or else the start and those that the author has chosen."""
    if chosen is None:
        return list(control.positions)
    if isinstance(control, Text):
        return list(dict.fromkeys([start, *chosen]))
    if missing := [position for position in chosen if position not in control.positions]:
        raise ValueError(f"The control {control.label!r} has no position {missing[0]!r}.")
    return [position for position in control.positions if position in [start, *chosen]]


def _needed(control: Control, positions: list, start: Any, mentioned: list[float]) -> list[int]:
    """All of a menu; of a slider, the start and whatever shows a number that the prose has."""
    return [
        i
        for i, position in enumerate(positions)
        if not isinstance(control, Slider)
        or position == start
        or set(numbers_in(control.format.format(position))) & set(mentioned)
    ]


def _input(control: Control, positions: list, start: Any) -> Input:
    write = control.format.format if isinstance(control, Slider) else str
    return {
        "label": control.label,
        "slider": isinstance(control, Slider),
        "examples": isinstance(control, Text),
        "texts": [write(position) for position in positions],
        "start": positions.index(start),
    }
