"""Draw the graph's eigenvectors."""

from eigensweep.plots.modes import eigenvector_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.job import running_job
from eigensweep.studies.modes.stored import stored_modes

with running_job() as job:
    job.write(figure_files("eigenvectors", eigenvector_figure, stored_modes(job.folder, job.spec)))
