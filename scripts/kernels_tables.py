"""Write a graph's kernels and distances with their node ids, and score the recovered graph."""

import pandas as pd

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import csv
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.kernels.tables import MATRICES, matrix_table, recovery_tables


@job_script
def main(job: Job) -> None:
    graph, limits = planned_graph(*job.spec["graph"]), read_arrays(*job.cached(job.spec["limits"]))
    cells = zip(job.spec["config"]["beta"], job.spec["cells"], strict=True)
    solved = {beta: read_arrays(*job.cached(key)) for beta, key in cells}
    job.renew_study()
    for name in MATRICES:
        table = matrix_table(graph.ids, {beta: arrays[name] for beta, arrays in solved.items()})
        job.write({f"{name}.csv": csv(table)})
    edges, scores = zip(*(recovery_tables(graph, *item) for item in solved.items()), strict=True)
    gaps = pd.DataFrame(
        limits["gaps"], pd.Index(limits["betas"], name="beta"), ["from_hops", "from_resistance"]
    )
    job.write({"resistance.csv": csv(matrix_table(graph.ids, {0: limits["resistance"]}))})
    job.write({"edges.csv": csv(pd.concat(edges)), "scores.csv": csv(pd.concat(scores))})
    job.write({"limits.csv": csv(gaps.reset_index())})
