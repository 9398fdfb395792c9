import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from eigensweep import rkhs
from eigensweep.graphs import search
from eigensweep.graphs.search import nearest_neighbors


@given(
    st.integers(30, 400),
    st.sampled_from([2, 12, 80]),
    st.sampled_from([2, 80]),
    st.sampled_from([0, 1e9]),
    st.integers(1, 29),
)
def test_neighbours_equal_a_full_sort_in_any_dimension(size, width, rank, apart, count):
    rng = np.random.default_rng(size)
    points = rng.random((size, rank)) @ rng.normal(size=(rank, width))
    points[::2] += apart
    points[:5] = points[5]
    distances, found = nearest_neighbors(points, count)
    exact = cdist(points, points)
    np.fill_diagonal(exact, np.inf)
    np.testing.assert_allclose(distances, np.sort(exact)[:, :count], rtol=1e-9)
    np.testing.assert_allclose(np.take_along_axis(exact, found, 1), distances, rtol=1e-9)


CLOUDS = {
    "plain": lambda points: points,
    "two far halves": lambda points: points + 1e6 * (np.arange(len(points)) % 2)[:, None],
    "blurred halves": lambda points: points + 60 * (np.arange(len(points)) % 2)[:, None],
    "tiny": lambda points: points * 1e-60,
    "huge and off centre": lambda points: (points + 1e3) * 1e60,
    "outliers": lambda points: np.vstack([points, 1e4 * points[-5:], 1e4 * points[-5:] + 1]),
    "ties": lambda points: (points > 0) * 1.0,
    "opposite poles": lambda points: np.sign(points[:, :1]) + 1e-3 * points,
}


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize(("width", "count"), [(40, 10), (33, 30)])
def test_the_compiled_search_is_exact_too(monkeypatch, name, width, count):
    monkeypatch.setattr(search, "COMPILED_SIZE", 1000)
    monkeypatch.setattr(search, "_tree_pays", lambda *_, **__: False)
    points = np.random.default_rng(0).normal(size=(1101, width))
    points[:20] = points[20]
    distances, found = nearest_neighbors(points := CLOUDS[name](points), count)
    exact = cdist(points, points)
    np.fill_diagonal(exact, np.inf)
    np.testing.assert_allclose(distances, np.sort(exact)[:, :count], rtol=1e-9)
    np.testing.assert_allclose(np.take_along_axis(exact, found, 1), distances, rtol=1e-9)
    assert (np.diff(np.sort(found)) > 0).all()


def test_extension_is_the_same_in_a_space_of_more_dimensions():
    rng = np.random.default_rng(0)
    points, new, turn = rng.random((150, 2)), rng.random((30, 2)), np.eye(2, 60)
    turn = turn @ np.linalg.qr(rng.normal(size=(60, 60))).Q
    values = np.sin(3 * points[:, 0])
    expected = rkhs.extend(points, values, new)
    assert rkhs.extend(points @ turn, values, new @ turn) == pytest.approx(expected, abs=1e-6)
