"""The spectrum that a graph tends to, from a formula or from a finite-element job."""

from eigensweep.geometry.domain import Spectrum, eigenspace_of
from eigensweep.io.arrays import read_arrays
from eigensweep.studies.setup import Setup


def limit_of(setup: Setup, count: int, stored: list[bytes]) -> Spectrum | None:
    """At least `count` eigenpairs, and the whole of the last one's eigenspace."""
    if not stored:
        return setup.whole_closed_form(count)
    from eigensweep.geometry.piecewise import MeshSpectrum

    mesh = MeshSpectrum(**read_arrays(stored[0]))
    return mesh.spectrum(eigenspace_of(mesh.values, count).stop)
