"""Find the eigenpairs of a graph's limit by finite elements."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.continuum.limit import LimitProblem
from eigensweep.continuum.reference import limit_spectrum
from eigensweep.io.arrays import array_bytes
from eigensweep.studies.domain_inputs import with_files


def main(
    problem: LimitProblem,
    items: Iterable[int],
    polygon: Path | None = None,
    python: Path | None = None,
) -> Files:
    for _ in items:
        spectrum = limit_spectrum(with_files(problem, polygon, python))
        yield "spectrum.npz", array_bytes(vars(spectrum))


if __name__ == "__main__":
    write_blocks(main, LimitProblem, "reference spectrum")
