"""Find the eigenvectors of one random graph."""

from eigensweep.io.tables import number_parquet
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.modes.solve import solve_modes


@job_script
def main(job: Job) -> None:
    for _ in job.items("graph"):
        vectors, values = solve_modes(job.spec["parameters"], job.needed())
        job.write({"eigenvectors.parquet": number_parquet(vectors)})
        job.write({"eigenvalues.parquet": number_parquet(values)})
