"""Compute a graph's kernels and distances."""

from eigensweep.io.arrays import array_bytes
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.kernels.solve import solve


@job_script
def main(job: Job) -> None:
    graph = planned_graph(job.spec["given"], job.spec["parameters"]["graph"])
    for _ in job.items("solve"):
        job.write(
            {"matrices.npz": array_bytes(solve(graph.weights, job.spec["parameters"]["beta"]))}
        )
