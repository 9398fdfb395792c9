"""Run a block of trials, each into its own parquet file."""

from collections.abc import Iterable
from pathlib import Path

from eigensweep.cache.job import write_blocks
from eigensweep.cache.manifest import Files
from eigensweep.continuum.setup import Problem
from eigensweep.continuum.trial import run_trial
from eigensweep.io.tables import number_parquet
from eigensweep.studies.domain_inputs import read_mesh, with_files


def main(
    problem: Problem,
    seeds: Iterable[int],
    reference: Path | None = None,
    polygon: Path | None = None,
    python: Path | None = None,
) -> Files:
    problem = with_files(problem, polygon, python)
    limit = problem.limit.spectrum(problem.count, read_mesh(reference))
    assert limit is not None
    for seed in seeds:
        yield f"seed={seed}.parquet", number_parquet(run_trial(problem, seed, limit))


if __name__ == "__main__":
    write_blocks(main, Problem, "trial")
