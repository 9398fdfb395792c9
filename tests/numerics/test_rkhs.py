import mpmath
import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator

import eigensweep as es
from eigensweep.rkhs import (
    Gaussian,
    Matern,
    Wendland,
    averages,
    derivatives,
    extend,
    interpolate,
    laplacians,
    values_at,
)

RNG = np.random.default_rng(0)
POINTS, OTHERS = RNG.random((25, 2)), RNG.random((40, 2))
FORMULAS = {
    Gaussian(0.7): lambda r: mpmath.exp(-(r**2) / 2),
    Matern(0.7): lambda r: (1 + 5**0.5 * r + (5**0.5 * r) ** 2 / 3) * mpmath.exp(-(5**0.5) * r),
    Matern(0.7, 3): lambda r: (6**0.5 * r) ** 3 * mpmath.besselk(3, 6**0.5 * r) / 8,
    Wendland(0.7): lambda r: (1 - r) ** 6 * (35 * r**2 + 18 * r + 3) / 3,
}


@pytest.mark.parametrize("kernel", FORMULAS, ids=str)
@pytest.mark.parametrize("orders", [(0, 0), (1, 0), (1, 1), (0, 3), (2, 2), (4, 0)])
def test_derivatives_of_kernels_match_their_formulas(kernel, orders):
    expected = mpmath.diff(
        lambda x, y: FORMULAS[kernel](mpmath.hypot(x, y) / 0.7), (0.2, -0.3), orders
    )
    values = kernel.partial(np.array([[0.2, -0.3], [0, 0], [1e-9, 1e-9]]), orders)
    assert values[0] == pytest.approx(float(expected), rel=1e-9)
    assert values[1] == pytest.approx(values[2], rel=1e-6, abs=1e-5)


def test_the_compact_kernel_ends_at_its_length():
    assert not interpolate(Wendland(0.5), [[0, 0]], [1])([[0.5, 0], [3, 3]]).any()


def test_values_agree_with_scipy():
    values = np.column_stack([np.sin(POINTS @ [3, 1]), POINTS[:, 0]])
    theirs = RBFInterpolator(POINTS, values, kernel="gaussian", epsilon=5 / 2**0.5, degree=-1)
    np.testing.assert_allclose(
        interpolate(Gaussian(0.2), POINTS, values)(OTHERS), theirs(OTHERS), atol=1e-9
    )


@pytest.mark.parametrize("kernel", FORMULAS, ids=str)
def test_mixed_measurements_hold_when_taken_by_differences(kernel):
    p, q, group, h = np.array([[0.2, 0.3]]), np.array([[0.7, 0.6]]), POINTS[:6], 1e-4
    robin = values_at(p) - 2 * derivatives(p, (0, 1))
    u = interpolate(kernel, [robin, laplacians(q), averages([group])], [1, 2, 3])
    steps = h * np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])
    assert u(p)[0] - (u(p + steps[0]) - u(p + steps[1]))[0] / h == pytest.approx(1, abs=1e-4)
    assert (u(q + steps).sum() - 4 * u(q)[0]) / h**2 == pytest.approx(2, abs=0.05)
    assert u(group).mean() == pytest.approx(3)


def test_collocation_solves_a_poisson_problem_at_a_high_order():
    def exact(points):
        return np.sin(np.pi * points).prod(axis=1) + points[:, 0]

    errors = []
    for n in (9, 17):
        grid = np.indices((n, n)).reshape(2, -1).T / (n - 1)
        rim = (grid % 1 == 0).any(axis=1)
        data = np.append(2 * np.pi**2 * np.sin(np.pi * grid[~rim]).prod(axis=1), exact(grid[rim]))
        u = interpolate(Matern(0.7, 4.5), [-laplacians(grid[~rim]), values_at(grid[rim])], data)
        errors.append(np.abs(u(OTHERS) - exact(OTHERS)).max())
    assert errors[1] < min(1e-4, errors[0] / 16)


def test_an_eigenvector_extends_to_new_points():
    points = np.random.default_rng(1).random((20_000, 2)) * [2, 1]
    points = np.vstack([points, points[:5]])
    vector = es.eigenpairs(points, 2, radius=0.08).vectors[:, 1]
    np.testing.assert_allclose(extend(points, vector, points[:50]), vector[:50], atol=1e-9)
    at_new = extend(points, vector, OTHERS * [2, 1]) * np.sign(vector[points[:, 0].argmin()])
    np.testing.assert_allclose(at_new * 100, np.cos(np.pi * OTHERS[:, 0]), atol=0.04)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Matern(), [0, 1, 0], [1, 2, 3]), "singular.*measurement 2"),
        ((Matern(), [0, 1, 0], [1, 2, 1]), "singular"),
        ((Gaussian(10), POINTS, RNG.random(25)), "singular"),
        ((Matern(1, 1.5), laplacians(POINTS), np.ones(25)), "too rough"),
        ((Matern(), POINTS, [1, 2]), r"shape \(25,\)"),
        (("gaussian", POINTS, np.ones(25)), "kernel must be"),
        ((Matern(), [values_at([0]), values_at([[0, 1]])], [1, 2]), "one dimension"),
    ],
)
def test_what_cannot_be_interpolated_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        interpolate(*arguments)
