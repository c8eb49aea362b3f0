"""The explorer for lesson 13."""

from typing import Any

import numpy as np
import pandas as pd

from coursekit.core.validation import as_labels, unique_labels
from coursekit.datasets.bundled import load_penguins
from coursekit.explore.controls import Choice
from coursekit.explore.mechanism import Explorer
from coursekit.plots.columns import MOST_CLASSES, place_on_axis, scatter_classes, some_rows

# The layout is made once, so it leaves room for long names of categories and classes.
PLACE = (0.22, 0.28, 0.48, 0.7)


def column_pairs(X: Any = None, y: Any = None) -> Explorer:
    """Plot any two columns of a table against each other, whether numbers or categories."""
    if X is None:
        penguins = load_penguins()
        X, y = penguins.X, penguins.y
    table = pd.DataFrame(X).rename(columns=str)
    classes, codes = unique_labels(as_labels(y, len(table)))
    rows = some_rows(len(table))
    names = sorted(table, key=lambda name: table[name].dtype.kind not in "iuf")  # numbers first

    def draw(ax: Any, across: str, up: str) -> str:
        rng, places = np.random.default_rng(0), []
        for axis, name in ((ax.xaxis, across), (ax.yaxis, up)):
            places.append(place_on_axis(axis, table[name], name, rng)[rows])
        ax.set_position(PLACE)
        scatter_classes(ax, places[0], places[1], codes[rows], classes, size=26)
        if len(classes) <= MOST_CLASSES:
            ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0.2)
        drawn = np.sum(~np.isnan(places).any(axis=0))
        return f"{up} against {across}, for {drawn} of {len(table)} rows."

    return Explorer(
        draw,
        {"across": Choice("across", names), "up": Choice("up", names[1:] + names[:1])},
        alt="Two columns of the table against each other, with a colour and marker for each class.",
        size=(8.4, 4.0),
    )
