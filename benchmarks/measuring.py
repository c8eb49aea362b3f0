"""Time and memory of a call."""

import tracemalloc
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Clock = Callable[[], float]
Work = Callable[[], Any]

FEWEST_REPEATS, MOST_REPEATS = 3, 41


def by_turns(works: Sequence[Work], clock: Clock, budget: float = 20) -> tuple[list[float], list]:
    """Each work's median time and last result. They take turns for about `budget` seconds."""
    rounds: list[list[float]] = []
    while len(rounds) < MOST_REPEATS:
        times, results = [], []
        for work in works:
            start = clock()
            results.append(work())
            times.append(clock() - start)
        rounds.append(times)
        if np.sum(rounds) > budget and len(rounds) >= FEWEST_REPEATS:
            break
    return np.median(rounds, axis=0).tolist(), results


def peak_megabytes(work: Work) -> float:
    """The most that the call has allocated at one moment, NumPy's arrays included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def cells(*values: object) -> str:
    """A row of a Markdown table."""
    return "| " + " | ".join(map(str, values)) + " |"


def seconds(value: float) -> str:
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"
