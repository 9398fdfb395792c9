import logging
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import assert_lowest_pairs, nearest_weights, radius_weights
from project import ROOT
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

import eigensweep as es
from eigensweep.graphs import neighbors
from eigensweep.graphs.even_search import nearest_in_balls
from eigensweep.graphs.graph import DenseGraph
from eigensweep.graphs.normalizations import symmetric
from eigensweep.graphs.weights import KERNELS
from eigensweep.solvers import lowest, methods
from eigensweep.solvers.lanczos import lanczos

# Settings that send a graph small enough for LAPACK down each path that large ones take.
SPARSE = [(neighbors, "DENSE_SIZE", 0)]
GRID = [
    *SPARSE,
    (lowest, "DENSE_SIZE", 0),
    (methods, "GRID_SIZE", 0),
    (methods, "GRID_ENTRIES", 0),
]
TREE = [(neighbors, "SWEEP_SIZE", 0), (neighbors, "RUN_ENTRIES", np.inf)]
PATHS = {
    "chosen": [],
    "sweep and grid": GRID,
    "tree and grid": [*TREE, *GRID],
    "runs and grid": [(neighbors, "SWEEP_SIZE", 0), (neighbors, "RUN_ENTRIES", -1), *GRID],
    "full matrix": [(neighbors, "DENSE_FILL", 0)],
    "runs and filter": [*SPARSE, (neighbors, "SWEEP_SIZE", 0), (neighbors, "RUN_ENTRIES", -1)],
    "tree and algebra": [*TREE, *GRID, (methods, "two_level", lambda *_: None)],
}
SEEDS = st.integers(0, 10**6)
OPTIONS = st.fixed_dictionaries(
    {
        "kernel": st.sampled_from(["indicator", "gaussian"]),
        "normalization": st.sampled_from(["unnormalized", "symmetric", "random_walk"]),
    }
)


def solve(path, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        for setting in PATHS[path]:
            patch.setattr(*setting)
        return es.eigenpairs(*arguments, **options)


def cloud(seed, size, dimension):
    rng = np.random.default_rng(seed)
    points = rng.random((size, dimension))
    return [
        points,
        points**3,
        rng.normal(size=points.shape),
        points + 3 * rng.integers(0, 3, (size, 1)),
        points * [5, 0.3, 1][:dimension],
    ][seed % 5]


def box(m):
    return np.random.default_rng(m).random((m, 2)), np.log(m) ** 0.75 / np.sqrt(m)


@pytest.mark.parametrize("path", PATHS)
@given(
    SEEDS, st.integers(30, 1100), st.integers(1, 3), st.integers(1, 12), st.integers(4, 29), OPTIONS
)
def test_radius_graphs_agree_with_lapack(path, seed, size, dimension, k, degree, options):
    points = cloud(seed, size, dimension)
    radius = 1.001 * np.quantile(KDTree(points).query(points, [degree])[0], 0.9)
    weights = radius_weights(points, radius, options["kernel"])
    pairs = solve(path, points, k, radius=radius, **options)
    assert_lowest_pairs(pairs, weights, options["normalization"])
    assert pairs.components == connected_components(weights > 0)[0]


@pytest.mark.parametrize("path", ["chosen", "tree and grid", "tree and algebra"])
@given(
    SEEDS, st.integers(30, 900), st.integers(1, 3), st.integers(1, 9), st.integers(3, 20), OPTIONS
)
def test_neighbor_graphs_agree_with_lapack(path, seed, size, dimension, k, count, options):
    points = cloud(seed, size, dimension)
    pairs = solve(path, points, k, neighbors=count, **options)
    weights = nearest_weights(points, count, options["kernel"])
    assert_lowest_pairs(pairs, weights, options["normalization"])


def hard_inputs():
    rng = np.random.default_rng(0)
    square = rng.random((1000, 2))
    neck = np.column_stack([np.linspace(1, 2, 14), np.full(14, 0.5)])
    tail = np.column_stack([np.linspace(1.09, 1.6, 7), np.full(7, 0.5)])
    return {
        "duplicates": (square[:300].repeat(4, axis=0), 0.15),
        "one point many times": (np.ones((900, 2)), 0.1),
        "a slanted line": (square[:, :1] * [1, 2, 3], 0.05),
        "an upright line": (square * [0, 1], 0.02),
        "tight clusters far apart": (1e-4 * square + 1e3 * rng.integers(0, 2, (1000, 2)), 3e-5),
        "clusters beyond any grid": (square + 1e13 * rng.integers(0, 2, (1000, 2)), 0.2),
        "a thin neck": (np.vstack([square[:500], neck, square[500:] + np.array([2, 0])]), 0.11),
        "a thin tail": (np.vstack([square, tail]), 0.13),
        "offset by 1e7": (square + 1e7, 0.1),
        "pairs at the radius": (np.indices((30, 33)).reshape(2, -1).T.astype(float), 5),
        "ten dimensions": (rng.random((900, 10)), 0.9),
    }


@pytest.mark.parametrize("path", ["chosen", "runs and grid", "tree and grid"])
@pytest.mark.parametrize("name", hard_inputs())
def test_hard_inputs(name, path):
    points, radius = hard_inputs()[name]
    assert_lowest_pairs(solve(path, points, 7, radius=radius), radius_weights(points, radius))


@pytest.mark.parametrize("shape", [(12, 9), (400, 350)])
def test_a_lattice_keeps_every_edge_through_rounding(shape):
    points = 0.1 * np.indices(shape).reshape(2, -1).T
    first, second = (4 * np.sin(np.pi * np.arange(6) / (2 * n)) ** 2 for n in shape)
    expected = np.sort(np.add.outer(first, second), axis=None)[:6] / (np.pi * 0.01)
    np.testing.assert_allclose(es.eigenpairs(points, 6, radius=0.1).values, expected, rtol=1e-8)


def test_a_long_ring_has_the_spectrum_of_a_circulant():
    angles = 2 * np.pi * np.arange(100_000) / 100_000
    radius = 10.5 * angles[1]
    values = es.eigenpairs(
        np.column_stack([np.cos(angles), np.sin(angles)]), 5, radius=radius
    ).values
    expected = [(4 * np.sin(j * angles[1:11] / 2) ** 2).sum() for j in (0, 1, 1, 2, 2)]
    np.testing.assert_allclose(values * np.pi * radius**2, expected, rtol=1e-8)


def test_a_spike_that_the_grid_cannot_see_is_not_skipped():
    """One point hangs from a corner by a single edge, among modes of the dense square."""
    square = np.random.default_rng(1).random((2500, 2))
    corner = square[square.sum(axis=1).argmax()]
    points = np.vstack([square, corner + 0.1199 / 2**0.5])
    pairs = solve("runs and grid", points, 4, radius=0.12)
    assert_lowest_pairs(pairs, radius_weights(points, 0.12))
    assert np.abs(pairs.vectors[-1]).max() > 0.9


def test_runs_hold_the_edges_that_a_tree_finds(monkeypatch):
    points, radius = box(30_000)
    edges = []
    for limit in (0, np.inf):
        monkeypatch.setattr(neighbors, "RUN_ENTRIES", limit)
        built = neighbors.radius_graph(points, radius, KERNELS["gaussian"])
        back = np.argsort(built.order)
        edges.append(built.graph.adjacency()[back][:, back])
    assert edges[0].nnz == edges[1].nnz
    assert abs(edges[0] - edges[1]).max() < 1e-14


@given(SEEDS)
def test_moving_and_renumbering_the_points_changes_nothing(seed):
    rng, (points, radius) = np.random.default_rng(seed), box(9000)
    order, rotation = rng.permutation(9000), np.linalg.qr(rng.normal(size=(2, 2))).Q
    plain = es.eigenpairs(points, 4, radius=radius)
    moved = es.eigenpairs(7 * points[order] @ rotation + 100, 4, radius=7 * radius)
    np.testing.assert_allclose(49 * moved.values, plain.values, rtol=1e-8)
    np.testing.assert_allclose(np.abs(np.vecdot(moved.vectors.T, plain.vectors[order].T)), 1)


@pytest.mark.parametrize(
    "options", [{"radius": 0.02}, {"radius": 0.02, "kernel": "gaussian"}, {"neighbors": 9}]
)
def test_threads_do_not_change_a_bit_and_the_grid_does_not_stall(options, caplog):
    points, results = box(50_000)[0], []
    for threads in (1, 2):
        with threadpool_limits(threads), caplog.at_level(logging.INFO):
            results.append(es.eigenpairs(points, 4, **options).vectors)
    assert (results[0] == results[1]).all()
    assert "stalled" not in caplog.text
    assert (points == box(50_000)[0]).all()


def python(program, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")} | variables
    command = [sys.executable, "-c", f"import sys, numpy as np, eigensweep as es\n{program}"]
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True
    ).stdout


def test_small_trials_import_no_compiler():
    program = """
print("scipy" in sys.modules)
es.eigenpairs(np.random.default_rng(0).random((2048, 2)), 4, radius=0.1)
print("numba" in sys.modules)"""
    assert python(program).split() == ["False", "False"]


def test_compiled_code_is_cached_when_the_package_cannot_be_written(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in the cache folder's place stops even root from writing there.
    (tmp_path / "src/eigensweep/graphs/__pycache__").touch()
    program = """
from eigensweep.graphs.run_loops import neighbor_counts
neighbor_counts(np.zeros(2, int), np.zeros(0, np.uint32))
print(len(neighbor_counts.stats.cache_hits))"""
    places = {"PYTHONPATH": str(tmp_path / "src"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert [python(program, HOME=str(tmp_path), **places) for _ in range(2)] == ["0\n", "1\n"]


@pytest.mark.parametrize(
    ("points", "k", "options", "message"),
    [
        ([[0, 0], [1, np.nan]], 1, {"radius": 1}, r"entry \[1, 1\] is nan"),
        ([], 1, {"radius": 1}, "shape"),
        ([["a"]], 1, {"radius": 1}, "real numbers"),
        (np.eye(3), 4, {"radius": 1}, "k must be a whole number from 1 to 3"),
        (np.eye(3), 1, {}, "either radius or neighbors"),
        (np.eye(3), 1, {"radius": 0}, "positive"),
        (np.eye(3), 1, {"neighbors": 3}, "from 1 to 2"),
        (np.eye(3), 1, {"radius": 1, "kernel": "cosine"}, "indicator, gaussian"),
        (np.eye(900), 1, {"radius": 1e-3}, "beyond floating point"),
        (np.zeros((3_000_000, 2)), 1, {"radius": 1}, "GB of memory"),
    ],
)
def test_bad_input_is_refused_with_its_cause(points, k, options, message):
    with pytest.raises(ValueError, match=message):
        es.eigenpairs(points, k, **options)


@pytest.mark.parametrize(("dimension", "count"), [(1, 5), (2, 1), (2, 12), (3, 30)])
def test_neighbours_from_balls_are_those_of_a_tree(dimension, count):
    points = np.random.default_rng(0).random((9000, dimension))
    points[:60] = points[60]
    order, distances, found = nearest_in_balls(points, count)
    points = points[order]
    expected = KDTree(points).query(points, count + 1)[0][:, 1:]
    np.testing.assert_allclose(distances, expected, rtol=1e-13)
    np.testing.assert_allclose(np.linalg.norm(points[found] - points[:, None], axis=2), expected)
    assert (np.diff(np.sort(np.c_[found, np.arange(9000)])) > 0).all()
    assert nearest_in_balls(points**8, count) is None


@pytest.mark.parametrize("jitter", [0, 1e-9, 1e-6, 1e-3, 0.3])
@pytest.mark.parametrize("count", [1, 2, 5, 8])
def test_lanczos_skips_no_repeated_eigenvalue_of_a_full_matrix(jitter, count):
    """An even ring's come in pairs, which the jitter splits."""
    angles = np.random.default_rng(0).normal(np.arange(300) * np.pi / 150, jitter)
    weights = np.exp(10 * np.cos(angles - angles[:, None])) * (1 - np.eye(300))
    laplacian = symmetric(DenseGraph(weights))
    exact = np.linalg.eigvalsh(laplacian.dense())[1 : count + 1]
    assert lowest.lowest_eigenpairs(laplacian, count + 1).values[1:] == pytest.approx(exact, 1e-8)
    assert jitter < 0.3 or lanczos(laplacian, weights, count, np.empty(0)).converged
