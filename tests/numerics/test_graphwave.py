import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import laplacian
from scipy.sparse.linalg import expm_multiply
from threadpoolctl import threadpool_limits

import eigensweep as es
from eigensweep.graphs.gallery import GALLERY
from eigensweep.roles.scores import role_clusters
from eigensweep.roles.waves import HeatWaves
from eigensweep.studies.graph_study import BUILT_IN

TIMES = np.linspace(0, 100, 25)


def dense_formula(weights, scales, times, normalization):
    values, vectors = np.linalg.eigh(laplacian(weights, normalization))
    heats = [vectors * np.exp(-scale * values.clip(0)) @ vectors.T for scale in scales]
    functions = [np.exp(1j * time * heat).mean(axis=0) for heat in heats for time in times]
    return np.ascontiguousarray(np.transpose(functions)).view(float)


@pytest.mark.parametrize("normalization", ["symmetric", "unnormalized"])
@given(st.integers(0, 10**6), st.integers(4, 150), st.booleans())
def test_it_equals_the_dense_formula_on_graphs_with_hubs(normalization, seed, size, weighted):
    graph = nx.disjoint_union(
        nx.barabasi_albert_graph(size, 1 + seed % 3, seed), nx.path_graph(seed % 4)
    )
    weights = np.triu(
        nx.to_numpy_array(graph) * np.random.default_rng(seed).lognormal(0, weighted, len(graph))
    )
    weights += weights.T
    scales = [0.01, 1, 10, 1000]
    rows = es.graphwave(weights, scales, TIMES, normalization)
    np.testing.assert_allclose(
        rows, dense_formula(weights, scales, TIMES, normalization), rtol=0, atol=1e-7
    )


def test_rows_keep_their_node_ids():
    star = es.graphwave(nx.Graph([(2, 0), (2, 1), (2, 3)]))
    np.testing.assert_allclose(star.loc[[1, 3]], star.loc[[0, 0]], atol=1e-12)
    assert np.abs(star.loc[2] - star.loc[0]).max() > 0.01
    path = es.graphwave(nx.Graph([("a", "b"), ("b", "c")]))
    np.testing.assert_allclose(path.loc["a"], path.loc["c"], atol=1e-12)


def test_the_place_of_an_isolated_node_does_not_matter_and_it_keeps_its_heat():
    first, last = nx.empty_graph(["alone"]), nx.path_graph(5)
    first.add_edges_from(last.edges)
    last.add_node("alone")
    rows = es.graphwave(first, sample_points=[3.0])
    np.testing.assert_allclose(
        rows, es.graphwave(last, sample_points=[3.0]).loc[rows.index], atol=1e-12
    )
    np.testing.assert_allclose(
        rows.loc["alone"][:2], [(5 + np.cos(3)) / 6, np.sin(3) / 6], atol=1e-7
    )


def test_some_nodes_or_more_threads_give_the_same_rows_and_the_graph_is_unchanged():
    graph = nx.grid_2d_graph(15, 14)
    before, results = nx.to_dict_of_dicts(graph.copy()), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(es.graphwave(graph))
    assert results[0].equals(results[1])
    some = es.graphwave(graph, nodes=[(3, 4), (0, 0)])
    np.testing.assert_allclose(some, results[0].iloc[[46, 0]], atol=1e-14)
    assert some.index.tolist() == [(3, 4), (0, 0)]
    assert nx.to_dict_of_dicts(graph) == before


@pytest.mark.parametrize("name", ["barbell", "houses", "fans", "stars"])
def test_planted_roles_have_equal_rows_and_are_found_by_default(name):
    graph = GALLERY[name]()
    rows, roles = es.graphwave(graph), np.array([role for _, role in graph.nodes(data="role")])
    assert (rows - rows.groupby(roles).transform("first")).abs().max(axis=None) < 1e-12
    clusters = role_clusters(rows.to_numpy(), len(set(roles)))
    assert len(set(zip(roles, clusters, strict=True))) == len(set(roles)) == clusters.max()


def test_the_config_knows_every_built_in_graph():
    assert set(BUILT_IN) == set(GALLERY)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scales": [-1]}, "scales must be from 0"),
        ({"scales": [1e30]}, "scales must be from 0"),
        ({"sample_points": []}, "sample_points must be a list"),
        ({"normalization": "random_walk"}, "symmetric, unnormalized"),
        ({"nodes": ["z"]}, "'z', which is not in the graph"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        es.graphwave(nx.path_graph(3), **options)


def test_heat_on_a_large_graph_is_given_by_the_callers_numbers():
    graph, sources = nx.barabasi_albert_graph(13_000, 2, seed=0), np.array([5, 12_345])
    starts = np.zeros((13_000, 2))
    starts[sources, [0, 1]] = 1
    expected = expm_multiply(-nx.normalized_laplacian_matrix(graph), starts)
    waves = HeatWaves(nx.adjacency_matrix(graph).astype(float), "symmetric", [1.0])
    np.testing.assert_allclose(waves.heat(sources)[0], expected, atol=1e-8)
