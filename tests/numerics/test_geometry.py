import numpy as np
import pytest
import shapely
from oracles import laplacian, radius_weights
from scipy import stats

from eigensweep.continuum.random_graph import build_graph, draw_points, sample_graph
from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domain import eigenspaces
from eigensweep.geometry.domains import DOMAINS, domain
from eigensweep.geometry.finite_elements import mesh_spectrum
from eigensweep.geometry.sampling import SAMPLERS, sample
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.neighbors import radius_graph
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.pruned import pruned
from eigensweep.graphs.weights import KERNELS
from eigensweep.metrics import subspace_error
from eigensweep.solvers.lowest import lowest_eigenpairs

PI2 = np.pi**2
# Dauge's benchmark; Trefethen and Betcke; Driscoll (1997).
DRUM = [2.537944, 3.655509714, 5.175559356, 6.537557444, 7.248077863, 9.209294998, 10.59698569]
PUBLISHED = {
    ("lshape", False): [0, 1.475621824, 3.534031367, PI2, PI2, 11.3894794, 12.57238732, 2 * PI2],
    ("lshape", True): [9.639723844, 15.19725193, 2 * PI2],
    ("drum1", True): DRUM,
    ("drum2", True): DRUM,
}
SLIT = "POLYGON ((0 0, 1 0, 1 1, 0.5001 1, 0.5001 0.3, 0.5 0.3, 0.5 1, 0 1, 0 0))"


@pytest.mark.parametrize(("name", "dirichlet"), PUBLISHED)
def test_finite_elements_match_published_eigenvalues(name, dirichlet):
    expected = PUBLISHED[name, dirichlet]
    np.testing.assert_allclose(
        mesh_spectrum(domain(name), len(expected), dirichlet).values, expected, 1e-4
    )


@pytest.mark.parametrize("name", ["box", "rectangle", "disk"])
@pytest.mark.parametrize("dirichlet", [False, True])
def test_closed_forms_and_finite_elements_agree(name, dirichlet):
    shape = domain(name)
    exact, mesh = shape.spectrum(14, dirichlet), mesh_spectrum(shape, 14, dirichlet).spectrum(14)
    np.testing.assert_allclose(mesh.values, exact.values, rtol=1e-4)
    points = sample(shape, "uniform", 3000, np.random.default_rng(0))
    first, second = exact.functions(points), mesh.functions(points)
    for space in eigenspaces(exact.values)[:-1]:
        assert subspace_error(first[:, space], second[:, space]) < 1e-3


@pytest.mark.parametrize(("name", "count"), [("sphere", 9), ("torus", 9), ("cube", 8)])
def test_closed_form_functions_span_what_a_fine_graph_finds(name, count):
    graph = sample_graph(Setup(2**13, name, sampler="sobol"), 0, count)
    exact = domain(name).spectrum(count, False)
    for space in eigenspaces(exact.values):
        assert (
            subspace_error(graph.vectors[:, space], exact.functions(graph.points)[:, space]) < 0.15
        )


def test_units_and_offsets_only_scale_a_polygons_spectrum():
    plain = "POLYGON ((0 0, 3 0, 3 2, 0 2, 0 0), (1 0.5, 2 0.5, 2 1, 1 1, 1 0.5))"
    mapped = shapely.transform(shapely.from_wkt(plain), lambda xy: 500 * xy + 5.6e6).wkt
    first, second = (mesh_spectrum(domain(text), 4, False).values for text in (plain, mapped))
    np.testing.assert_allclose(500**2 * second, first, rtol=1e-4)
    assert Setup(999, mapped).epsilon == pytest.approx(500 * 5.5**0.5 * Setup(999).epsilon)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("name", DOMAINS)
def test_samples_have_the_stated_density(name, sampler):
    shape, rng = domain(name), np.random.default_rng(0)
    x, even = (
        sample(shape, sampler, 20_000, rng)[:, 0],
        sample(shape, "uniform", 400_000, rng)[:, 0],
    )
    assert len(x) == 20_000
    assert even.mean() == pytest.approx(shape.mean_x, abs=4 * stats.sem(even))
    low, high = shape.x_range
    weights = 1 + 2 * (even - low) / (high - low) * (sampler == "nonuniform")
    assert x.mean() == pytest.approx(np.average(even, weights=weights), abs=4 * stats.sem(x))


@pytest.mark.parametrize("choices", [{"m": 700}, {"m": 9000}, {"m": 700, "connect": "neighbors"}])
def test_a_slit_cuts_the_edges_that_cross_it_and_no_others(choices):
    setup = Setup(domain=SLIT, **choices)
    points = draw_points(setup, 0)
    cut = build_graph(setup, points)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(setup.shape, "blocks_edges", False)
        edges = build_graph(setup, points).graph.adjacency().tocoo()
    (x0, y0), (x1, y1) = points[cut.order][edges.row].T, points[cut.order][edges.col].T
    crosses = np.zeros(edges.nnz, dtype=bool)
    for wall in (0.5, 0.5001):
        crosses |= ((x0 - wall) * (x1 - wall) < 0) & (
            y0 + (y1 - y0) * (wall - x0) / (x1 - x0) > 0.3
        )
    assert crosses.any()
    assert ((cut.graph.adjacency()[edges.row, edges.col] == 0) == crosses).all()


@pytest.mark.parametrize("normalization", NORMALIZATIONS)
@pytest.mark.parametrize(("ring", "components"), [(0.2, 2), (2, 1)])
def test_a_graph_of_runs_less_some_edges_solves_like_one_that_is_written_out(
    normalization, ring, components
):
    built = radius_graph(np.random.default_rng(0).random((9000, 2)), 0.05, KERNELS["indicator"])
    x, y = built.graph.layout.points.T - 0.5
    edges, inside = built.graph.adjacency().tocoo(), np.hypot(x, y) < ring
    slit = (x[edges.row] * x[edges.col] < 0) & (y[edges.row] + y[edges.col] > 0.1)
    cut = built.graph.adjacency().copy()
    cut.data = 1.0 * (slit | (inside[edges.row] != inside[edges.col]))
    cut.eliminate_zeros()
    ours, written = (
        lowest_eigenpairs(NORMALIZATIONS[normalization](graph), 5)
        for graph in (pruned(built.graph, cut), StoredGraph(built.graph.adjacency() - cut))
    )
    assert ours.components == written.components == components
    np.testing.assert_allclose(ours.values, written.values, rtol=2e-8)


@pytest.mark.parametrize("normalization", ["unnormalized", "symmetric"])
@pytest.mark.parametrize(("m", "factor"), [(100, 1), (600, 1), (1500, 1), (1500, 0.3)])
def test_dirichlet_is_the_laplacian_less_the_rows_near_the_boundary(m, factor, normalization):
    setup = Setup(m, bandwidth_factor=factor, normalization=normalization, boundary="dirichlet")
    graph = sample_graph(setup, 0, 60 if factor < 1 else 5)
    inner = np.minimum(graph.points, 1 - graph.points).min(axis=1) >= setup.epsilon / 2
    matrix = laplacian(radius_weights(graph.points, setup.epsilon), normalization)[inner][:, inner]
    expected = np.linalg.eigvalsh(matrix)[: len(graph.graph_values)]
    np.testing.assert_allclose(graph.graph_values, expected, rtol=1e-8, atol=1e-10)
    assert not graph.vectors[~inner].any()
