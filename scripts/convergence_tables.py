"""Gather a study's trials into its tables."""

from eigensweep.io.tables import csv, parquet
from eigensweep.studies.convergence.gather import gather
from eigensweep.studies.job import running_job

with running_job() as job:
    tables = gather(job.spec, job.cached)
    job.renew_study()
    job.write({"trials.parquet": parquet(tables.pop("trials"))})
    job.write({f"{name}.csv": csv(table) for name, table in tables.items()})
