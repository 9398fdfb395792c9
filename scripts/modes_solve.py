"""Find the eigenvectors of one random graph."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.continuum.setup import Problem
from eigensweep.io.tables import number_parquet
from eigensweep.studies.domain_inputs import read_mesh, with_files
from eigensweep.studies.modes.solve import solve_modes


def main(
    problem: Problem,
    items: Iterable[int],
    reference: Path | None = None,
    polygon: Path | None = None,
    python: Path | None = None,
) -> Files:
    for _ in items:
        vectors, values = solve_modes(with_files(problem, polygon, python), read_mesh(reference))
        yield "eigenvectors.parquet", number_parquet(vectors)
        yield "eigenvalues.parquet", number_parquet(values)


if __name__ == "__main__":
    write_blocks(main, Problem, "graph")
