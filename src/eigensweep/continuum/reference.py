"""The finite-element spectrum of the operator that a graph tends to."""

import numpy as np

from eigensweep.continuum.limit import SPARE_PAIRS, LimitProblem
from eigensweep.geometry.densities import density
from eigensweep.geometry.domain import require_whole_eigenspaces
from eigensweep.geometry.domains import domain as find_domain
from eigensweep.geometry.finite_elements import mesh_spectrum
from eigensweep.geometry.piecewise import MeshSpectrum
from eigensweep.geometry.sampling import mean_density


def limit_spectrum(problem: LimitProblem, tolerance: float = 1e-4) -> MeshSpectrum:
    shape, (p, q) = find_domain(problem.domain), problem.powers
    mean = mean_density(shape, problem.density)

    def relative(points: np.ndarray) -> np.ndarray:
        return density(shape, problem.density)(points) / mean

    spectrum = mesh_spectrum(
        shape,
        problem.count + SPARE_PAIRS,
        problem.dirichlet,
        lambda points: relative(points) ** p,
        lambda points: relative(points) ** q,
        tolerance,
    )
    if problem.whole:
        require_whole_eigenspaces(spectrum.values, problem.count, shape.title)
    return spectrum
