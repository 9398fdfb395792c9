"""Reference eigenpairs of a planar domain, from adaptive cubic finite elements."""

from collections.abc import Callable

import numpy as np
import skfem
from scipy.sparse.linalg import LinearOperator, eigsh
from skfem.helpers import dot, grad

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.mesh import triangulate
from eigensweep.geometry.piecewise import MeshSpectrum, monomials
from eigensweep.solvers.algebraic import cholesky_solver

MOST_TRIANGLES = 400_000
Coefficient = Callable[[np.ndarray], np.ndarray]
"""From points (n, 2) to its values there."""


@skfem.BilinearForm
def _stiffness(u: np.ndarray, v: np.ndarray, w: dict) -> np.ndarray:
    return w["weight"] * dot(grad(u), grad(v))


@skfem.BilinearForm
def _mass(u: np.ndarray, v: np.ndarray, w: dict) -> np.ndarray:
    return w["weight"] * u * v


def mesh_spectrum(
    domain: Domain,
    count: int,
    dirichlet: bool,
    conductivity: Coefficient = lambda points: np.ones(len(points)),
    capacity: Coefficient = lambda points: np.ones(len(points)),
    tolerance: float = 1e-4,
) -> MeshSpectrum:
    """The lowest eigenpairs of −div(a ∇u) = λ b u.

    The mesh is refined until even quadratic elements would meet half the relative `tolerance`.
    """
    rings = domain.outline()
    # Solve at unit area around the origin, whatever the units.
    origin, unit = rings[0].mean(axis=0), domain.volume**0.5
    points, triangles = triangulate([(ring - origin) / unit for ring in rings], 0.4 / count**0.5)
    mesh = skfem.MeshTri(points.T.copy(), triangles.T.copy())
    while mesh.nelements <= MOST_TRIANGLES:
        basis = skfem.Basis(mesh, skfem.ElementTriP3(), intorder=8)
        places = origin + unit * np.asarray(basis.global_coordinates()).reshape(2, -1).T
        a, b = (f(places).reshape(basis.dx.shape) for f in (conductivity, capacity))
        values, vectors = _eigenpairs(basis, a, b, count, dirichlet)
        fields = [basis.interpolate(vector) for vector in vectors.T]
        errors = np.array(
            [_misfit(basis, f.grad) / v for f, v in zip(fields, values, strict=True) if v > 0]
        ).reshape(-1, mesh.nelements)
        totals = errors.sum(axis=1)
        if (totals <= tolerance / 2).all():
            fit = np.linalg.pinv(monomials(basis.X[0], basis.X[1], 3))
            coefficients = fit @ np.stack([np.asarray(field) for field in fields], axis=-1)
            return MeshSpectrum(values / unit**2, origin + unit * mesh.p.T[mesh.t.T], coefficients)
        errors = errors[totals > tolerance / 2].sum(axis=0)
        worst = np.argsort(-errors)
        mesh = mesh.refined(worst[: errors[worst].cumsum().searchsorted(0.8 * errors.sum()) + 1])
    raise ValueError(f"{MOST_TRIANGLES:,} triangles do not resolve this polygon. Simplify it")


def _eigenpairs(
    basis: skfem.Basis, conductivity: np.ndarray, capacity: np.ndarray, count: int, dirichlet: bool
) -> tuple[np.ndarray, np.ndarray]:
    free = basis.complement_dofs(basis.get_dofs()) if dirichlet else np.arange(basis.N)
    stiffness = _stiffness.assemble(basis, weight=conductivity)[free][:, free]
    mass = _mass.assemble(basis, weight=capacity)[free][:, free]
    inverse = LinearOperator(mass.shape, cholesky_solver(stiffness + mass), dtype=float)
    start = np.random.default_rng(0).random(len(free))
    values, found = eigsh(stiffness, count, mass, sigma=-1, OPinv=inverse, v0=start)
    if not dirichlet:
        values[0] = 0
    vectors = np.zeros((basis.N, count))
    vectors[free] = found * np.sign(start @ found)
    return values, vectors


def _misfit(basis: skfem.Basis, gradient: np.ndarray) -> np.ndarray:
    """On each triangle, the energy of the part of a gradient that is not linear."""
    linear, roots = monomials(basis.X[0], basis.X[1], 1), np.sqrt(basis.W)
    projection = linear @ (np.linalg.pinv(linear * roots[:, None]) * roots)
    return ((gradient - gradient @ projection.T) ** 2 * basis.dx).sum(axis=(0, 2))
