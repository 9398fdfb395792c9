"""Gather a study's eigenvectors and eigenvalues into its tables."""

from eigensweep.io.tables import csv, parquet, read_parquets
from eigensweep.studies.frames import stacked
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    vectors: list = []
    values: list = []
    for variant, key in zip(job.spec["variants"], job.spec["cells"], strict=True):
        for part, file in zip((vectors, values), job.cached(key), strict=True):
            part.append((variant, read_parquets([file])))
    job.renew_study()
    job.write({"eigenvectors.parquet": parquet(stacked(vectors, job.spec["swept"]))})
    job.write({"eigenvalues.csv": csv(stacked(values, job.spec["swept"]))})
