"""Gather a study's trials into its tables."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_entries
from eigensweep.io.study_folder import study_files
from eigensweep.studies.convergence.config import Convergence
from eigensweep.studies.convergence.tables import convergence_tables


def main(
    study: Convergence,
    trials: list[Path],
    references: list[Path],
    polygons: list[Path],
    python: list[Path],
) -> Files:
    definitions = study.definitions(polygons, python)
    tables = convergence_tables(study, read_entries(trials), references, definitions)
    return study_files(study.model_dump(), tables, study.stored_domains(definitions))


if __name__ == "__main__":
    write_output(main, Convergence)
