"""Find the lowest eigenpairs of a cloud, a mesh or a network."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.geometry.sheets import sheet
from eigensweep.io.arrays import array_bytes, read_arrays, read_weights
from eigensweep.studies.spectrum.settings import Solve
from eigensweep.studies.spectrum.solve import solve_network, solve_shape


def main(
    settings: Solve, items: Iterable[int], points: Path | None = None, weights: Path | None = None
) -> Files:
    for _ in items:
        if weights:
            solved = solve_network(read_weights(weights), settings)
        elif points:
            shape = read_arrays(points.read_bytes())
            solved = solve_shape(shape["points"], shape.get("faces"), settings)
        else:
            solved = solve_shape(sheet(settings.sheet, settings.samples, 0, 0)[0], None, settings)
        yield "spectrum.npz", array_bytes(solved)


if __name__ == "__main__":
    write_blocks(main, Solve, "solve")
