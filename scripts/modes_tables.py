"""Gather a study's eigenvectors and eigenvalues into its tables."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_block
from eigensweep.io.study_folder import study_files
from eigensweep.io.tables import read_parquets
from eigensweep.studies.frames import stacked
from eigensweep.studies.modes.config import Modes


def main(
    study: Modes,
    solves: list[Path],
    references: list[Path],
    polygons: list[Path],
    python: list[Path],
) -> Files:
    tables, names = {}, ("eigenvectors.parquet", "eigenvalues.csv")
    for name, files in zip(names, zip(*map(read_block, solves), strict=True), strict=True):
        parts = (read_parquets([file]) for file in files)
        tables[name] = stacked(zip(study.variants(), parts, strict=True), study.swept)
    arrays = study.stored_domains(study.definitions(polygons, python))
    return study_files(study.model_dump(), tables, arrays)


if __name__ == "__main__":
    write_output(main, Modes)
