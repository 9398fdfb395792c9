"""The embeddings on data that are no sheet, and under other metrics."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, sparse, stats
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist
from sklearn import datasets
from sklearn.manifold import SpectralEmbedding, trustworthiness
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.preprocessing import normalize, scale

from eigensweep.geometry.sheets import recovery, sheet
from eigensweep.manifold import DiffusionMap, HessianEigenmaps, LaplacianEigenmaps, Unfolding, cloud
from eigensweep.manifold.cloud import Cloud, Coordinates
from eigensweep.manifold.scores import Geodesics, label_accuracy, neighbor_scores, spread
from eigensweep.manifold.verdicts import choose, doubts

SPECTRAL = [LaplacianEigenmaps, DiffusionMap]
WINE = datasets.load_wine().data


@cache
def rotated_images():
    rng = np.random.default_rng(0)
    image, angles = ndimage.gaussian_filter(rng.random((24, 24)), 1), rng.uniform(0, 360, 720)
    disk = np.hypot(*(np.indices(image.shape) - 11.5)) < 11
    return np.array(
        [ndimage.rotate(image, a, reshape=False, order=1)[disk] for a in angles]
    ), angles


def branches(noise):
    rng, tips, limbs = np.random.default_rng(0), [np.zeros(12)], []
    for parent, way in zip([0, 1, 1, 2, 2], normalize(rng.normal(size=(5, 12))), strict=True):
        limbs.append(tips[parent] + rng.random((120, 1)) * way)
        tips.append(tips[parent] + way)
    return np.vstack(limbs) + noise * rng.normal(size=(600, 12))


DATA = {
    "wine": lambda: scale(WINE),
    "cancer": lambda: scale(datasets.load_breast_cancer().data),
    "thin branches": lambda: branches(0.002),
    "noisy branches": lambda: branches(0.04),
}


@pytest.mark.parametrize("name", DATA)
def test_what_is_no_sheet_is_embedded_as_well_as_by_scikit_learn(name):
    points = DATA[name]()
    paths, peer = Geodesics(Cloud(points)), SpectralEmbedding(random_state=0).fit_transform(points)
    for method in SPECTRAL:
        ours = method().fit_transform(points)
        assert neighbor_scores(points, ours)[0] > neighbor_scores(points, peer)[0] - 0.02
        assert paths.order(ours) > paths.order(peer) - 0.05
        assert spread(ours) > 0.6


def test_more_coordinates_tell_more_digits_apart():
    points, labels = datasets.load_digits(return_X_y=True)
    assert label_accuracy(LaplacianEigenmaps(10).fit_transform(points), labels) > 0.98


@pytest.mark.parametrize("method", [Unfolding, *SPECTRAL])
def test_a_loop_of_rotated_images_is_a_ring(method):
    points, angles = rotated_images()
    model = method().fit(points)
    ring = model.embedding_[angles.argsort()] @ [1, 1j]
    turns = np.angle(np.roll(ring, 1) / ring)
    assert model.dimension_ == 1
    assert abs(turns.sum()) == pytest.approx(2 * np.pi)
    assert np.abs(turns).max() < 0.3
    assert np.abs(ring).min() > 0.7 * np.abs(ring).max()


@pytest.mark.parametrize("size", [30, 1000])
@pytest.mark.parametrize("method", [HessianEigenmaps, Unfolding])
def test_an_arc_comes_out_in_order(method, size):
    turns = np.linspace(0, 3, size)
    steps = np.diff(method(1).fit_transform(np.c_[np.cos(turns), np.sin(turns)])[:, 0])
    assert (steps > 0).all() or (steps < 0).all()


@pytest.mark.parametrize("method", SPECTRAL)
@pytest.mark.parametrize("points", [scale(WINE), sheet("swiss_roll", 1000, 0, 0)[0]])
def test_outliers_do_not_take_the_axes(method, points):
    strays = 20 * points.std() * (1 + 0.01 * np.eye(3, points.shape[1]))
    assert spread(method().fit_transform(np.vstack([points, strays, -strays[:1]]))) > 0.6


@pytest.mark.parametrize("method", SPECTRAL)
def test_the_thin_fringe_of_a_sheet_does_not_take_the_axes(method):
    flat = np.random.default_rng(0).standard_t(2, (1000, 2))
    points = np.c_[flat, np.sin(flat[:, 0])]
    model = method().fit(points)
    assert model.dimension_ == 2
    assert spread(model.embedding_) > 0.8
    assert trustworthiness(points, model.embedding_, n_neighbors=10) > 0.95


@pytest.mark.parametrize("method", [Unfolding, *SPECTRAL])
def test_components_keep_their_rough_places(method):
    homes, rng = np.array([(0, 0), (60, 0), (0, 40), (-900, 0)]), np.random.default_rng(0)
    labels = np.repeat(range(4), [200, 190, 180, 170])
    model = method().fit(homes[labels] + rng.random((len(labels), 2)))
    centres = np.array([model.embedding_[labels == label].mean(axis=0) for label in range(4)])
    ways = normalize(centres[1:] - centres[0])
    np.testing.assert_allclose(ways @ ways[0], [1, 0, -1], atol=0.2)
    assert np.ptp(model.embedding_[labels == 0]) > 0.2 * np.ptp(model.embedding_)


@pytest.mark.parametrize("method", [Unfolding, HessianEigenmaps, *SPECTRAL])
def test_precomputed_distances_unroll_a_sheet_and_place_new_points(method):
    points, truth = sheet("s_curve", 500, 0, 0)
    model = method(metric="precomputed").fit(cdist(points[:450], points[:450]))
    both = np.vstack([model.embedding_, model.transform(cdist(points[450:], points[:450]))])
    plain = method().fit(points[:450])
    assert recovery(both, np.vstack([plain.embedding_, plain.transform(points[450:])])) > 0.98
    assert recovery(both, truth[:, :1]) > 0.9


def test_distances_that_no_coordinates_match_still_choose_the_neighbours():
    distances = cdist(scale(WINE), scale(WINE), "chebyshev")
    given, flat = Coordinates(distances, "precomputed").cloud, WINE[:, [0, 12]]
    np.testing.assert_allclose(given.nearest(5)[0], np.sort(distances)[:, 1:6])
    expected = trustworthiness(distances, flat, n_neighbors=10, metric="precomputed")
    assert neighbor_scores(given, flat)[0] == pytest.approx(expected, abs=5e-3)


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_the_options_ignore_what_they_should(seed):
    rng, points = np.random.default_rng(seed), scale(WINE)
    for options, changed in [
        ({"metric": "cosine"}, points * rng.uniform(0.1, 10, (len(points), 1))),
        ({"standardize": True}, points * rng.uniform(0.1, 10, 13) + rng.normal(size=13)),
        ({}, sparse.csr_array(points)),
    ]:
        model = DiffusionMap(**options)
        expected = model.fit_transform(points)
        np.testing.assert_allclose(model.fit_transform(changed), expected, atol=1e-4)
        np.testing.assert_allclose(model.transform(changed), expected, atol=1e-4)


def test_wide_sparse_points_are_never_filled(monkeypatch):
    monkeypatch.setattr(cloud, "MOST_CELLS", 1000)
    rng = np.random.default_rng(0)
    points = sparse.csr_array(rng.random((150, 6))) @ sparse.random_array((6, 400), rng=rng)
    reduced = Coordinates(points).cloud.points
    assert reduced.shape == (150, 100)
    np.testing.assert_allclose(pdist(reduced), pdist(points.toarray()), rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({"metric": "city"}, WINE, "metric must be one of"),
        ({"metric": "precomputed"}, WINE, "must be square"),
        ({"metric": "precomputed"}, WINE[:13], "symmetric"),
        ({"metric": "cosine"}, np.vstack([WINE, 0 * WINE[0]]), "point 179 is all zeros"),
    ],
)
def test_a_metric_refuses_what_it_cannot_measure(options, data, message):
    with pytest.raises(ValueError, match=message):
        Unfolding(**options).fit(data)


def test_the_checks_equal_their_definitions():
    rng = np.random.default_rng(0)
    points, labels = rng.random((100, 4)), rng.integers(2, size=100)
    flat = points[:, :2]
    paths = shortest_path(kneighbors_graph(points, 15, mode="distance"), directed=False)
    expected = stats.spearmanr(paths[np.triu_indices(100, 1)], pdist(flat)).statistic
    assert Geodesics(Cloud(points)).order(flat) == pytest.approx(expected, abs=1e-6)
    votes = cross_val_score(KNeighborsClassifier(5), flat, labels, cv=LeaveOneOut())
    assert label_accuracy(flat, labels) == pytest.approx(votes.mean())
    assert spread(np.c_[np.arange(101.0), [*range(100), 960]]) == pytest.approx(0.1)


def test_the_choice_sets_outliers_aside_and_lets_order_break_a_tie():
    keys = "trustworthiness", "order", "spread"
    rows = {"a": (0.9, 0.99, 0.9), "b": (0.985, 0.9, 0.9), "c": (0.99, 0.6, 0.9), "d": (1, 1, 0.2)}
    tried = {name: dict(zip(keys, row, strict=True), r2=np.nan) for name, row in rows.items()}
    assert choose(tried, 100)[0] == "b"
    assert [len(doubts(scores, tried["a"], 100)) for scores in tried.values()] == [0, 0, 1, 1]


def test_the_true_coordinates_of_a_noisy_roll_are_in_order():
    points, truth = sheet("swiss_roll", 1000, 0.6, 0)
    assert Geodesics(Cloud(points)).order(truth) > 0.98


@pytest.mark.parametrize("size", [500, 50_000, 10**6])
def test_normal_tails_are_no_outliers_at_any_size(size):
    places = np.random.default_rng(0).normal(size=(size, 2))
    for first, expected in [(0, 0), (20, 1)]:
        places[0] = first
        scores = {"trustworthiness": 1, "order": 1, "r2": 1, "spread": spread(places)}
        assert len(doubts(scores, scores, size)) == expected
