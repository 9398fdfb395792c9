import logging
import sys
from functools import partial

import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import assert_lowest_pairs
from scipy import optimize, sparse
from threadpoolctl import threadpool_limits

import eigensweep as es
from eigensweep.graphs import lanes
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.normalizations import symmetric
from eigensweep.solvers import algebraic, lowest, methods
from eigensweep.solvers.chebyshev import chebyshev
from eigensweep.solvers.factors import elimination_work
from eigensweep.solvers.filters import Direct, Inverse
from eigensweep.solvers.survey import sampled, survey

NORMALIZATIONS = ["unnormalized", "symmetric", "random_walk"]


def path_spectrum(n):
    return 4 * np.sin(np.pi * np.arange(n) / (2 * n)) ** 2


def path_matrix(n):
    return sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1])


@pytest.mark.parametrize("length", [30, 700])
def test_separate_paths_give_a_zero_each_and_then_repeats(length):
    pairs = es.graph_eigenpairs(sparse.block_diag([path_matrix(length)] * 8), 10)
    assert pairs.components == 8
    assert (pairs.values[:8] == 0).all()
    np.testing.assert_allclose(pairs.values[8:], path_spectrum(length)[1], rtol=1e-8)
    np.testing.assert_allclose(pairs.vectors[:, :8], np.eye(8).repeat(length, 0) / length**0.5)


@pytest.mark.parametrize("n", [100, 5000])
def test_a_cycle_has_every_eigenvalue_twice(n):
    expected = 4 * np.sin(np.pi * np.array([0, 1, 1, 2, 2]) / n) ** 2
    np.testing.assert_allclose(es.graph_eigenpairs(nx.cycle_graph(n), 5).values, expected, 1e-8)


def test_symmetric_normalization_of_a_cycle():
    values = es.graph_eigenpairs(nx.cycle_graph(20), 4, normalization="symmetric").values
    np.testing.assert_allclose(values, [0, 0.0489, 0.0489, 0.1910], atol=5e-5)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 2), (50, 4), (50, 50), (400, 400), (200_000, 4)])
def test_a_path_has_its_exact_spectrum(n, k):
    values = es.graph_eigenpairs(path_matrix(n) if n > 1 else [[0]], k).values
    np.testing.assert_allclose(values, path_spectrum(n)[:k], rtol=1e-8)


@pytest.mark.parametrize("normalization", NORMALIZATIONS)
def test_no_edges(normalization):
    pairs = es.graph_eigenpairs(np.zeros((5, 5)), 5, normalization=normalization)
    assert (pairs.values == 0).all()
    assert (pairs.vectors == np.eye(5)).all()


@pytest.mark.parametrize(
    "graph",
    [nx.star_graph(900), nx.complete_graph(400), nx.hypercube_graph(10), nx.balanced_tree(3, 6)],
    ids=["star", "complete", "hypercube", "tree"],
)
def test_an_eigenvalue_repeated_beyond_the_block(graph):
    assert_lowest_pairs(es.graph_eigenpairs(graph, 6), nx.to_numpy_array(graph))


@pytest.mark.parametrize("weight", [1e-7, 1e-12])
def test_a_weak_link_keeps_its_relative_accuracy(weight):
    graph = nx.barbell_graph(6, 0)
    graph.edges[5, 6]["weight"] = weight
    with mpmath.workdps(50):
        matrix = -mpmath.matrix(nx.to_numpy_array(graph).tolist())
        for i in range(12):
            matrix[i, i] = -mpmath.fsum(matrix[i, :])
        expected = float(sorted(mpmath.eigsy(matrix, eigvals_only=True))[1])
    assert es.graph_eigenpairs(graph, 2).values[1] == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_the_weights_only_scales_the_values(unit):
    values = es.graph_eigenpairs(path_matrix(500) * unit, 3).values
    np.testing.assert_allclose(values / unit, path_spectrum(500)[:3], rtol=1e-8)


def random_weights(seed, size):
    rng = np.random.default_rng(seed)
    make = [
        lambda: nx.gnm_random_graph(size, int(size * rng.uniform(1, 5)), seed),
        lambda: nx.barabasi_albert_graph(size, int(rng.integers(1, 4)), seed),
        lambda: nx.watts_strogatz_graph(size, 4, 0.05, seed),
    ][seed % 3]
    weights = np.triu(nx.to_numpy_array(make()) * rng.lognormal(0, seed % 2, (size, size)))
    return weights + weights.T


def only(*names):
    """In the place of `methods.methods`."""

    def listed(laplacian, count):
        operator, null = laplacian.operator(), laplacian.null_vectors
        for name in names:
            if name in ("direct", "inverse"):
                polynomial = Direct(operator) if name == "direct" else Inverse(laplacian)
                yield partial(chebyshev, operator, null, polynomial, count, 3000)
            else:
                solve = getattr(algebraic, name)(laplacian)
                yield partial(methods._preconditioned, laplacian, count, solve, count + 4, 40)

    return listed


@pytest.mark.parametrize("method", ["chosen", "direct", "inverse", "multigrid", "factorization"])
@given(
    st.integers(0, 10**6), st.integers(20, 600), st.integers(1, 9), st.sampled_from(NORMALIZATIONS)
)
def test_random_graphs_agree_with_lapack(method, seed, size, k, normalization):
    weights = random_weights(seed, size)
    with pytest.MonkeyPatch.context() as patch:
        if method != "chosen":
            patch.setattr(lowest, "DENSE_SIZE", 0)
            patch.setattr(methods, "methods", only(method))
        pairs = es.graph_eigenpairs(weights, k, normalization=normalization)
    assert_lowest_pairs(pairs, weights, normalization)


@pytest.mark.parametrize("graph", [nx.cycle_graph(40), nx.grid_2d_graph(30, 30)])
def test_the_same_call_gives_the_same_vectors(graph):
    first, second = (es.graph_eigenpairs(graph, 6).vectors for _ in range(2))
    assert (first == second).all()


def test_a_stalled_method_gives_way_to_the_next(monkeypatch, caplog):
    monkeypatch.setattr(methods, "methods", only("direct", "inverse"))
    with caplog.at_level(logging.INFO):
        values = es.graph_eigenpairs(path_matrix(10_000), 3).values
    assert "stalled" in caplog.text
    np.testing.assert_allclose(values, path_spectrum(10_000)[:3], rtol=1e-8)


def test_failure_is_an_error_and_not_a_wrong_answer(monkeypatch):
    monkeypatch.setattr(algebraic, "jacobi", lambda _: lambda residuals: residuals.fill(0))
    monkeypatch.setattr(methods, "methods", only("jacobi"))
    monkeypatch.setattr(lowest, "DENSE_RESCUE_SIZE", 0)
    with pytest.raises(np.linalg.LinAlgError, match="no method converged"):
        es.graph_eigenpairs(path_matrix(1000), 3)


@pytest.mark.parametrize("size", [40, 1000])
def test_the_reweighted_normalizations_follow_their_formulas(size):
    weights = random_weights(1, size)
    degrees = weights.sum(axis=1)
    pairs = es.graph_eigenpairs(weights, 5, normalization="density_corrected")
    assert_lowest_pairs(pairs, weights / np.outer(degrees, degrees), "random_walk")
    looped = weights + weights.max() * np.eye(size)
    logs = optimize.root(
        lambda x: x + np.log(looped @ np.exp(x)),
        -np.log(looped.sum(1)) / 2,
        method="krylov",
        tol=1e-13,
    ).x
    pairs = es.graph_eigenpairs(weights, 5, normalization="sinkhorn")
    assert_lowest_pairs(pairs, weights * np.exp(np.add.outer(logs, logs)))


def test_loops_are_dropped_and_counted(caplog):
    matrix = np.array([[0.0, 1, 0], [1, 5, 1], [0, 1, 0]])
    values = es.graph_eigenpairs(matrix, 3, normalization="symmetric").values
    np.testing.assert_allclose(values, [0, 1, 2])
    assert "Dropped 1 loop" in caplog.text
    assert matrix[1, 1] == 5


@pytest.mark.parametrize(("kind", "value"), [(nx.Graph, 2), (nx.DiGraph, 2), (nx.MultiGraph, 4)])
def test_an_edge_in_both_directions_is_one_unless_parallel(kind, value):
    graph = kind()
    graph.add_edges_from([("a", "b"), ("b", "a")])
    assert es.graph_eigenpairs(graph, 2).values[1] == pytest.approx(value)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([[0, -1], [-1, 0]], r"\(0, 1\) is -1"),
        ([[0, 1], [np.nan, 0]], r"\(1, 0\) is nan"),
        ([[0, 1], [2, 0]], r"not symmetric.*\(1, 0\) is 2"),
        (nx.Graph([("a", "b", {"weight": "heavy"})]), r"\('a', 'b'\) is 'heavy'"),
        (nx.DiGraph([("a", "b")]), r"not symmetric.*\('a', 'b'\)"),
        (np.ones((2, 3)), "square"),
        (nx.Graph(), "at least one node"),
        ("graph", "real numbers"),
    ],
)
def test_a_bad_graph_is_refused_with_the_entry(graph, message):
    with pytest.raises(ValueError, match=message):
        es.graph_eigenpairs(graph, 1)


def test_a_sparse_input_is_not_changed():
    matrix = sparse.csr_array(np.array([[7.0, 3], [3, 0]]))
    es.graph_eigenpairs(matrix, 2)
    assert matrix.toarray().tolist() == [[7, 3], [3, 0]]


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("band", [0, 30])
def test_the_compiled_recurrence_rounds_as_scipy_does(monkeypatch, kind, band):
    import numba  # noqa: F401

    rng, weights = np.random.default_rng(0), nx.adjacency_matrix(nx.grid_2d_graph(40, 30))
    weights = sparse.csr_array(weights.multiply(rng.random(1200)), dtype=kind)
    weights.indices, weights.indptr = sparse.safely_cast_index_arrays(weights, np.int32)
    operator = lanes.Operator(weights, rng.random(1200).astype(kind), band)
    blocks, factors = rng.random((3, 1200, 16)).astype(kind), rng.random((2, 7, 16)).astype(kind)
    compiled = operator.advance(*blocks[:2].copy(), *factors, blocks[2])
    monkeypatch.delitem(sys.modules, "numba")
    monkeypatch.setattr(lanes, "COMPILED_FROM", np.inf)
    assert np.array_equal(compiled, operator.advance(*blocks[:2].copy(), *factors, blocks[2]))


@pytest.mark.parametrize("width", [4, 7, 13])
def test_the_compiled_product_rounds_as_scipy_does(width):
    import numba  # noqa: F401

    matrix = sparse.random_array((1001, 700), density=0.2, format="csr", rng=0)
    block = np.random.default_rng(0).normal(size=(700, width))
    assert np.array_equal(lanes.multiply(matrix, block), (matrix @ block).T)


@pytest.mark.parametrize("count", [1, 5, 19])
def test_a_large_factorisation_solves_for_every_row(count):
    weights = sparse.csr_array(nx.adjacency_matrix(nx.grid_2d_graph(90, 70)), dtype=float)
    laplacian = symmetric(StoredGraph(weights))
    right = laplacian.apply(np.random.default_rng(0).normal(size=(count, 6300)))
    algebraic.factorization(laplacian)(solution := right.copy())
    np.testing.assert_allclose(laplacian.apply(solution), right, atol=1e-9)


@pytest.mark.parametrize("normalization", ["unnormalized", "symmetric"])
def test_a_large_graph_in_any_order_gives_its_spectrum_on_any_threads(normalization):
    """A cycle times a smaller one, whose eigenvalues come twice and four times."""
    first, second = (nx.adjacency_matrix(nx.cycle_graph(n)) for n in (300, 200))
    order = np.random.default_rng(0).permutation(60_000)
    weights, results = sparse.csr_array(sparse.kronsum(first, second))[order][:, order], []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(es.graph_eigenpairs(weights, 9, normalization=normalization))
    waves = (4 * np.sin(np.pi * np.arange(n) / n) ** 2 for n in (300, 200))
    expected = np.sort(np.add.outer(*waves), axis=None)[:9] / (
        4 if normalization == "symmetric" else 1
    )
    np.testing.assert_allclose(results[0].values, expected, rtol=1e-8)
    assert (results[0].vectors == results[1].vectors).all()


@pytest.mark.parametrize("orders", [8, 12])
def test_weights_over_many_orders_of_magnitude_skip_no_eigenvalue(orders):
    """The inverse of a tree's Laplacian is a sum along its edges, with no cancellation."""
    size, rng = 9000, np.random.default_rng(orders)
    weights = 10.0 ** rng.uniform(-orders, 0, size - 1)

    def potentials(currents):
        rises = np.append(0, (-(currents - currents.mean()).cumsum()[:-1] / weights).cumsum())
        return rises - rises.mean()

    inverse = sparse.linalg.LinearOperator((size, size), potentials, dtype=float)
    expected = 1 / sparse.linalg.eigsh(inverse, 11, v0=rng.random(size))[0][::-1]
    found = es.graph_eigenpairs(sparse.diags_array([weights] * 2, offsets=[-1, 1]), 12)
    np.testing.assert_allclose(found.values[1:], expected, rtol=1e-8, atol=4e-13 * (orders > 8))


def test_a_sample_sees_through_a_surfaces_long_edges():
    """Joining every tenth node of the rim to the next widens the search, but not the factor."""
    grid = nx.grid_2d_graph(250, 250)
    rim = [(i, j) for i in range(0, 250, 10) for j in (0, 249)]
    grid.add_edges_from(((i, j), (min(i + 60, 249), j)) for i, j in rim)
    grid.add_edges_from(((j, i), (j, min(i + 60, 249))) for i, j in rim)
    weights = sparse.csr_array(nx.adjacency_matrix(grid), dtype=float)
    found, true = survey(weights), 0.25 * elimination_work(weights)
    assert found.separator**3 > 5 * true
    assert true / 3 < (sampled(found, weights).shrinkage * found.separator) ** 3 < 3 * true
