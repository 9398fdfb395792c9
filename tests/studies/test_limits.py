"""Every way to build a graph tends to the operator that it is compared with."""

import itertools
from functools import cache

import numpy as np
import pytest
from project import ROOT
from scipy.linalg import eigh_tridiagonal

from eigensweep.continuum import random_graph
from eigensweep.continuum.limit import LimitProblem
from eigensweep.continuum.random_graph import limit_vectors, sample_graph
from eigensweep.continuum.reference import limit_spectrum
from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domains import DOMAINS
from eigensweep.geometry.sampling import SAMPLERS
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS
from eigensweep.io.polygons import read_polygon
from eigensweep.metrics import subspace_error
from eigensweep.studies.kinds import resolve

PLATE = str(ROOT / "config/examples/slotted_plate.wkt")
CONNECTIONS = ["radius", "neighbors"]
# test_laboratory.py has the curves and the spheres of higher dimension.
MAPPED = [name for name in DOMAINS if DOMAINS[name]().picture == "map"]


@cache
def meshed(domain, dirichlet, powers):
    return limit_spectrum(
        LimitProblem(domain, dirichlet, powers, 4, whole=False), tolerance=3e-3
    ).spectrum(4)


def limit(setup):
    return setup.limit.closed_form(4) or meshed(setup.domain, setup.dirichlet, setup.density_powers)


def log_error(setup):
    return np.log(sample_graph(setup, 0, 4).estimates.sum() / limit(setup).values.sum())


def vanishing_bound(setup):
    """The share of the domain near its boundary, the effect of a finite degree, and noise."""
    shape = setup.shape
    rim = sum(np.linalg.norm(np.diff(ring, axis=0), axis=1).sum() for ring in shape.outline())
    layer = setup.epsilon * shape.has_boundary * (rim / shape.volume if shape.is_planar else 6)
    # Unequal weights count as fewer equal ones.
    kernel, d = KERNELS[setup.kernel], shape.dimension
    degree = setup.degree * kernel.moment(d, 0) ** 2 / kernel.moment(d, 0, power=2)
    if setup.connect == "neighbors":
        return 0.7 * layer + degree**-0.5 + 2 / setup.m**0.5
    return 0.5 * layer + 5 / degree + 2 / setup.m**0.5


def is_supported(choices):
    try:
        resolve({"studies": {"s": {"kind": "convergence", "eigenvectors": 1, **choices}}})
    except ValueError as error:
        assert "has no boundary" in str(error) or "no reference for its own limit" in str(error)
        return False
    return True


@pytest.mark.parametrize("domain", [*MAPPED, PLATE], ids=[*MAPPED, "file"])
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_supported_combination_nears_its_limit(domain, sampler, monkeypatch):
    built, build = {}, random_graph.build_graph

    def build_once(setup, points):
        key = setup.m, setup.connect, setup.kernel
        return built.get(key) or built.setdefault(key, build(setup, points))

    monkeypatch.setattr(random_graph, "build_graph", build_once)
    definition = read_polygon(ROOT / domain) if domain == PLATE else domain
    keys = ("connect", "kernel", "normalization", "boundary")
    options = itertools.product(CONNECTIONS, KERNELS, NORMALIZATIONS, ["neumann", "dirichlet"])
    combinations = [dict(zip(keys, option, strict=True), sampler=sampler) for option in options]
    supported = [choices for choices in combinations if is_supported(choices | {"domain": domain})]
    assert supported
    for choices, m in itertools.product(supported, (2**10, 2**13)):
        setup = Setup(m, definition, **choices)
        assert abs(log_error(setup)) < vanishing_bound(setup), (choices, m)


@pytest.mark.parametrize("domain", ["torus", "sphere"])
@pytest.mark.parametrize("connect", CONNECTIONS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("normalization", NORMALIZATIONS)
def test_the_scaling_constant_is_sharp(domain, connect, kernel, normalization):
    """Even points leave little noise, and these domains have no boundary."""
    setup = Setup(2**13, domain, 0, "sobol", 1.1, 1, connect, kernel, normalization)
    assert abs(log_error(setup)) < 0.04


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("normalization", NORMALIZATIONS)
def test_the_constant_is_sharp_in_three_dimensions(kernel, normalization):
    """Deep inside the cube, the scaled Laplacian of |x|² is −6."""
    setup = Setup(2**14, "cube", 0, "sobol", 1.3, kernel=kernel, normalization=normalization)
    points = random_graph.draw_points(setup, 0)
    built = random_graph.build_graph(setup, points)
    laplacian, offsets = NORMALIZATIONS[normalization](built.graph), points[built.order] - 0.5
    image = laplacian.apply((offsets**2).sum(axis=1)[None] * laplacian.root_mass)[0]
    deep = np.abs(offsets).max(axis=1) < 0.5 - 2 * setup.epsilon
    assert (image / laplacian.root_mass)[deep].mean() * setup.continuum_unit == pytest.approx(
        -6, rel=0.02
    )


def separated_eigenvalues(p, q, cells=2000):
    """Of −div(ρ^p ∇u) = λ ρ^q u on the square with ρ = 1/2 + x, by differences in x alone."""
    x = (np.arange(cells) + 0.5) / cells
    flux, mass = (0.5 + x[1:] - 0.5 / cells) ** p * cells**2, (0.5 + x) ** q
    values = []
    for k in range(3):
        diagonal = np.append(flux, 0) + np.append(0, flux) + (k * np.pi) ** 2 * (0.5 + x) ** p
        beside = -flux / np.sqrt(mass[1:] * mass[:-1])
        values += list(eigh_tridiagonal(diagonal / mass, beside, True, "i", (0, 2)))
    return np.sort(values)[:4]


@pytest.mark.parametrize("powers", [(2, 1), (2, 2), (1, 1), (0, 1)])
def test_finite_elements_solve_the_weighted_problems(powers):
    values = limit_spectrum(LimitProblem("box", False, powers, 4, whole=False)).values[1:4]
    np.testing.assert_allclose(values, separated_eigenvalues(*powers)[1:], rtol=1e-5)


@pytest.mark.parametrize("connect", CONNECTIONS)
@pytest.mark.parametrize("normalization", NORMALIZATIONS)
def test_an_uneven_graph_is_nearer_its_own_limit_than_any_other(connect, normalization):
    setup = Setup(2**17, sampler="nonuniform", bandwidth_factor=1.3 if connect == "radius" else 0.5,
                  connect=connect, normalization=normalization)  # fmt: skip
    graph = sample_graph(setup, 0, 4)

    def error(powers):
        exact = limit_vectors(setup, meshed("box", False, powers), graph.points)
        return subspace_error(graph.vectors[::8], exact[::8])

    assert min([(0, 0), (2, 1), (2, 2), (1, 1), (0, 1)], key=error) == setup.density_powers
