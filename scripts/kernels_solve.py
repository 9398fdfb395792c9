"""Compute a graph's kernels and distances."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.io.arrays import array_bytes, read_weights
from eigensweep.studies.kernels.settings import Matrices
from eigensweep.studies.kernels.solve import solve


def main(settings: Matrices, items: Iterable[int], weights: Path) -> Files:
    for _ in items:
        yield "matrices.npz", array_bytes(solve(read_weights(weights), settings))


if __name__ == "__main__":
    write_blocks(main, Matrices, "solve")
