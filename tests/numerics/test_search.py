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


@pytest.mark.parametrize(("apart", "unit"), [(0, 1), (1e6, 1), (0, 1e-60), (3, 1e60)])
def test_the_compiled_search_is_exact_too(monkeypatch, apart, unit):
    monkeypatch.setattr(search, "COMPILED_SIZE", 1000)
    points = np.random.default_rng(0).normal(size=(1300, 40))
    points[::2] += apart
    points[:20] = points[20]
    distances, found = nearest_neighbors(points := points * unit, 12)
    exact = cdist(points, points)
    np.fill_diagonal(exact, np.inf)
    np.testing.assert_allclose(distances, np.sort(exact)[:, :12], rtol=1e-12)
    np.testing.assert_allclose(np.take_along_axis(exact, found, 1), distances, rtol=1e-12)


def test_extension_is_the_same_in_a_space_of_more_dimensions():
    rng = np.random.default_rng(0)
    points, new, turn = rng.random((150, 2)), rng.random((30, 2)), np.eye(2, 60)
    turn = turn @ np.linalg.qr(rng.normal(size=(60, 60))).Q
    values = np.sin(3 * points[:, 0])
    expected = rkhs.extend(points, values, new)
    assert rkhs.extend(points @ turn, values, new @ turn) == pytest.approx(expected, abs=1e-6)
