"""Gather a study's embeddings and their scores."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_block
from eigensweep.io.arrays import read_arrays
from eigensweep.io.study_folder import study_files
from eigensweep.studies.embedding.config import Embedding
from eigensweep.studies.embedding.tables import embedding_tables, verdicts


def main(study: Embedding, solves: list[Path], points: list[Path], names: list[Path]) -> Files:
    solved = (read_arrays(*read_block(block)) for block in solves)
    tables, arrays = embedding_tables(study, solved, points, names)
    for line in verdicts(tables["scores.csv"]):
        print(line)
    return study_files(study.model_dump(), tables, arrays)


if __name__ == "__main__":
    write_output(main, Embedding)
