"""Gather a study's trials into its tables."""

from eigensweep.io.tables import csv, parquet
from eigensweep.studies.convergence.gather import gather
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    tables = gather(job.spec, job.cached)
    job.renew_study()
    job.write({"trials.parquet": parquet(tables.pop("trials"))})
    job.write({f"{name}.csv": csv(table) for name, table in tables.items()})
