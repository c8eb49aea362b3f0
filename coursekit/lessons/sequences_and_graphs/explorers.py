"""Explorers for lesson 09."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from coursekit.datasets.molecules import load_molecules
from coursekit.explore.controls import Choice, Slider, Text
from coursekit.explore.mechanism import Explorer
from coursekit.features.sequences import NGrams
from coursekit.features.subgraphs import PATTERNS, SubgraphCounts
from coursekit.plots.canvas import COLORS
from coursekit.plots.molecules import HIGHLIGHT, molecule

DNA = "ACGT"
MAX_LETTERS = 40  # what fits in one row of the picture
MAX_BARS = 10
SEQUENCES = ("GATTACATTTACAGATTACA", "TTTTTT", "acgtNacgt", "", "A", "$x^$ é", "ACGT" * 30)
MOLECULES = (
    "naproxen",
    "ethanol",
    "methoxymethane",
    "acetic acid",
    "neopentane",
    "cyclohexane",
    "phenol",
    "naphthalene",
    "caffeine",
    "methane",
)


def ngram_counts() -> Explorer:
    """Type a DNA sequence, and see its most frequent n-grams and where the first of them lies."""

    def draw(axes: Any, sequence: str, n: int) -> str:
        strip, bars = axes
        letters = "".join(c if c in DNA else "?" for c in "".join(sequence.upper().split()))
        note = f" Only the first {MAX_LETTERS} are used." * (len(letters) > MAX_LETTERS)
        letters = letters[:MAX_LETTERS]
        note += " Windows with anything but A, C, G and T are skipped." * ("?" in letters)
        phi = NGrams(n, alphabet=DNA).fit([DNA * n])
        row, names = phi.transform([letters]).toarray()[0], phi.get_feature_names_out()
        top = [j for j in np.argsort(-row, kind="stable")[:MAX_BARS] if row[j]]
        _strip(strip, letters, names[top[0]] if top else "")
        _bars(bars, {names[j]: int(row[j]) for j in top})
        return (
            f"{len(letters)} letters.{note} {n}-grams counted: {row.sum():.0f}. "
            f"Features that are not zero: {np.count_nonzero(row)} of {len(row):,}."
        )

    return Explorer(
        draw,
        {"sequence": Text("sequence", SEQUENCES), "n": Slider("n", range(1, 7), 3)},
        alt="Above: a DNA sequence, with each occurrence of its commonest n-gram underlined. "
        "Below: the counts of its commonest n-grams.",
        rows=2,
        size=(8, 3.6),
        height_ratios=[1, 2],
    )


def _strip(ax: Any, letters: str, gram: str) -> None:
    """The letters in a row. Occurrences of `gram` are underlined, lower where they overlap."""
    for i, letter in enumerate(letters):
        ax.text(i, 0.6, letter, ha="center", family="monospace", fontsize=13)
    starts = [i for i in range(len(letters)) if gram and letters.startswith(gram, i)]
    levels = [0] * len(starts)
    for k in range(1, len(starts)):
        if starts[k] - starts[k - 1] < len(gram):
            levels[k] = (levels[k - 1] + 1) % len(gram)
    left = np.array(starts) - 0.35
    ax.hlines(-0.5 * np.array(levels), left, left + len(gram) - 0.3, color=COLORS[1], linewidth=2.5)
    middle, half = (len(letters) - 1) / 2, MAX_LETTERS / 2
    ax.set(xlim=(middle - half, middle + half), ylim=(-2.8, 2))
    ax.set_axis_off()


def _bars(ax: Any, counts: dict[str, int]) -> None:
    """One bar a count, tallest first. The labels are texts, since new ticks are slow to draw."""
    tallest = max(counts.values(), default=1)
    for k, (name, count) in enumerate(counts.items()):
        ax.bar(k, count / tallest, color=COLORS[1 if k == 0 else 0])
        ax.text(k, count / tallest + 0.03, count, ha="center")
        ax.text(k, -0.05, name, ha="center", va="top", family="monospace")
    ax.set(xlim=(-0.6, MAX_BARS - 0.4), ylim=(-0.2, 1.2))
    ax.set_axis_off()


def subgraph_matches() -> Explorer:
    """Choose a molecule and one of its patterns, and see the matches highlighted."""
    graphs = {graph.name: graph for graph in load_molecules().X}

    @cache
    def find(name: str, kind: str) -> list[Any]:
        return SubgraphCounts(patterns=kind).matches(graphs[name])

    def draw(axes: Any, name: str, kind: str, rank: int, match: int) -> str:
        picture, table = axes
        ranked = sorted(Counter(m.name for m in find(name, kind)).items(), key=_commonest)
        chosen, count = ranked[min(rank, len(ranked)) - 1] if ranked else ("", 0)
        matches = [m for m in find(name, kind) if m.name == chosen]
        shown = matches[min(match, count) - 1 :][:1] if match else matches
        molecule(picture, graphs[name], matches=shown, reach=5.2)
        for row, (pattern, number) in enumerate(ranked):
            box = {"color": HIGHLIGHT, "pad": 2} if pattern == chosen else None
            table.text(0, row, f"{number:2} × {pattern}", family="monospace", bbox=box)
        table.set(xlim=(0, 1), ylim=(longest, -1))
        table.set_axis_off()
        if not ranked:
            return f"{name} has no {kind}."
        which = f" Match {min(match, count)} is highlighted." if match else ""
        return f"{name} holds {count} × {chosen}.{which}"

    found = [Counter(m.name for m in find(name, kind)) for name in MOLECULES for kind in PATTERNS]
    longest, most = max(map(len, found)), max(max(c.values(), default=0) for c in found)
    return Explorer(
        draw,
        {
            "name": Choice("molecule", MOLECULES),
            "kind": Choice("kind", ("paths", "atoms", "bonds", "stars", "rings")),
            "rank": Slider("row of the list", range(1, longest + 1), 3),
            "match": Slider("match (0: all)", range(most + 1), 0),
        },
        alt="Left: a molecule with the matches of one pattern highlighted. "
        "Right: its patterns of the chosen kind, with their counts.",
        columns=2,
        size=(9, 3.3),
        width_ratios=[2.2, 1],
    )


def _commonest(entry: tuple[str, int]) -> tuple[int, str]:
    return -entry[1], entry[0]
