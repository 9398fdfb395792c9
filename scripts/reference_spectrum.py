"""Find the eigenpairs of a graph's limit by finite elements."""

from eigensweep.io.arrays import array_bytes
from eigensweep.studies.job import running_job
from eigensweep.studies.limit_spectrum import limit_spectrum

with running_job() as job:
    for _ in job.items("reference spectrum"):
        job.write({"spectrum.npz": array_bytes(vars(limit_spectrum(**job.spec["parameters"])))})
