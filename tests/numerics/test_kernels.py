import mpmath
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from oracles import laplacian
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components, shortest_path

import eigensweep as es
from eigensweep import kernels

SEEDS, BETAS = st.integers(0, 10**6), st.integers(-6, 8).map(lambda power: 10.0**power)


def random_weights(seed, size, fill=0.3, spread=1.0, connected=True):
    rng = np.random.default_rng(seed)
    pattern = (rng.random((size, size)) < fill) | np.eye(size, k=1, dtype=bool) * connected
    weights = np.triu(pattern * rng.lognormal(0, spread, (size, size)), 1)
    return weights + weights.T


DGM = nx.to_numpy_array(nx.dorogovtsev_goltsev_mendes_graph(3))
WEAK_LINK = linalg.block_diag(random_weights(1, 6), random_weights(2, 6))
WEAK_LINK[0, 6] = WEAK_LINK[6, 0] = 1e-5
GRAPHS = {
    "dgm": DGM,
    "path": nx.to_numpy_array(nx.path_graph(60)),
    "weighted": random_weights(0, 20, 0.2, 2),
    "weak link": WEAK_LINK,
}


def exact(weights, beta):
    """The kernel, the correlation and both distances, with digits to spare."""
    n, beta = len(weights), mpmath.mpf(beta)
    matrix = -beta * mpmath.matrix(weights.tolist())
    for i in range(n):
        matrix[i, i] = 1 - mpmath.fsum(matrix[i, :])
    q = np.array((matrix**-1).tolist())
    own = q.diagonal()
    correlation = q / np.outer(own, own) ** 0.5
    factor = mpmath.log(mpmath.e + beta ** (mpmath.mpf(2) / n)) * (
        (beta - 1) / mpmath.log(beta) if beta != 1 else 1
    )
    return {
        kernels.forest: q,
        kernels.forest_correlation: correlation,
        kernels.adjusted_forest_dists: (own[:, None] + own - 2 * q) * beta,
        kernels.generalized_graph_dists: -np.vectorize(mpmath.log)(correlation)
        * factor
        * (1 - np.eye(n)),
    }


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("beta", [1e-12, 1e-6, 1e-2, 1, 1e3, 1e8, 1e16])
def test_every_entry_is_right_against_mpmath(name, beta):
    matrix = laplacian(GRAPHS[name])
    with mpmath.workdps(80):
        expected = exact(GRAPHS[name], beta)
    for function, values in expected.items():
        for form in (matrix, sparse.csr_array(matrix)):
            # Entries below the range of floating point are zero.
            np.testing.assert_allclose(
                function(form, beta), values.astype(float), rtol=1e-9, atol=1e-300
            )


def test_a_link_too_weak_for_cholesky_keeps_its_digits():
    weights = np.where(WEAK_LINK == 1e-5, 1e-14, WEAK_LINK)
    with mpmath.workdps(80):
        expected = exact(weights, 1e13)[kernels.forest].astype(float)
    np.testing.assert_allclose(kernels.forest(laplacian(weights), 1e13), expected, rtol=1e-9)


@pytest.mark.parametrize("name", ["dgm", "weighted"])
def test_the_distances_reach_their_limits(name):
    weights = GRAPHS[name]
    matrix, hops = laplacian(weights), shortest_path(weights, unweighted=True)
    resistance = kernels.bilinear_dists(np.linalg.pinv(matrix, hermitian=True))
    np.testing.assert_allclose(kernels.resistance(matrix), resistance, rtol=1e-9)
    np.testing.assert_allclose(kernels.adjusted_forest_dists(matrix, 1e14), resistance, rtol=1e-9)
    np.testing.assert_allclose(
        kernels.generalized_graph_dists(matrix, 1e100), resistance, rtol=1e-9
    )
    # This limit is approached only as 1 / ln β.
    gaps = [
        np.abs(kernels.generalized_graph_dists(matrix, b) - hops).max() for b in (1e-25, 1e-100)
    ]
    assert gaps[1] < min(0.3 * gaps[0], 0.05)


@given(SEEDS, st.integers(2, 25), BETAS, st.booleans())
def test_stochasticity_and_the_inequalities(seed, size, beta, connected):
    matrix = laplacian(random_weights(seed, size, 0.15, connected=connected))
    q = kernels.forest(matrix, beta)
    assert q.min() >= 0
    np.testing.assert_allclose([q.sum(axis=0), q.sum(axis=1)], 1, rtol=1e-12)
    assert (q[:, :, None] + q[:, None, :] - q <= q.diagonal()[:, None, None] + 1e-14).all()
    for d in (
        kernels.adjusted_forest_dists(matrix, beta),
        kernels.generalized_graph_dists(matrix, beta),
        kernels.resistance(matrix),
    ):
        assert (d == d.T).all()
        assert (d[:, None, :] <= (d[:, :, None] + d) * (1 + 1e-9)).all()


@pytest.mark.parametrize("connected", [True, False])
def test_banded_dense_and_sparse_solves_agree_with_a_plain_inverse(connected):
    graph = nx.grid_2d_graph(30, 12)
    if not connected:
        graph = nx.disjoint_union_all([graph, nx.path_graph(1), nx.cycle_graph(5)])
    matrix, n = nx.laplacian_matrix(graph).astype(float), len(graph)
    q = np.linalg.inv(np.eye(n) + 7 * matrix.toarray())
    pairs = np.array([(0, 359), (5, 5), (13, 14), (3, n - 1), (n - 6, n - 2), (n - 1, n - 3)])
    np.testing.assert_allclose(kernels.forest(matrix, 7), q, atol=1e-14)
    np.testing.assert_allclose(
        kernels.forest(graph, 7, columns=[list(graph)[row] for row in pairs[:, 0]]),
        q[:, pairs[:, 0]],
        atol=1e-12,
    )
    np.testing.assert_allclose(
        kernels.adjusted_forest_dists(matrix, 7), 7 * kernels.bilinear_dists(q), rtol=1e-9
    )
    for beta in (1e-9, 7, 1e15):
        chosen = kernels.adjusted_forest_dists(matrix, beta, pairs=pairs)
        np.testing.assert_allclose(
            chosen, kernels.adjusted_forest_dists(matrix, beta)[*pairs.T], rtol=1e-9
        )
    np.testing.assert_allclose(
        kernels.resistance(matrix, pairs=pairs), kernels.resistance(matrix)[*pairs.T], rtol=1e-9
    )


def test_resistances_in_series_and_between_components():
    assert kernels.resistance([[2, -2, 0], [-2, 6, -4], [0, -4, 4]])[0, 2] == pytest.approx(0.75)
    assert kernels.resistance(nx.Graph([(0, 1), (2, 3)]))[0].tolist() == [0, 1, np.inf, np.inf]


def test_heat_and_pagerank_agree_with_scipy_and_networkx():
    weights = linalg.block_diag(GRAPHS["weighted"], DGM, 0)
    matrix = laplacian(weights)
    np.testing.assert_allclose(kernels.heat(matrix, 0.3), linalg.expm(-0.3 * matrix), atol=1e-12)
    np.testing.assert_allclose(kernels.heat(laplacian(DGM), 1e18), 1 / 15, rtol=1e-12)
    for node in (3, 25, 35):
        ranks = nx.pagerank(nx.Graph(weights), 0.7, {node: 1}, tol=1e-14, max_iter=1000)
        np.testing.assert_allclose(
            kernels.pagerank(matrix, 0.7)[node], list(ranks.values()), atol=1e-10
        )


def test_distances_and_the_centred_kernel_are_inverse():
    points = np.random.default_rng(0).normal(size=(9, 3))
    distances = kernels.bilinear_dists(points @ points.T)
    np.testing.assert_allclose(distances, ((points[:, None] - points) ** 2).sum(axis=2))
    points -= points.mean(axis=0)
    np.testing.assert_allclose(kernels.bilinear_kern(distances), points @ points.T, atol=1e-14)


@pytest.mark.parametrize("unit", [1, 1e-8, 1e200])
def test_sinkhorn_of_ones(unit):
    np.testing.assert_allclose(kernels.sinkhorn(unit * np.ones((3, 3))), 1 / 3)


@given(SEEDS, st.integers(1, 30), st.booleans())
def test_sinkhorn_recovers_a_doubly_stochastic_matrix_from_any_scaling(seed, size, stored):
    rng = np.random.default_rng(seed)
    balanced = sum(share * np.eye(size)[rng.permutation(size)] for share in (0.7, 0.299, 0.001))
    scaled = balanced * np.outer(*rng.lognormal(0, 2, (2, size)))
    result = (
        kernels.sinkhorn(sparse.csr_array(scaled)).toarray() if stored else kernels.sinkhorn(scaled)
    )
    np.testing.assert_allclose(result, balanced, atol=1e-7)


@pytest.mark.parametrize("matrix", [nx.to_numpy_array(nx.star_graph(500)), [[1, 1], [0, 1]], [[0]]])
def test_sinkhorn_says_when_no_scaling_exists(matrix):
    with pytest.raises(ValueError, match="no doubly stochastic scaling exists"):
        kernels.sinkhorn(matrix)


def test_the_correlation_gives_back_the_27_edges():
    recovered = kernels.threshold_connected(kernels.forest_correlation(laplacian(DGM)))
    assert recovered.sum() == 2 * 27
    assert (recovered == DGM).all()


@given(SEEDS, st.integers(2, 200))
def test_the_threshold_is_the_highest_that_keeps_the_graph_connected(seed, size):
    kernel = random_weights(seed, size, fill=1) - 2
    graph = kernels.threshold_connected(kernel)
    weakest = kernel[graph].min()
    assert (graph == kernels.threshold_value(kernel, weakest)).all()
    assert connected_components(graph)[0] == 1
    assert connected_components(graph & (kernel > weakest))[0] > 1


def test_entries_that_differ_by_rounding_go_together():
    ring = nx.to_numpy_array(nx.cycle_graph(40))
    assert (kernels.doubly_stochastic_filter(kernels.forest(laplacian(ring), 3)) == ring).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kernels.forest(DGM), "adjacency matrix"),
        (lambda: kernels.forest(sparse.csr_array(DGM)), "adjacency matrix"),
        (lambda: kernels.forest(laplacian(DGM, "symmetric")), "row 0 .* sums to"),
        (lambda: kernels.forest([[1, -1], [-2, 2]]), r"not symmetric: entry \(0, 1\)"),
        (lambda: kernels.forest(sparse.csr_array([[1, np.nan], [-1, 1]])), "nan"),
        (lambda: kernels.forest([[1, np.nan], [-1, 1]]), "row 0 .* nan"),
        (lambda: kernels.forest(laplacian(DGM), 0), "beta"),
        (lambda: kernels.resistance(laplacian(DGM), pairs=[(0, 15)]), "rows are 0 to 14"),
        (lambda: kernels.resistance(sparse.csr_array((10**6, 10**6))), "GB.*pairs="),
        (lambda: kernels.pagerank(laplacian(DGM), 1), "below 1"),
        (lambda: kernels.sinkhorn([[1, -1], [1, 1]]), r"entry \(0, 1\)"),
        (lambda: kernels.threshold_connected(np.ones((2, 3))), "square"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_hinton_squares_have_the_entries_areas_and_large_matrices_become_heat_maps():
    squares = es.plots.hinton(sparse.csr_array([[4, 0], [-1, 0]]), Figure().subplots()).collections[
        0
    ]
    large, small = (path.get_extents() for path in squares.get_paths())
    assert large.width == pytest.approx(2 * small.width)
    assert small.contains(0, 1)
    assert es.plots.hinton(np.zeros((3, 3)), Figure().subplots()).get_xlim() == (-0.5, 2.5)
    image = es.plots.hinton(-sparse.eye_array(10**5), Figure().subplots()).images[0].get_array()
    assert (image == -np.eye(500)).all()
