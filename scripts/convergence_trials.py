"""Run a block of trials, each into its own parquet file."""

from eigensweep.io.tables import number_parquet
from eigensweep.studies.convergence.trial import trials
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    run_trial = trials(job.spec["parameters"], job.needed())
    for trial in job.items():
        job.write({f"{trial}.parquet": number_parquet(run_trial(trial))})
