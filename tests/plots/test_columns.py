"""A user's table can be read from its picture, whatever its classes and names."""

import itertools

import numpy as np
import pandas as pd
import pytest

from coursekit import plots


@pytest.mark.parametrize("dpi", [70, 100])
def test_every_class_leaves_ink(dpi):
    fig = plots.columns_by_class([[1.0]] * 10, range(10))
    fig.set_dpi(dpi)
    fig.canvas.draw()
    pixels, ax = np.asarray(fig.canvas.buffer_rgba())[::-1, :, :3], fig.axes[0]
    assert len(ax.collections) == 10
    for points in ax.collections:
        x, y = ax.transData.transform(points.get_offsets()[0]).astype(int)
        assert pixels[y - 2 : y + 3, x - 2 : x + 3].min() < 230


def test_long_categories_can_be_told_apart():
    shops = [f"North\nwarehouse number {i}" for i in range(4)]
    fig = plots.columns_by_class(pd.DataFrame({"shop": shops}), list("abab"))
    labels = fig.axes[0].get_xticklabels()
    for first, second in itertools.combinations(labels, 2):
        assert first.get_text() != second.get_text()
    assert all(label.get_rotation() > 0 and "\n" not in label.get_text() for label in labels)
