"""Compute a graph's kernels and distances."""

from eigensweep.io.arrays import array_bytes
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import running_job
from eigensweep.studies.kernels.solve import solve

with running_job() as job:
    graph = planned_graph(job.spec["given"], job.spec["parameters"]["graph"])
    for _ in job.items("solve"):
        job.write(
            {"matrices.npz": array_bytes(solve(graph.weights, job.spec["parameters"]["beta"]))}
        )
