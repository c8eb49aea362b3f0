"""Whatever an exercise accepts as forbidden is noticed."""

import heapq
import math
import statistics
from fractions import Fraction

import numpy as np
import pytest

from coursekit.checks import Exercise
from coursekit.checks.judging import judge


def forbidding(thing):
    examples = [{"x": [3, 4]}]
    return Exercise("length", reference=lambda x: 5, examples=examples, forbidden=[thing])


@pytest.mark.parametrize(
    "thing", [np.dot, np.where, np.exp, sorted, list.sort, set, math, heapq, np, "sorted"]
)
def test_what_would_not_be_noticed_is_refused(thing):
    with pytest.raises(ValueError, match="forbidden"):
        forbidding(thing)


@pytest.mark.parametrize(
    ("thing", "answer"),
    [
        (np.linalg.norm, lambda x: np.linalg.norm(x)),
        (np.linalg, lambda x: np.linalg.norm(x)),
        (statistics, lambda x: statistics.median([5])),
        (Fraction, lambda x: float(Fraction(5))),
    ],
)
def test_what_is_written_in_python_is_noticed(thing, answer):
    assert judge(forbidding(thing), lambda x: math.hypot(*x)).passed
    assert "It calls" in judge(forbidding(thing), answer).evidence[0]
