"""Checks for sheet 09."""

from collections import Counter
from itertools import combinations, product
from typing import Any

import numpy as np

from coursekit.checks.exercise import Exercise, Inputs
from coursekit.checks.instead import Instead
from coursekit.core.arrays import Matrix
from coursekit.features import sequences, subgraphs
from coursekit.features.categorical import OneHot

READY_MADE = [subgraphs, sequences, OneHot]
SORTED = "The places follow the alphabet as it is given, which need not be in sorted order."

Edges = list[tuple[int, int, str]]


def _dna(rng: np.random.Generator, size: int) -> Inputs:
    alphabet = str(rng.choice(["AT", "ACGT", "TGA"]))
    letters = rng.choice(list(alphabet * 3 + "N"), 2 * size + 2)
    return {"sequence": "".join(letters), "alphabet": alphabet}


def _ngram_vector(sequence: str, n: int, alphabet: str) -> list[int]:
    starts = range(len(sequence) - n + 1)
    windows = [sequence[t : t + n] for t in starts]
    grams = ["".join(letters) for letters in product(alphabet, repeat=n)]
    counts = [windows.count(gram) for gram in grams]
    return counts


def _ngrams_of_known_letters(sequence: str, n: int, alphabet: str) -> list[int]:
    return _ngram_vector("".join(letter for letter in sequence if letter in alphabet), n, alphabet)


def _positional(sequence: str, alphabet: str) -> np.ndarray:
    codes = [[int(letter == other) for other in alphabet] for letter in sequence]
    vector = np.ravel(codes)
    return vector


def _graph(rng: np.random.Generator, size: int) -> Inputs:
    n = min(size + 2, 7)
    pairs = [pair for pair in combinations(range(n), 2) if rng.random() < 0.55]
    edges = [
        (*rng.permutation(pair).tolist(), str(rng.choice(["single", "double"]))) for pair in pairs
    ]
    return {"nodes": rng.choice(["C", "C", "O"], n).tolist(), "edges": edges}


def _labelled_edges(nodes: list[str], edges: Edges) -> dict[tuple, int]:
    listed = [(nodes[i], bond, nodes[j]) for i, j, bond in edges]
    patterns = [min(triple, triple[::-1]) for triple in listed]
    counts: dict[tuple, int] = dict(Counter(patterns))
    return counts


def _adjacency(rng: np.random.Generator, size: int) -> Inputs:
    upper = np.triu(rng.random((size + 3, size + 3)) < 0.6, 1)
    return {"A": (upper | upper.T).astype(int)}


def _triangles(A: Matrix) -> int:
    walks = A @ A @ A
    returning = np.diag(walks)
    total = int(returning.sum())
    triangles = total // 6
    return triangles


def _paths(nodes: list[str], edges: Edges, pattern: list[str]) -> int:
    moves = [(i, j) for i, j, _ in edges] + [(j, i) for i, j, _ in edges]
    routes = [[i] for i in range(len(nodes)) if nodes[i] == pattern[0]]
    for label in pattern[1:]:
        routes = [
            [*route, j]
            for route in routes
            for i, j in moves
            if i == route[-1] and nodes[j] == label and j not in route
        ]
    found = len(routes)
    readings = 2 if pattern == pattern[::-1] else 1
    paths = found // readings
    return paths


def _plain(nodes: str, pairs: list[tuple[int, int]], pattern: str) -> Inputs:
    edges = [(i, j, "single") for i, j in pairs]
    return {"nodes": list(nodes), "edges": edges, "pattern": list(pattern)}


def _twins(n: int) -> tuple[str, str]:
    longer, shorter = "A" * n, "A" * (n - 1)
    twins = longer + "C" + shorter, shorter + "C" + longer
    return twins


def _verify_twins(result: Any, n: int) -> str | tuple[str, str] | None:
    if isinstance(result, str) or len(result) != 2 or not all(isinstance(s, str) for s in result):
        return "a pair of strings is needed"
    first, second = result
    if not set(first + second) <= set("ACGT"):
        return "only A, C, G and T may be used", "These are not DNA strings."
    if first == second:
        return "the strings are equal", "The two strings must differ."
    if not all(n <= len(s) <= 5 * n for s in result):
        return f"each needs from {n} to {5 * n} letters", "The length is outside the range allowed."
    a, b = (Counter(s[t : t + n] for t in range(len(s) - n + 1)) for s in result)
    if a == b:
        return None
    gram = min((a - b) + (b - a))
    clause = f"the counts of {gram} are {a[gram]} and {b[gram]}"
    if len(first) != len(second):
        return clause, "Equal counts have equal totals. What does that say about the lengths?"
    return clause, (
        "Some window sees the difference, at one of the two ends or between the parts that you "
        "move. What must surround each part, and how many letters of it?"
    )


HALVED = "Every count is halved, but only a pattern that reads the same both ways is found twice."
AS_LISTED = Instead("min(triple, triple[::-1])", "triple")

EXERCISES = [
    Exercise(
        "ngram_vector",
        reference=_ngram_vector,
        examples=[
            {"sequence": sequence, "n": n, "alphabet": alphabet}
            for sequence, n, alphabet in [
                ("AT", 2, "AT"),
                ("TTT", 2, "AT"),
                ("ANT", 2, "AT"),
                ("ATT", 1, "TA"),
                ("AT", 3, "AT"),
                ("AT", 4, "AT"),
            ]
        ],
        generate=lambda rng, size: {"sequence": "", "n": 1 + size % 3, **_dna(rng, size)},
        steps={
            "windows": "the windows, from left to right",
            "grams": "every possible n-gram, in order",
            "counts": "how many windows show each",
        },
        mistakes={
            "Overlapping matches are missed, as they are by str.count.": (
                Instead("windows.count", "sequence.count")
            ),
            "The last window is missing. Where does it start?": Instead(" + 1", ""),
            "The window jumps by n letters. It should slide by one.": (
                Instead("in starts", "in starts[::n]")
            ),
            "Removing an unknown letter joins its neighbours into an n-gram that is not there.": (
                _ngrams_of_known_letters
            ),
            "That says whether an n-gram occurs, not how often.": (
                Instead("return counts", "return np.sign(counts)")
            ),
            "The counts are in the wrong places: the last letter should change fastest.": (
                Instead("join(letters)", "join(letters[::-1])")
            ),
            SORTED: Instead("product(alphabet", "product(sorted(alphabet)"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "positional_code",
        reference=_positional,
        examples=[
            {"sequence": sequence, "alphabet": alphabet}
            for sequence, alphabet in [("TT", "AT"), ("NA", "AT"), ("AA", "TA"), ("GAT", "ACGT")]
        ],
        generate=_dna,
        steps={"codes": "the one-hot code of each letter", "vector": "one code after another"},
        mistakes={
            "That is a table. One sample needs one flat vector.": Instead("np.ravel", "np.array"),
            "That has one block for each letter. One for each position is needed.": (
                Instead("(codes)", "(np.transpose(codes))")
            ),
            "An unknown letter must keep its block, or all later positions shift.": (
                Instead("in sequence", "in sequence if letter in alphabet")
            ),
            "An unknown letter is coded as the last one. Is its place −1, as find would say?": (
                Instead("letter ==", "alphabet[alphabet.find(letter)] ==")
            ),
            SORTED: Instead("other in alphabet", "other in sorted(alphabet)"),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "labelled_edges",
        reference=_labelled_edges,
        examples=[
            {"nodes": ["O", "C"], "edges": [(0, 1, "double")]},
            {"nodes": ["C", "O", "C"], "edges": [(0, 1, "single"), (1, 2, "single")]},
            {"nodes": ["Cl", "C", "Br"], "edges": [(0, 1, "single"), (1, 2, "aromatic")]},
            {"nodes": ["C", "O", "N", "S", "P", "F"], "edges": []},
            {"nodes": ["C", "C", "C"], "edges": [(1, 2, "single")]},
        ],
        generate=_graph,
        steps={
            "listed": "each edge with the labels at its ends",
            "patterns": "with those labels in order",
            "counts": "how often each pattern occurs",
        },
        mistakes={
            "The key depends on the direction in which the edge was listed.": AS_LISTED,
            "That sorts the numbers of the nodes, which mean nothing. Sort their labels.": (
                AS_LISTED + Instead("nodes[i]", "nodes[min(i, j)]", "nodes[j]", "nodes[max(i, j)]")
            ),
            "The bond is sorted along with the labels. It must stay in the middle.": (
                Instead("min(triple, triple[::-1])", "tuple(sorted(triple))")
            ),
            "Each edge is counted twice, once from each end.": (
                Instead("(patterns)", "(patterns + [key[::-1] for key in patterns])")
            ),
            "Each count is 1, no matter how often the pattern occurs.": (
                Instead("return counts", "return dict.fromkeys(counts, 1)")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "count_triangles",
        reference=_triangles,
        examples=[
            {"A": 1 - np.eye(3, dtype=int)},
            {"A": np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])},
            {"A": 1 - np.eye(4, dtype=int)},
        ],
        generate=_adjacency,
        steps={
            "walks": "walks of three steps from each node to each",
            "returning": "those that end where they began",
            "total": "such walks in all",
            "triangles": "triangles, each counted once",
        },
        mistakes={
            "Each triangle is counted six times. From how many nodes, in how many directions?": (
                Instead(" // 6", "")
            ),
            "That is three times the number. Is a triangle counted once for each corner?": (
                Instead("// 6", "// 2")
            ),
            "That is twice the number. Is a triangle counted once in each direction?": (
                Instead("// 6", "// 3")
            ),
            "That adds up all walks of three steps. Which entries count those that return?": (
                Instead("np.diag(walks)", "walks", "// 6", "/ 6")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "count_paths",
        reference=_paths,
        examples=[
            _plain("OC", [(0, 1)], "CO"),
            _plain("CC", [(0, 1)], "CC"),
            _plain("CO", [(0, 1)], "COC"),
            _plain("CCC", [(0, 1), (1, 2), (2, 0)], "CCC"),
            _plain("CCC", [(0, 1), (1, 2), (2, 0)], "CCCC"),
            _plain("CCOC", [(0, 1), (1, 2), (2, 3)], "CCOC"),
            {"nodes": ["O", "O", "C"], "edges": [], "pattern": ["O", "O", "C"]},
            {"nodes": ["O", "C", "C"], "edges": [(2, 1, "double")], "pattern": ["C", "C", "C"]},
            {"nodes": ["C", "O", "C"], "edges": [], "pattern": ["O", "C", "O"]},
            {
                "nodes": ["C", "C", "C"],
                "edges": [(0, 1, "double"), (2, 0, "single")],
                "pattern": ["C", "C", "C"],
            },
        ],
        generate=lambda rng, size: (
            _graph(rng, size) | {"pattern": rng.choice(["C", "C", "O"], 2 + size % 4).tolist()}
        ),
        steps={
            "routes": "routes that match, one label more each time",
            "found": "routes that match the whole pattern",
            "readings": "ends from which each path is found",
            "paths": "different paths",
        },
        mistakes={
            "A pattern that reads the same both ways is found from both of its ends.": (
                Instead(" // readings", "")
            ),
            HALVED: Instead("// readings", "// 2"),
            f"{HALVED} A count is a whole number.": Instead("// readings", "/ 2"),
            "Equal ends are not enough for a path to be found twice. Try C, C, O, C.": (
                Instead("pattern == pattern[::-1]", "pattern[0] == pattern[-1]")
            ),
            "It may step back to a node that it has visited.": Instead(" and j not in route", ""),
            "It never turns straight back, but round a ring it can still meet a node twice.": (
                Instead("not in route", "not in route[-2:]")
            ),
            "Different paths can use the same nodes: a triangle holds three.": (
                Instead("found // readings", "len(set(map(frozenset, routes)))")
            ),
            "Edges are followed only as they were listed. They lead both ways.": (
                Instead(" + [(j, i) for i, j, _ in edges]", "")
            ),
        },
        forbidden=READY_MADE,
    ),
    Exercise(
        "ngram_twins",
        reference=_twins,
        examples=[{"n": n} for n in (1, 2, 3, 4)],
        generate=lambda rng, size: {"n": int(rng.integers(size, 2 * size))},
        sizes=(5, 10, 20),
        verify=_verify_twins,
    ),
]
