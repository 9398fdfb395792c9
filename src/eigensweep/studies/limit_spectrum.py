"""The finite-element spectrum of the operator that a graph tends to."""

from eigensweep.geometry.domain import require_whole_eigenspaces
from eigensweep.geometry.domains import domain as find_domain
from eigensweep.geometry.finite_elements import mesh_spectrum
from eigensweep.geometry.piecewise import MeshSpectrum
from eigensweep.geometry.sampling import nonuniform_density
from eigensweep.studies.setup import SPARE_PAIRS


def limit_spectrum(
    domain: str,
    dirichlet: bool,
    powers: list[float],
    count: int,
    whole: bool,
    tolerance: float = 1e-4,
) -> MeshSpectrum:
    """With `whole`, refuse a count that splits an eigenspace: no trial should start then."""
    shape = find_domain(domain)
    spectrum = mesh_spectrum(
        shape,
        count + SPARE_PAIRS,
        dirichlet,
        lambda x: nonuniform_density(shape, x) ** powers[0],
        lambda x: nonuniform_density(shape, x) ** powers[1],
        tolerance,
    )
    if whole:
        require_whole_eigenspaces(spectrum.values, count, shape.title)
    return spectrum
