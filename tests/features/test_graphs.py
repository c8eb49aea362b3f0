import pickle
from collections import Counter
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networkx.algorithms.isomorphism import GraphMatcher
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from coursekit.datasets import load_molecules
from coursekit.features import Graph, SubgraphCounts

ACETIC_ACID = Graph(["C", "C", "O", "O"], [(0, 1), (1, 2, "double"), (1, 3)])
LARGE = SubgraphCounts(max_path=3, max_star=4, max_ring=6)


def counts(graph, phi=LARGE):
    return Counter(match.name for match in phi.matches(graph))


def random_graph(seed):
    rng = np.random.default_rng(seed)
    edges = [(i, j, rng.choice(["single", "near"])) for i, j in combinations(range(6), 2)]
    return Graph(rng.choice(["C", "Cl"], 6), [edge for edge in edges if rng.random() < 0.55])


def to_networkx(graph):
    G = nx.Graph()
    G.add_nodes_from((i, {"label": label}) for i, label in enumerate(graph.nodes))
    G.add_edges_from((i, j, {"label": label}) for i, j, label in graph.edges)
    return G


def matcher(G, H):
    return GraphMatcher(G, H, node_match=dict.__eq__, edge_match=dict.__eq__)


GRAPHS = [*map(random_graph, range(4)), *load_molecules().X[::110]]


@pytest.mark.parametrize("graph", GRAPHS, ids=repr)
def test_each_count_is_networkx_s_embeddings_over_symmetries(graph):
    G, row = to_networkx(graph), LARGE.fit_transform([graph]).toarray()[0]
    examples = {match.name: match for match in LARGE.matches(graph)}
    for name, count in zip(LARGE.get_feature_names_out(), row, strict=True):
        match = examples[name]
        H = (G.edge_subgraph(match.edges) if match.edges else G.subgraph(match.nodes)).copy()
        assert set(H) == set(match.nodes)
        embeddings = len(list(matcher(G, H).subgraph_monomorphisms_iter()))
        assert count == embeddings / len(list(matcher(H, H).isomorphisms_iter())), name


@pytest.mark.parametrize("graph", GRAPHS, ids=repr)
def test_no_subgraph_that_networkx_finds_is_missed(graph):
    G = to_networkx(graph)
    paths = [
        path for ends in combinations(G, 2) for path in nx.all_simple_paths(G, *ends, cutoff=3)
    ]
    expected = [list(pairwise(path)) for path in paths]
    expected += [list(pairwise(ring + ring[:1])) for ring in nx.simple_cycles(G, length_bound=6)]
    expected += [star for i in G for k in (3, 4) for star in combinations(G.edges(i), k)]
    found = [match.edges for match in LARGE.matches(graph) if match.edges]
    assert sorted(sorted(map(sorted, edges)) for edges in found) == sorted(
        sorted(map(sorted, edges)) for edges in expected
    )


@given(st.integers(0, 1000), st.permutations(range(6)))
def test_counts_do_not_depend_on_the_numbering(seed, new):
    graph = random_graph(seed)
    nodes = [graph.nodes[new.index(k)] for k in range(6)]
    edges = [(new[j], new[i], label) for i, j, label in reversed(graph.edges)]
    assert counts(Graph(nodes, edges)) == counts(graph)


def test_names():
    names = ["C", "C", "O", "O", "C-C", "C-O", "C=O", "C-C-O", "C-C=O", "O-C=O", "C(-C)(-O)(=O)"]
    assert counts(ACETIC_ACID) == Counter(names)
    oxirane = Graph(["O", "C", "C"], [(0, 1), (1, 2), (2, 0)])
    assert counts(oxirane, SubgraphCounts(patterns="rings")) == {"ring(C-C-O-)": 1}


def test_labels_that_look_like_patterns_stay_apart():
    graph = Graph(["C-O", "C", "O", 7], [(1, 2), (2, 3, "-")])
    found = counts(graph, SubgraphCounts(patterns=["atoms", "bonds", "bonds"]))
    assert found == Counter(["'C-O'", "C", "O", "7", "C-O", "7<'-'>O"])


def test_unseen_patterns_and_empty_graphs_give_zero_rows():
    result = SubgraphCounts().fit([ACETIC_ACID]).transform([Graph(["N"]), Graph([])])
    assert (result.shape, result.nnz) == ((2, 9), 0)


def test_a_dense_graph_is_refused_instead_of_counted_for_hours():
    complete_bipartite = Graph(["C"] * 80, [(i, 40 + j) for i in range(40) for j in range(40)])
    with pytest.raises(ValueError, match="lower max_ring"):
        SubgraphCounts(patterns="rings", max_ring=5).fit([complete_bipartite])


def test_graphs_compare_by_content_and_pickle():
    copy = pickle.loads(pickle.dumps(ACETIC_ACID))
    named = Graph(np.array(copy.nodes), [list(edge) for edge in copy.edges], name="acid")
    assert len({ACETIC_ACID, copy, named}) == 1
    assert Graph(copy.nodes) != copy


@pytest.mark.parametrize(
    ("nodes", "edges", "message"),
    [
        ("CCl", [], "nodes='CCl'"),
        (3, [], "nodes=3"),
        ({0: "C"}, [], "a list such as"),
        (["C", None], [], "Node 1"),
        (["C", "O"], (0, 1), "edges holds 0"),
        (["C", "O"], [("C", "O")], "positions in nodes"),
        (["C", "O"], [(0, 1, "single", 4)], "edges holds"),
        (["C", "O"], [(0, 1, np.nan)], r"edge \(0, 1\)"),
        (["C", "O"], [(1, 2)], "numbered from 0"),
        (["C", "O"], [(0, -1)], "numbered from 0"),
        (["C", "O"], [(1, 1)], "to itself"),
        (["C", "O"], [(0, 1), (1, 0)], "twice"),
    ],
)
def test_a_bad_graph_is_explained(nodes, edges, message):
    with pytest.raises(ValueError, match=message):
        Graph(nodes, edges)


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({}, ACETIC_ACID, r"use \[graph\]"),
        ({}, [], "no rows"),
        ({}, [ACETIC_ACID, "CCO"], "str in row 1"),
        ({}, [nx.path_graph(2)], r"networkx.*Graph\(nodes, edges\)"),
        ({"patterns": ["loops"]}, [ACETIC_ACID], "patterns='loops'"),
        ({"patterns": None}, [ACETIC_ACID], "patterns=None"),
        ({"patterns": "rings"}, [ACETIC_ACID], "nothing to count"),
        ({"max_path": 1}, [ACETIC_ACID], "max_path=1"),
        ({"max_star": 2}, [ACETIC_ACID], "max_star=2"),
        ({"max_ring": 2}, [ACETIC_ACID], "max_ring=2"),
    ],
)
def test_bad_input_is_named_and_nothing_is_fitted(options, X, message):
    phi = SubgraphCounts(**options)
    with pytest.raises(ValueError, match=message):
        phi.fit(X)
    with pytest.raises(ValueError, match="not fitted"):
        phi.transform([ACETIC_ACID])


def test_structure_beats_atoms_on_molecules_in_a_pipeline():
    def accuracy(phi):
        data, folds = load_molecules(), StratifiedKFold(2, shuffle=True, random_state=0)
        model = make_pipeline(phi, LogisticRegression(max_iter=1000))
        return cross_val_score(model, data.X, data.y, cv=folds).mean()

    assert accuracy(SubgraphCounts()) > 0.88 > accuracy(SubgraphCounts(patterns="atoms"))
