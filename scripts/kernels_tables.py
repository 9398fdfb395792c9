"""Write a graph's kernels and distances with their node ids, and score the recovered graph."""

import json
from pathlib import Path

import numpy as np

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_block
from eigensweep.graphs.adjacency import NamedGraph
from eigensweep.io.arrays import read_arrays, read_weights, sparse_arrays
from eigensweep.io.study_folder import study_files
from eigensweep.studies.kernels.config import Kernels
from eigensweep.studies.kernels.tables import kernel_tables


def main(study: Kernels, limits: Path, solves: list[Path], weights: Path, names: Path) -> Files:
    graph = NamedGraph(json.loads(names.read_bytes())["ids"], read_weights(weights))
    spanning, *solved = (read_arrays(*read_block(block)) for block in (limits, *solves))
    tables = kernel_tables(graph, dict(zip(study.beta, solved, strict=True)), spanning)
    arrays = {"graph": sparse_arrays(graph.weights) | {"ids": np.array(graph.ids)}}
    if "resistance" in spanning:
        arrays["graph"]["recovered"] = np.array([each["recovered"] for each in solved])
        arrays["limits"] = {k: v for k, v in spanning.items() if k != "resistance" and "/" not in k}
    return study_files(study.model_dump(), tables, arrays)


if __name__ == "__main__":
    write_output(main, Kernels)
