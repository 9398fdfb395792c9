"""Gather a study's trials into its tables."""

from pathlib import Path

import numpy as np

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_entries
from eigensweep.io.study_folder import study_files
from eigensweep.studies.convergence.config import Convergence
from eigensweep.studies.convergence.tables import convergence_tables


def main(
    study: Convergence, trials: list[Path], references: list[Path], polygons: list[Path]
) -> Files:
    domains = study.definitions(polygons)
    tables = convergence_tables(study, read_entries(trials), references, domains)
    arrays = {"domains": {"definitions": np.array(list(domains.values()))}}
    return study_files(study.model_dump(), tables, arrays)


if __name__ == "__main__":
    write_output(main, Convergence)
