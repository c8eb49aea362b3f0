"""Every explorer, at every position of every control. nbval sees only the first."""

import itertools
import re
import warnings

import pytest

from coursekit import explore
from coursekit.explore.controls import Slider

NAMES = [name for name in explore.__all__ if name.islower() and not name.startswith("show_")]


@pytest.mark.parametrize("name", NAMES)
def test_every_position_draws_and_every_control_matters(name):
    explorer = getattr(explore, name)()
    first = explorer._render()
    for control, settings in explorer._controls.items():
        pictures = set()
        for position in settings.positions:
            (data, _), caption = explorer._render(**{control: position})
            assert caption and not re.search(r"\bnan\b|RuntimeWarning", caption), (
                control,
                position,
            )
            pictures.add(data["image/png"])
        assert len(pictures) > 1, control
    assert explorer._render() == first, "a scene has left something behind"


@pytest.mark.parametrize("name", NAMES)
def test_extreme_positions_draw_together(name):
    explorer = getattr(explore, name)()
    ends = [
        [c.positions[0], c.positions[-1]] if isinstance(c, Slider) else c.positions
        for c in explorer._controls.values()
    ]
    for positions in itertools.product(*ends):
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            _, caption = explorer._render(**dict(zip(explorer._controls, positions, strict=True)))
        assert caption and not re.search(r"\bnan\b", caption), positions


def test_a_caption_says_why_a_control_does_nothing():
    kernels, ngrams = explore.kernel_choice(), explore.ngram_counts()
    assert "no γ" in kernels._render(kernel="linear")[1]
    assert "γ" not in kernels._render(kernel="RBF", gamma=100)[1]
    assert "stops at 10" in kernels._render(kernel="polynomial, p = 3, r = 1", gamma=100)[1]
    assert "skipped" in ngrams._render(sequence="GUITAR")[1]
    assert "skipped" not in ngrams._render(sequence="gat taca")[1]
