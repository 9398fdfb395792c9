import numpy as np
import pytest
from oracles import nearest_weights
from scipy import linalg
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import make_s_curve, make_swiss_roll
from sklearn.manifold import trustworthiness
from sklearn.utils.estimator_checks import check_estimator

from eigensweep.geometry.sheets import SHEETS, recovery, sheet
from eigensweep.manifold import DiffusionMap, HessianEigenmaps, LaplacianEigenmaps, Unfolding
from eigensweep.manifold.scores import neighbor_scores

METHODS = [Unfolding, HessianEigenmaps, LaplacianEigenmaps, DiffusionMap]


def roll(seed, noise=0.0, hole=False, size=2000):
    points, t = make_swiss_roll(size, noise=noise, hole=hole, random_state=seed)
    height = make_swiss_roll(size, hole=hole, random_state=seed)[0][:, 1]
    return points, np.column_stack([(t * np.hypot(1, t) + np.arcsinh(t)) / 2, height])


def s_curve(seed):
    points, t = make_s_curve(2000, random_state=seed)
    return points, np.column_stack([t, points[:, 1]])


def moved(matrix):
    return lambda seed: (roll(seed)[0] @ matrix, roll(seed)[1])


def scores(method, make):
    return [
        recovery(method().fit_transform(points), truth) for points, truth in map(make, range(10))
    ]


@pytest.mark.parametrize("hole", [False, True])
@pytest.mark.parametrize("noise", [0, 0.3, 0.6])
def test_unfolding_survives_noise_and_holes(noise, hole):
    assert min(scores(Unfolding, lambda seed: roll(seed, noise, hole))) >= 0.95


@pytest.mark.parametrize(
    "make",
    [
        s_curve,
        moved(1000 * np.eye(3)),
        moved(linalg.orth(np.random.default_rng(0).normal(size=(50, 3))).T),
    ],
    ids=["s-curve", "scaled", "in 50 dimensions"],
)
def test_unfolding_needs_no_tuning_to_shape_unit_or_dimension(make):
    assert min(scores(Unfolding, make)) >= 0.95


@pytest.mark.parametrize("hole", [False, True])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_hessian_eigenmaps_survive_mild_noise(noise, hole):
    assert min(scores(HessianEigenmaps, lambda seed: roll(seed, noise, hole))) >= 0.98


@pytest.mark.parametrize("method", [LaplacianEigenmaps, DiffusionMap])
def test_skipping_harmonics_unrolls_what_the_textbook_cannot(method):
    assert min(scores(method, roll)) >= 0.8
    points, truth = roll(0)
    assert recovery(method(n_neighbors=12, textbook=True).fit_transform(points), truth) < 0.1


@pytest.mark.parametrize("method", [LaplacianEigenmaps, DiffusionMap])
def test_a_square_has_no_harmonic_to_skip(method):
    assert (
        min(
            recovery(method().fit_transform(x), x)
            for x in np.random.default_rng(0).random((5, 1000, 2))
        )
        > 0.9
    )


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_unfolding_keeps_the_distances_of_flat_data(dimension):
    rng = np.random.default_rng(0)
    points = rng.random((400, dimension)) @ rng.normal(size=(dimension, 6))
    np.testing.assert_allclose(
        pdist(Unfolding(dimension).fit_transform(points)), pdist(points), atol=5e-3
    )


def assert_same_columns(ours, theirs):
    np.testing.assert_allclose(ours * np.sign(np.vecdot(ours.T, theirs.T)), theirs, atol=1e-4)


def test_the_textbook_methods_equal_their_dense_formulas():
    points = roll(0, size=900)[0]
    kernel = np.exp(-cdist(points, points, "sqeuclidean") / 18)
    weights = kernel * nearest_weights(points, 10)
    degrees = np.diag(weights.sum(axis=1))
    vectors = linalg.eigh(degrees - weights, degrees / degrees.sum())[1][:, 1:3]
    assert_same_columns(
        LaplacianEigenmaps(2, 10, width=3, textbook=True).fit_transform(points), vectors
    )

    kernel /= np.sqrt(np.outer(kernel.sum(axis=1), kernel.sum(axis=1)))
    values, vectors = linalg.eigh(kernel / kernel.sum(), np.diag(kernel.sum(axis=1)) / kernel.sum())
    diffusion = DiffusionMap(width=3, alpha=0.5, time=3, all_pairs=True, textbook=True)
    assert_same_columns(diffusion.fit_transform(points), (vectors * values**3)[:, [-2, -3]])


def test_hessian_eigenmaps_use_only_the_quadratic_columns():
    rng = np.random.default_rng(0)
    flat = np.indices((30, 15)).reshape(2, -1).T + 0.3 * rng.random((450, 2))
    points, form = (
        np.column_stack([flat, 0.02 * (flat[:, 0] - 15) ** 2 + 0.05 * rng.normal(size=450)]),
        np.zeros((450, 450)),
    )
    for patch in cdist(points, points).argsort()[:, :13]:
        u, v = np.linalg.svd(points[patch] - points[patch].mean(axis=0))[0][:, :2].T
        quadratic = np.linalg.qr(np.column_stack([u**0, u, v, u * u, u * v, v * v])).Q[:, 3:]
        form[np.ix_(patch, patch)] += quadratic @ quadratic.T
    ours = HessianEigenmaps(2, 12).fit_transform(points)
    assert linalg.subspace_angles(ours, linalg.eigh(form)[1][:, 1:3]).max() < 1e-4


@pytest.mark.parametrize("method", METHODS)
def test_copies_stay_together_and_transform_repeats_the_fit(method):
    points, truth = (np.vstack([array, array[[3] * 15]]) for array in roll(0, size=800))
    model = method()
    embedding = model.fit_transform(points)
    assert (embedding[800:] == embedding[3]).all()
    assert recovery(embedding, truth[:, :1]) > 0.9
    assert recovery(embedding, truth) > (0.98 if method in (Unfolding, HessianEigenmaps) else 0.85)
    np.testing.assert_allclose(model.transform(points), embedding, atol=1e-8 * np.ptp(embedding))


def test_new_points_land_where_they_belong():
    (points, truth), (others, other_truth) = roll(0), roll(1, size=300)
    model = Unfolding().fit(points)
    both = np.vstack([model.embedding_, model.transform(others)])
    assert recovery(both, np.vstack([truth, other_truth])) > 0.998


@pytest.mark.parametrize("method", METHODS)
def test_separate_clusters_are_named_and_none_collapses(method, caplog):
    rng = np.random.default_rng(0)
    points = np.vstack([rng.random((n, 2)) + 50 * i for i, n in enumerate([400, 150, 40])])
    model = method().fit(points)
    assert "3 components (of 400, 150, 40)" in caplog.text
    assert model.component_.tolist() == [0] * 400 + [1] * 150 + [2] * 40
    parts = [model.embedding_[model.component_ == label] for label in range(3)]
    assert all(recovery(part, points[model.component_ == i]) > 0.7 for i, part in enumerate(parts))
    assert parts[0][:, 0].max() < parts[1][:, 0].min() < parts[1][:, 0].max() < parts[2][:, 0].min()


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_points_does_not_matter(method):
    points, order = roll(2, 0.2, size=500)[0], np.random.default_rng(0).permutation(500)
    assert (method().fit_transform(points[order]) == method().fit_transform(points)[order]).all()


@pytest.mark.parametrize("method", METHODS)
def test_scikit_learns_estimator_checks(method):
    check_estimator(method(), on_skip=None)


def test_the_scores_equal_scikit_learns():
    points = roll(0, size=300)[0]
    expected = [
        trustworthiness(a, b, n_neighbors=10)
        for a, b in [(points, points[:, :2]), (points[:, :2], points)]
    ]
    assert neighbor_scores(points, points[:, :2]) == pytest.approx(expected)


@pytest.mark.parametrize("name", SHEETS)
def test_a_built_in_sheets_true_coordinates_keep_its_short_distances(name):
    in_space, flat = map(pdist, sheet(name, 500, 0, 0))
    np.testing.assert_allclose(in_space[flat < 1], flat[flat < 1], rtol=3e-3)
