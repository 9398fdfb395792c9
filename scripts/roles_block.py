"""Embed a block of a graph's nodes."""

from eigensweep.io.tables import number_parquet
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.roles.block import shares


@job_script
def main(job: Job) -> None:
    graph = planned_graph(job.spec["given"], job.spec["parameters"]["graph"])
    share = shares(graph.weights, job.spec["parameters"])
    for number in job.items("share of nodes"):
        job.write({f"{number}.parquet": number_parquet(share(number))})
