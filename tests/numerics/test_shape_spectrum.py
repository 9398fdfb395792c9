import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

import eigensweep as es
from eigensweep.beltrami.clusters import eigengap_count, spectral_clusters
from eigensweep.geometry.sheets import sheet

SPHERE = [0] + [2] * 3 + [6] * 5 + [12] * 7
SQUARE = np.pi**2 * np.array([0, 1, 1, 2, 4, 4, 5, 5, 8])
CIRCLE = [0, 1, 1, 4, 4]
CORNERS = np.array(list(itertools.product([0.0, 1.0], repeat=3)))


def rng():
    return np.random.default_rng(7)


def sphere(count, dimension=2):
    points = rng().normal(size=(count, dimension + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def noisy(points, deviation):
    return points + deviation * np.random.default_rng(8).normal(size=points.shape)


def lattice(*counts):
    return np.array(list(itertools.product(*(np.linspace(0, 1, count) for count in counts))))


def globe():
    """Lines of latitude and longitude: copies at the poles and the seam, and uneven rows."""
    polar, east = (lattice(60, 120) * [np.pi, 2 * np.pi]).T
    return np.column_stack(
        [np.sin(polar) * np.cos(east), np.sin(polar) * np.sin(east), np.cos(polar)]
    )


def uneven():
    points = sphere(24_000)
    return points[np.random.default_rng(8).random(24_000) < np.exp(1.5 * (points[:, 2] - 1))]


CLOUDS = {
    "sphere": (lambda: sphere(8000), 2, SPHERE, 1e-3),
    "noise": (lambda: noisy(sphere(8000), 0.01), 2, SPHERE, 3e-3),
    "uneven": (uneven, 2, SPHERE, 5e-3),
    "globe": (globe, 2, SPHERE, 2e-3),
    "strays": (lambda: np.vstack([sphere(6000), 3 * CORNERS + 1]), 2, SPHERE, 2e-3),
    "in 30 dimensions": (
        lambda: noisy(sphere(4000) @ np.linalg.qr(rng().normal(size=(30, 3))).Q.T, 0.002),
        2,
        SPHERE,
        5e-3,
    ),
    "free edges": (lambda: rng().random((16_384, 2)), 2, SQUARE, 5e-3),
    "lattice": (lambda: lattice(60, 60), 2, SQUARE, 1e-3),
    "distant rows": (lambda: lattice(200, 30), 2, SQUARE, 5e-3),
    "circle": (lambda: sphere(3000, 1), 1, CIRCLE, 1e-5),
    "noisy circle": (lambda: noisy(sphere(3000, 1), 0.02), 1, CIRCLE, 5e-3),
    "thick noisy circle": (lambda: noisy(sphere(1000, 1), 0.05), 1, CIRCLE, 0.03),
    "few noisy points": (lambda: noisy(sphere(300, 1), 0.02), 1, CIRCLE, 0.03),
    "segment": (lambda: np.linspace(0, np.pi, 100), 1, [0, 1, 4, 9], 1e-5),
    "3-sphere": (lambda: sphere(6000, 3), 3, [0, 3, 3, 3, 3], 0.04),
    "4-sphere": (lambda: sphere(6000, 4), 4, [0, 4, 4, 4, 4, 4], 0.04),
}


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_gives_its_dimension_and_closed_form(name):
    points, dimension, expected, tolerance = CLOUDS[name]
    found = es.spectrum(points(), len(expected))
    assert (found.dimension, found.resolved) == (dimension, True)
    assert found.method == ("voronoi" if dimension <= 2 else "density_corrected")
    assert found.values == pytest.approx(expected, rel=tolerance)
    assert (found.noise > 0) == ("nois" in name or "30" in name)


def test_a_haze_of_strays_is_left_out_and_a_thinly_sampled_part_is_not():
    points = sphere(9000)
    points = points[(points[:, 2] > 0) | (np.arange(9000) % 6 == 0)]
    haze = np.random.default_rng(8).uniform(-2, 2, (100, 3))
    found = es.spectrum(np.vstack([points, haze]), 4)
    assert 90 <= found.strays <= 110
    assert found.values == pytest.approx(SPHERE[:4], rel=0.02)


def test_the_layers_of_a_roll_stay_apart_at_its_edges():
    points, flat = sheet("swiss_roll", 4000, 0, 0)[:2]
    expected = (np.pi * np.arange(4) / np.ptp(flat[:, 0])) ** 2
    assert es.spectrum(points, 4).values == pytest.approx(expected, rel=0.01)


def test_the_parts_of_the_result_solve_the_stated_problem():
    points = 3 * sphere(1500)
    found = es.spectrum(np.vstack([points, points[:700]]), 4)
    vectors, weighted = found.node_vectors, found.masses[:, None] * found.node_vectors
    assert found.nodes.tolist() == [*range(1500), *range(700)]
    assert np.array_equal(found.node_points, points)
    assert np.array_equal(found.vectors, vectors[found.nodes])
    assert found.volume == pytest.approx(36 * np.pi, rel=3e-3)
    assert vectors.T @ weighted == pytest.approx(np.eye(4), abs=1e-7)
    assert found.laplacian @ vectors == pytest.approx(weighted * found.graph_values, abs=1e-5)
    # The first modes of a sphere are its coordinates.
    assert vectors @ (weighted.T @ points) == pytest.approx(points, abs=0.02)


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.floats(-30, 30))
def test_order_place_and_units_do_not_matter(seed, power):
    points, random, unit = sphere(600), np.random.default_rng(seed), 10.0**power
    turn = np.linalg.qr(random.normal(size=(3, 3))).Q
    moved = unit * (random.permutation(points) @ turn + 1000)
    assert es.spectrum(moved, 5).values * unit**2 == pytest.approx(es.spectrum(points, 5).values)


def test_twelve_triangles_stand_for_the_surface_of_a_cube():
    faces = ConvexHull(CORNERS).simplices
    # From linear elements on 49,152 triangles, good to a part in a thousand.
    expected = [0] + [4.166] * 3 + [11.5] * 3 + [14.14] * 2 + [2 * np.pi**2]
    found = es.spectrum(CORNERS, 10, faces=faces)
    assert found.values == pytest.approx(expected, rel=2e-3)
    assert (found.method, found.volume, found.vectors.shape) == ("mesh", pytest.approx(6), (8, 10))
    # As in an STL file, no two faces share a vertex; some come twice, and one has no area.
    soup = np.arange(36).reshape(12, 3)
    soup = np.vstack([soup, soup[:5, ::-1], [0, 0, 1]])
    assert es.spectrum(CORNERS[faces.ravel()], 10, faces=soup).values == pytest.approx(found.values)


def test_obtuse_faces_and_a_border_leave_the_weights_positive():
    points = [[0, 0], [1, 0], [1, 1], [0, 1], [0.3, 0.01]]
    found = es.spectrum(points, 9, faces=[[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])
    assert found.values == pytest.approx(SQUARE, rel=5e-4)
    assert (found.laplacian.data > 0).sum() == len(found.masses)


def test_three_sheets_on_one_edge_are_joined_there():
    tips = [[np.cos(a), np.sin(a), z] for a in (0, 2, 4) for z in (0, 0.5)]
    faces = [face for i in (2, 4, 6) for face in ([0, i, i + 1], [0, i + 1, 1])]
    found = es.spectrum([[0, 0, 0], [0, 0, 0.5], *tips], 4, faces=faces)
    assert found.values == pytest.approx(np.pi**2 * np.array([0, 0.25, 0.25, 1]), rel=1e-3)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (np.ones((50, 3)), {}, "at least 8 distinct points"),
        (sphere(9), {}, "only 9 distinct points"),
        (sphere(50), {"dimension": 4}, "from 1 to 3"),
        (np.outer(np.arange(50), [1, 2]), {"dimension": 2}, "span only 1"),
        (1e80 * sphere(50, 5), {"dimension": 5}, "Rescale"),
        (CORNERS, {"faces": [[0, 1, 8]]}, "from 0 to 7"),
        (CORNERS, {"faces": [[0, 1, 1]]}, "no face has any area"),
        (CORNERS, {"faces": [[0, 1, 2, 3]]}, "shape"),
    ],
)
def test_bad_input_is_named(points, options, message):
    with pytest.raises(ValueError, match=message):
        es.spectrum(points, 10, **options)


def test_the_eigengap_counts_planted_groups_and_the_vectors_find_them():
    groups = np.repeat([1, 2, 3], [70, 50, 30])
    edges = np.triu(rng().random((150, 150)) < np.where(groups[:, None] == groups, 0.5, 0.01), 1)
    pairs = es.graph_eigenpairs(edges + edges.T, 10, normalization="random_walk")
    assert eigengap_count(pairs.values, of_shape=False) == 3
    assert spectral_clusters(pairs.vectors[:, :3]).tolist() == groups.tolist()


def test_the_eigengap_looks_past_groups_that_are_far_apart():
    groups = np.arange(900) % 5
    centres = np.array([[0, 0, 0], [6, 0, 0], [0, 6, 0], [40, 0, 0], [40, 6, 0]])
    found = es.spectrum(rng().normal(centres[groups]), 10)
    assert (found.components, eigengap_count(found.values, of_shape=True)) == (2, 5)


def test_a_solid_is_not_enlarged_at_its_boundary():
    found = es.spectrum(rng().random((6000, 3)), 4)
    assert (found.dimension, found.volume) == (3, pytest.approx(1, rel=0.06))
    assert found.values == pytest.approx([0] + [np.pi**2] * 3, rel=0.06)


def test_a_surface_too_coarse_to_be_flat_anywhere_is_no_solid():
    found = es.spectrum(sphere(60), 4)
    assert (found.dimension, found.resolved) == (2, False)


def test_a_radius_graph_is_normalised_in_the_dimension_of_its_shape():
    values = es.eigenpairs(sphere(4000), 4, radius=0.5, dimension=2).values
    assert 8 * 4 * np.pi * values / (4000 * 0.5**2) == pytest.approx(SPHERE[:4], rel=0.1)
