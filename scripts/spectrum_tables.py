"""Cluster a study's nodes, and write its eigenpairs and clusters."""

import json
from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_block
from eigensweep.io.arrays import read_arrays, read_weights
from eigensweep.io.study_folder import study_files
from eigensweep.studies.spectrum.config import Spectrum
from eigensweep.studies.spectrum.tables import spectrum_tables


def main(study: Spectrum, solves: list[Path], names: list[Path], weights: list[Path]) -> Files:
    tables = spectrum_tables(
        study,
        read_arrays(*read_block(solves[0])),
        json.loads(names[0].read_bytes()) if names else {},
        read_weights(weights[0]) if weights else None,
    )
    return study_files(study.model_dump(), *tables)


if __name__ == "__main__":
    write_output(main, Spectrum)
