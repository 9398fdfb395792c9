"""Draw the extrapolation of the eigenvalues."""

from eigensweep.plots.extrapolation import extrapolation_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.convergence.stored import stored_eigenvalues
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    variants = stored_eigenvalues(job.folder, job.spec)
    job.write(figure_files("extrapolation", extrapolation_figure, variants))
