"""Embed one set of points by one method."""

from eigensweep.io.arrays import array_bytes
from eigensweep.studies.embedding.solve import embed
from eigensweep.studies.embedding.source import planned_cloud
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    (config, variant), parameters = job.spec["given"], job.spec["parameters"]
    cloud = planned_cloud(config, variant, parameters["points"])
    for _ in job.items("embedding"):
        job.write(
            {"embedding.npz": array_bytes(embed(cloud.table.points, cloud.truth, parameters))}
        )
