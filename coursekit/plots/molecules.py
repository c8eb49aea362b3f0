"""Draw a labelled graph the way a chemist draws a molecule."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from coursekit.core.arrays import Matrix
from coursekit.features.graph import Graph, as_graphs
from coursekit.features.subgraphs import Match, SubgraphCounts
from coursekit.plots.canvas import COLORS
from coursekit.plots.text import plain

# The strokes of a bond: each has a sideways offset, in bond lengths, and a line style.
STROKES = {
    "single": [(0.0, "-")],
    "double": [(-0.06, "-"), (0.06, "-")],
    "triple": [(-0.1, "-"), (0.0, "-"), (0.1, "-")],
    "aromatic": [(-0.06, "-"), (0.06, ":")],
}
ATOM_COLORS = {"C": "black", "N": COLORS[0], "O": COLORS[1]}
HIGHLIGHT = "#F7DC8F"
LABEL_RADIUS = 0.27  # bonds stop this far from an atom, to leave room for its label
STARTS, STEPS = 8, 150  # of the layout; a single random start can end in a tangle


def molecule(ax: Axes, graph: Graph, *, matches: Iterable[Match] = (), reach: float = 0) -> None:
    """Draw a ``Graph``, and highlight `matches` from ``SubgraphCounts.matches``.

    Double and triple bonds have two and three strokes; an aromatic bond's second is dotted.
    `reach` is the least half-width of the picture in bond lengths: give several the same scale.
    """
    (graph,) = as_graphs([graph])
    at = layout(graph)
    _highlight(ax, at, list(matches))
    segments, styles = [], []
    for i, j, label in graph.edges:
        along = (at[j] - at[i]) / np.hypot(*(at[j] - at[i]))
        ends = np.array([at[i] + LABEL_RADIUS * along, at[j] - LABEL_RADIUS * along])
        for offset, style in STROKES.get(label, STROKES["single"]):
            segments.append(ends + offset * np.array([-along[1], along[0]]))
            styles.append(style)
    ax.add_collection(LineCollection(segments, colors="black", linestyles=styles or "-", zorder=2))
    for (x1, x2), label in zip(at, graph.nodes, strict=True):
        color = ATOM_COLORS.get(label, COLORS[2])
        ax.text(x1, x2, plain(label), color=color, ha="center", va="center_baseline")
    half = np.maximum(abs(at).max(axis=0, initial=0) + 0.5, [reach, 0.7 * reach])
    ax.set(xlim=(-half[0], half[0]), ylim=(-half[1], half[1]), aspect="equal")
    ax.set_title(plain(graph.name, 60))
    ax.set_axis_off()


def _highlight(ax: Axes, at: Matrix, matches: list[Match]) -> None:
    edges = [at[list(edge)] for match in matches for edge in match.edges]
    ax.add_collection(LineCollection(edges, colors=HIGHLIGHT, linewidths=12, zorder=1))
    nodes = [i for match in matches for i in match.nodes]
    ax.scatter(at[nodes, 0], at[nodes, 1], s=330, color=HIGHLIGHT, zorder=1)


@lru_cache(maxsize=64)
def layout(graph: Graph) -> Matrix:
    """A place for each node, shape (nodes, 2), with distances near to `_wanted_distances`.

    This is stress majorisation: each step lowers Σ weightᵢⱼ (‖atᵢ − atⱼ‖ − Dᵢⱼ)².
    """
    if (n := len(graph.nodes)) < 2:
        return np.zeros((n, 2))
    D = _wanted_distances(graph)
    at = np.random.default_rng(0).normal(size=(STARTS, n, 2)) @ [1, 1j]  # points as x₁ + i x₂
    for power in (1, 4):  # first the overall shape; then near neighbours count for most
        weight = (1 - np.eye(n)) / (D + np.eye(n)) ** power
        inverse = np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + 1 / n)
        for _ in range(STEPS):
            apart = at[:, :, None] - at[:, None, :]
            at = (weight * D * apart / (abs(apart) + 1e-9)).sum(axis=2) @ inverse
    best = at[(weight * (abs(apart) - D) ** 2).sum(axis=(1, 2)).argmin()]
    best = best * np.exp(-0.5j * np.angle(np.sum(best**2)))  # lay the long axis flat
    points = np.column_stack([best.real, best.imag])
    return points - (points.min(axis=0) + points.max(axis=0)) / 2


def _wanted_distances(graph: Graph) -> Matrix:
    """Bonds of length 1 at angles of 120°, rings as regular polygons, the rest stretched out."""
    n = len(graph.nodes)
    D = np.where(np.eye(n), 0.0, np.inf)
    for near in graph.neighbours():
        for i, j in combinations(near, 2):
            D[i, j] = D[j, i] = 2 if "triple" in near.values() else np.sqrt(3)
    rings = SubgraphCounts(patterns="rings", max_ring=7).matches(graph)
    for ring in sorted((match.nodes for match in rings), key=len, reverse=True):
        corners = np.exp(2j * np.pi * np.arange(len(ring)) / len(ring))
        D[np.ix_(ring, ring)] = abs(corners[:, None] - corners) / abs(corners[1] - corners[0])
    for i, j, _ in graph.edges:
        D[i, j] = D[j, i] = 1
    for k in range(n):  # Floyd and Warshall's shortest paths
        D = np.minimum(D, D[:, [k]] + D[[k]])
    return np.where(np.isfinite(D), D, D[np.isfinite(D)].max() + 1.5)  # parts that are not joined
