import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.linalg import subspace_angles

from eigensweep.continuum.statistics import fit_power_law
from eigensweep.metrics import aligned, commutator_error, subspace_error, unit_columns


@given(st.integers(0, 10**6), st.integers(6, 60), st.integers(1, 5))
def test_errors_follow_their_definitions_and_ignore_rotations(seed, n, k):
    rng = np.random.default_rng(seed)
    q, psi = np.linalg.qr(rng.normal(size=(n, k))).Q, unit_columns(rng.normal(size=(n, k)))
    rotated = q @ np.linalg.qr(rng.normal(size=(k, k))).Q
    literal = np.linalg.norm(q @ q.T @ psi @ psi.T - psi @ psi.T @ q @ q.T)
    assert commutator_error(rotated, psi) == pytest.approx(literal)
    sines = np.sin(subspace_angles(q, psi))
    assert subspace_error(rotated, psi) == pytest.approx(np.linalg.norm(sines))


def test_only_the_subspace_error_sees_orthogonal_spans():
    first, second = np.eye(6)[:, :2], np.eye(6)[:, 2:4]
    assert commutator_error(first, second) == 0
    assert subspace_error(first, second) == pytest.approx(2**0.5)


def test_alignment_undoes_a_rotation_within_each_group_only():
    exact = np.eye(5)[:, :3]
    mixed = exact @ np.array([[-1, 0, 0], [0, 0.6, 0.8], [0, 0.8, -0.6]])
    np.testing.assert_allclose(aligned(mixed, exact, [range(1), range(1, 3)]), exact, atol=1e-15)
    signs_only = aligned(mixed, exact, [range(j, j + 1) for j in range(3)])
    np.testing.assert_allclose(np.abs(signs_only), np.abs(mixed))


def test_the_slope_is_least_squares_and_its_interval_covers_95_percent():
    rng, sizes, covered = np.random.default_rng(0), 2.0 ** np.arange(5, 11), 0
    for _ in range(1000):
        errors = sizes**-0.3 * rng.gamma(20, size=(30, 6))
        fit = fit_power_law(sizes, errors.mean(0), errors.std(0, ddof=1), np.full(6, 30))
        covered += fit.ci_low < -0.3 < fit.ci_high
    assert 930 <= covered <= 970
    assert fit.slope == pytest.approx(stats.linregress(np.log(sizes), np.log(errors.mean(0))).slope)
