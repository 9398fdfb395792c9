"""Find the eigenpairs of a graph's limit by finite elements."""

from eigensweep.io.arrays import array_bytes
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.limit_spectrum import limit_spectrum


@job_script
def main(job: Job) -> None:
    for _ in job.items("reference spectrum"):
        job.write({"spectrum.npz": array_bytes(vars(limit_spectrum(**job.spec["parameters"])))})
