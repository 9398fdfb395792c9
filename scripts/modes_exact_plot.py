"""Draw the exact eigenfunctions, alone and beside the graph's eigenvectors."""

from eigensweep.plots.modes import comparison_figure, exact_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.modes.stored import stored_modes


@job_script
def main(job: Job) -> None:
    known = [modes for modes in stored_modes(job.folder, job.spec) if modes.has_reference]
    job.write(figure_files("exact", exact_figure, known))
    job.write(figure_files("comparison", comparison_figure, known))
