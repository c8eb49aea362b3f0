"""Describe a graph by how often each small labelled pattern occurs in it.

A pattern's name must not depend on how the nodes are numbered. So of all the ways to spell it,
the name is the one that sorts first.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

from coursekit.core.arrays import Samples
from coursekit.core.base import Transformer
from coursekit.core.validation import check_choice, check_fitted, check_integer
from coursekit.features.graph import Graph, as_graphs
from coursekit.features.tokens import Pieces, as_pieces

PATTERNS = ("atoms", "bonds", "paths", "stars", "rings")
BOND_SIGNS = {"single": "-", "double": "=", "triple": "#", "aromatic": ":"}  # as chemists type them
MAX_CANDIDATES = 1_000_000  # a few seconds for one graph; a molecule has hundreds

Around: TypeAlias = list[dict[int, str]]
"""For each node, its neighbours, each with the sign of the edge that leads there."""
T = TypeVar("T")


class Match(NamedTuple):
    """One place where a pattern occurs in a graph."""

    name: str
    nodes: tuple[int, ...]
    edges: tuple[tuple[int, int], ...]


class SubgraphCounts(Transformer):
    """Count small labelled subgraphs in each ``Graph``. Sparse result.

    ``patterns`` chooses among five kinds:

    "atoms"
        One node: ``O``.
    "bonds"
        One edge, with its ends: ``C=O``.
    "paths"
        From 2 to ``max_path`` edges in a row, with no node twice: ``C-C=O``.
    "stars"
        A node with from 3 to ``max_star`` of its edges: ``C(-C)(-O)(=O)``.
    "rings"
        From 3 to ``max_ring`` edges in a cycle, whose last leads back: ``ring(C-C-O-)``.

    The signs ``-``, ``=``, ``#`` and ``:`` are the edge labels single, double, triple and aromatic;
    any other is written ``<label>``. Each set of edges counts once, whichever way it is read, and
    whatever other edges its nodes have: a triangle holds three paths. Patterns that ``fit`` did
    not see are not counted. ``vocabulary_`` gives the column of each of the others.

    >>> ethanol = Graph(["C", "C", "O"], [(0, 1), (1, 2)])
    >>> phi = SubgraphCounts().fit([ethanol])
    >>> phi.get_feature_names_out().tolist()
    ['C', 'C-C', 'C-C-O', 'C-O', 'O']
    >>> phi.transform([ethanol]).toarray().tolist()
    [[2.0, 1.0, 1.0, 1.0, 1.0]]
    >>> phi.matches(ethanol)[-1]
    Match(name='C-C-O', nodes=(0, 1, 2), edges=((0, 1), (1, 2)))
    """

    def __init__(
        self, *, patterns: Any = PATTERNS, max_path: int = 2, max_star: int = 3, max_ring: int = 6
    ) -> None:
        self.patterns = patterns
        self.max_path = max_path
        self.max_star = max_star
        self.max_ring = max_ring

    def fit(self, X: Any, y: Any = None) -> Self:
        """Give each pattern that occurs in the graphs X a column, in ``vocabulary_``."""
        self._learn(X)
        return self

    def transform(self, X: Any) -> Samples:
        """The counts: one row a graph, one column a pattern."""
        check_fitted(self)
        return as_pieces(map(self._names, as_graphs(X))).counts(self.vocabulary_)

    def fit_transform(self, X: Any, y: Any = None) -> Samples:
        """`fit`, and then `transform` the same graphs."""
        return self._learn(X).counts(self.vocabulary_)

    def _learn(self, X: Any) -> Pieces:
        found = as_pieces(map(self._names, as_graphs(X)))
        if not found.distinct:
            raise ValueError(
                f"No graph in X holds any of patterns={self.patterns!r}, so there is nothing to "
                'count. Add smaller patterns, such as "atoms" and "bonds".'
            )
        self.vocabulary_ = found.vocabulary()
        return found

    def matches(self, graph: Graph) -> list[Match]:
        """Each occurrence in a graph, with its ``name``, ``nodes`` and ``edges``. Needs no fit."""
        (graph,) = as_graphs([graph])
        labels = [_spelled(label) for label in graph.nodes]
        around = [{j: _sign(label) for j, label in near.items()} for near in graph.neighbours()]
        found = {  # generators: only those that are chosen do any work
            "atoms": (Match(label, (i,), ()) for i, label in enumerate(labels)),
            "bonds": paths(labels, around, 1, 1),
            "paths": paths(labels, around, 2, check_integer(self.max_path, "max_path", 2)),
            "stars": stars(labels, around, check_integer(self.max_star, "max_star", 3)),
            "rings": rings(labels, around, check_integer(self.max_ring, "max_ring", 3)),
        }
        return [match for kind in self._kinds() for match in found[kind]]

    def _kinds(self) -> list[str]:
        several = isinstance(self.patterns, Iterable) and not isinstance(self.patterns, str)
        chosen = list(self.patterns) if several else [self.patterns]
        for kind in chosen:
            check_choice(kind, "patterns", PATTERNS)
        return [kind for kind in PATTERNS if kind in chosen]

    def _names(self, graph: Graph) -> list[str]:
        return [match.name for match in self.matches(graph)]

    def _names_out(self, names: list[str]) -> list[str]:
        return list(self.vocabulary_)


def paths(labels: list[str], around: Around, shortest: int, longest: int) -> Iterator[Match]:
    """Each path of `shortest` to `longest` edges, once."""
    for route in _limited(routes(around, longest), "max_path"):
        if len(route) > shortest and route[0] < route[-1]:  # the other direction is the same path
            name = min(_read(way, labels, around) + labels[way[-1]] for way in (route, route[::-1]))
            yield Match(name, route, tuple(pairwise(route)))


def rings(labels: list[str], around: Around, longest: int) -> Iterator[Match]:
    """Each cycle of 3 to `longest` edges, once."""
    for route in _limited(routes(around, longest - 1), "max_ring"):
        closes = len(route) >= 3 and route[0] in around[route[-1]]
        if closes and route[0] == min(route) and route[1] < route[-1]:  # one start, one direction
            tours = [
                way[k:] + way[: k + 1] for way in (route, route[::-1]) for k in range(len(way))
            ]
            name = min(_read(tour, labels, around) for tour in tours)
            yield Match(f"ring({name})", route, tuple(pairwise(tours[0])))


def stars(labels: list[str], around: Around, largest: int) -> Iterator[Match]:
    """Each choice of 3 to `largest` edges that meet at one node."""
    choices = (
        (i, ends)
        for i, near in enumerate(around)
        for k in range(3, min(largest, len(near)) + 1)
        for ends in combinations(near, k)
    )
    for i, ends in _limited(choices, "max_star"):
        arms = sorted(f"({around[i][j]}{labels[j]})" for j in ends)
        yield Match(labels[i] + "".join(arms), (i, *ends), tuple((i, j) for j in ends))


def routes(around: Around, longest: int) -> Iterator[tuple[int, ...]]:
    """The nodes of each way to follow 0 to `longest` edges without meeting a node twice."""
    unfinished: list[tuple[int, ...]] = [(i,) for i in reversed(range(len(around)))]
    while unfinished:
        route = unfinished.pop()
        yield route
        if len(route) <= longest:
            unfinished += [(*route, j) for j in around[route[-1]] if j not in route]


def _read(route: tuple[int, ...], labels: list[str], around: Around) -> str:
    """The labels of nodes and edges along a route, up to but without its last node."""
    return "".join(labels[i] + around[i][j] for i, j in pairwise(route))


def _spelled(label: str) -> str:
    """Quote a label that holds signs, or the node "C-O" would be counted as a bond."""
    return label if label.isalnum() else repr(label)


def _sign(label: str) -> str:
    return BOND_SIGNS.get(label) or f"<{_spelled(label)}>"


def _limited(candidates: Iterable[T], option: str) -> Iterator[T]:
    """Pass the candidates on, but give up on a graph so dense that counting would take hours."""
    for count, candidate in enumerate(candidates):
        if count == MAX_CANDIDATES:
            raise ValueError(
                f"A graph in X has more than {MAX_CANDIDATES:,} subgraphs to examine. This map is "
                f"for graphs with few edges at each node: lower {option}, or choose fewer patterns."
            )
        yield candidate
