"""The seven statements of docs/theory.md.

The Gaussian kernel on the line has the orthonormal basis e_n(x) = exp(−x²/2) xⁿ / √n!, so its space
can be handled as plain vectors of coefficients, with no use of the kernel.
"""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, special

import eigensweep as es
from eigensweep.rkhs import Gaussian, averages, derivatives, interpolate, values_at

ORDERS, GRID, SEEDS = np.arange(40), np.linspace(-1.5, 1.5, 60), st.integers(0, 10**6)
NODES = np.array([-1.0, -0.2, 0.5, 1.2])


def basis(x):
    x = np.asarray(x)[:, None]
    return np.exp(-(x**2) / 2) * x**ORDERS / np.sqrt(special.factorial(ORDERS))


FUNCTIONALS = [values_at([-0.8]), derivatives([0.3], [1]), averages([NODES])]
# Each functional applied to each e_n; the derivative is by a complex step.
ON_BASIS = np.vstack([basis([-0.8]), basis([0.3 + 1e-30j]).imag * 1e30, basis(NODES).mean(axis=0)])


def representer(functional):
    """Kφ on the grid."""
    u = interpolate(Gaussian(), functional, [1])
    return u(GRID) / u.coefficients[0]


def assert_least_norm(u, measurements, data):
    least = np.linalg.pinv(measurements) @ data
    np.testing.assert_allclose(u(GRID), basis(GRID) @ least, atol=1e-9)
    assert u.norm == pytest.approx(np.linalg.norm(least))


@given(SEEDS)
def test_1_the_kernel_interpolant_has_least_norm(seed):
    data = np.random.default_rng(seed).normal(size=4)
    assert_least_norm(interpolate(Gaussian(), NODES, data), basis(NODES), data)


def test_2_a_functional_applied_to_the_kernel_represents_it():
    for functional, coefficients in zip(FUNCTIONALS, ON_BASIS, strict=True):
        np.testing.assert_allclose(representer(functional), basis(GRID) @ coefficients, atol=1e-12)


@given(SEEDS)
def test_3_the_complement_of_the_representers_is_what_the_functionals_annul(seed):
    # f = Σ a_i K(·, z_i) has the inner product Σ a_i g(z_i) with any g.
    representers = np.array([representer(functional) for functional in FUNCTIONALS])
    weights = np.random.default_rng(seed).normal(size=57)
    orthogonal = linalg.null_space(representers) @ weights
    np.testing.assert_allclose(ON_BASIS @ basis(GRID).T @ orthogonal, 0, atol=1e-10)
    annulled = linalg.null_space(ON_BASIS @ basis(GRID).T) @ weights
    np.testing.assert_allclose(representers @ annulled, 0, atol=1e-10)


@given(SEEDS)
def test_4_general_interpolants_have_least_norm(seed):
    data = np.random.default_rng(seed).normal(size=3)
    assert_least_norm(interpolate(Gaussian(), FUNCTIONALS, data), ON_BASIS, data)


def connected_weights(rng, size):
    weights = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.3), 1)
    weights += np.eye(size, k=1)
    return weights + weights.T


@given(SEEDS)
def test_5_symmetric_eigenpairs_solve_the_generalized_problem(seed):
    weights = connected_weights(np.random.default_rng(seed), 12)
    degrees, pairs = (
        np.diag(weights.sum(axis=1)),
        es.graph_eigenpairs(weights, 12, normalization="symmetric"),
    )
    values, u = linalg.eigh(degrees - weights, degrees)
    np.testing.assert_allclose(pairs.values, values, atol=1e-12)
    np.testing.assert_allclose(np.abs(pairs.vectors), np.abs(degrees**0.5 @ u), atol=1e-8)


@given(SEEDS, st.integers(1, 5))
def test_6_the_null_space_has_a_vector_per_component(seed, count):
    rng = np.random.default_rng(seed)
    weights = linalg.block_diag(*(connected_weights(rng, 6) for _ in range(count)))
    roots = weights.sum(axis=1) ** 0.5
    null = linalg.null_space(np.eye(6 * count) - weights / np.outer(roots, roots), rcond=1e-10)
    indicators = roots[:, None] * np.eye(count).repeat(6, axis=0)
    ours = es.graph_eigenpairs(weights, count, normalization="symmetric").vectors
    assert null.shape[1] == count
    assert max(linalg.subspace_angles(null, span).max() for span in (indicators, ours)) < 1e-7


@given(SEEDS)
def test_7_only_the_normalized_spectrum_is_bounded_by_two(seed):
    weights = 50 * connected_weights(np.random.default_rng(seed), 10)
    assert es.graph_eigenpairs(weights, 10, normalization="symmetric").values[-1] <= 2 + 1e-12
    assert 2 < es.graph_eigenpairs(weights, 10).values[-1] <= 2 * weights.sum(axis=1).max()
    bipartite = nx.complete_bipartite_graph(degree := 1 + seed % 7, degree)
    assert es.graph_eigenpairs(bipartite, 2 * degree).values[-1] == pytest.approx(2 * degree)
