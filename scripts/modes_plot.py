"""Draw the graph's eigenvectors."""

from eigensweep.plots.modes import eigenvector_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.modes.stored import stored_modes


@job_script
def main(job: Job) -> None:
    job.write(figure_files("eigenvectors", eigenvector_figure, stored_modes(job.folder, job.spec)))
