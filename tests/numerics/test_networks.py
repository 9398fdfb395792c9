"""Asking a graph by id, the lists of a kernels study, and what describes a role."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import eigensweep as es
from eigensweep.graphs.adjacency import as_adjacency
from eigensweep.kernels.distances import resistance_factor
from eigensweep.kernels.links import edge_resistances, nearest_and_missing
from eigensweep.roles.statistics import degree_profile, node_statistics
from eigensweep.studies.roles.tables import role_tables


def test_a_graph_with_ids_is_asked_by_id(tmp_path):
    graph = nx.Graph([(2, 0), (0, 1), (1, 3)])
    assert es.kernels.resistance(graph, pairs=[(2, 3)]) == pytest.approx([3])
    assert es.kernels.adjusted_forest_dists(graph, 1e9, pairs=[(2, 3)]) == pytest.approx([3])
    np.testing.assert_allclose(
        es.kernels.forest(graph, columns=[2]), es.kernels.forest(graph)[:, :1]
    )
    assert es.kernels.resistance(nx.grid_2d_graph(2, 2), pairs=[((0, 0), (1, 1))]) == pytest.approx(
        [1]
    )

    nx.write_edgelist(graph, tmp_path / "path.txt", data=False)
    read = es.read_graph(tmp_path / "path.txt")
    assert es.kernels.resistance(read, pairs=[("2", "3")]) == pytest.approx([3])
    assert es.graphwave(read, nodes=["3"]).index.tolist() == ["3"]
    for pairs, message in [([(2, 3)], "ids are text, such as '2'"), (("2", "3"), "list of pairs")]:
        with pytest.raises(ValueError, match=message):
            es.kernels.resistance(read, pairs=pairs)


def weighted(seed, size):
    """With hubs, leaves, a small component and an isolated node."""
    parts = nx.powerlaw_cluster_graph(size, 2, 0.5, seed), nx.path_graph(4), nx.empty_graph(1)
    graph, rng = nx.disjoint_union_all(parts), np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: rng.uniform(0.1, 5) for edge in graph.edges}, "weight")
    return graph


@settings(max_examples=8)
@given(st.integers(0, 100), st.sampled_from([5, 90, 400]), st.sampled_from([0.01, 1, 100]))
def test_the_lists_equal_the_dense_formulas(seed, size, beta):
    graph = weighted(seed, size)
    weights, laplacian = as_adjacency(graph)[0], nx.laplacian_matrix(graph).toarray()
    edges, green = edge_resistances(weights), np.linalg.pinv(laplacian, 1e-10)
    i, j = edges["source"], edges["target"]
    assert len(i) == graph.number_of_edges()
    np.testing.assert_allclose(edges["resistance"], green[i, i] + green[j, j] - 2 * green[i, j])

    near, links = nearest_and_missing(weights, beta, 3, 20)
    kernel = np.linalg.inv(np.eye(len(graph)) + beta * laplacian)
    correlation = kernel / np.sqrt(np.outer(*[kernel.diagonal()] * 2)) - np.eye(len(graph))
    np.testing.assert_allclose(near["correlation"], correlation[near["source"], near["target"]])
    np.testing.assert_allclose(near["correlation"], -np.sort(-correlation)[:-1, :3].ravel())
    scores = np.triu(beta * (weights @ kernel @ weights) * (weights.toarray() == 0), 1)
    np.testing.assert_allclose(links["score"], scores[links["source"], links["target"]])
    np.testing.assert_allclose(links["score"], np.sort(scores[scores > 0])[::-1][:20])


def test_on_a_large_graph_the_distances_reach_a_multiple_of_the_resistances():
    graph = nx.powerlaw_cluster_graph(300, 2, 0.5, 0)
    expected = resistance_factor(1e7, 300) * es.kernels.resistance(graph)
    np.testing.assert_allclose(es.kernels.generalized_graph_dists(graph, 1e7), expected, rtol=1e-3)


def test_the_statistics_equal_networkx():
    graph = weighted(0, 60)
    weights = as_adjacency(graph)[0]
    degree, neighbors, clustering = node_statistics(weights).T
    degrees = np.array([d for _, d in graph.degree(weight="weight")])
    np.testing.assert_allclose(degree, degrees)
    np.testing.assert_allclose(clustering, list(nx.clustering(graph).values()))
    np.testing.assert_allclose(neighbors * degrees, nx.to_numpy_array(graph) @ degrees)
    logs = np.log1p(degrees / np.median(weights.data))
    around = [logs[list(graph[node])] if graph[node] else np.zeros(1) for node in graph]
    plain = np.c_[logs, [(x.min(), x.max(), x.mean(), x.std()) for x in around]]
    expected = (plain - plain.mean(axis=0)) / plain.std(axis=0)
    np.testing.assert_allclose(degree_profile(weights), expected, atol=1e-7)


def test_roles_show_more_than_degree():
    graph = nx.powerlaw_cluster_graph(500, 3, 0.6, 0)
    given = as_adjacency(graph)[0], np.arange(500).astype(str), es.graphwave(graph).to_numpy()
    labels = np.array(["a", "a", "a", "b", ""] * 100)
    roles, profiles, scores = role_tables(*given, np.full(500, ""), None, heat_only=False)
    assert scores.filter(like="explained").min(axis=None) > 0.4
    assert profiles["size"].tolist() == roles["cluster"].value_counts().sort_index().tolist()
    assert roles.set_index("node")["cluster"][profiles["example_1"]].tolist() == list(
        profiles["cluster"]
    )
    assert "high degree" in profiles["description"][profiles["degree"].idxmax()]

    _, profiles, scores = role_tables(*given, labels, 1, heat_only=True)
    assert profiles["labels"][0] == "a (75%); b (25%)"
    assert scores["majority_accuracy"][0] == 0.75


def test_a_role_is_described_by_what_sets_it_apart():
    graph = nx.disjoint_union_all([nx.star_graph(30), nx.empty_graph(10), nx.complete_graph(4)])
    ids, rows = np.arange(45).astype(str), es.graphwave(graph).to_numpy()
    profiles = role_tables(as_adjacency(graph)[0], ids, rows, np.full(45, ""), None, False)[1]
    words = dict(zip(profiles["size"], profiles["description"], strict=True))
    assert words[10] == "isolated"
    assert "very many triangles" in words[4]
    assert words[1].startswith("very high degree")


def test_a_large_matrix_is_marked_by_id():
    axes = es.plots.hinton(np.eye(40), Figure().subplots(), labels=range(100, 140))
    assert [int(tick.get_text()) for tick in axes.get_xticklabels()] == list(
        100 + axes.get_xticks()
    )
