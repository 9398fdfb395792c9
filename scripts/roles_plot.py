"""Draw a graph's roles."""

from eigensweep.plots.roles import MOST_VARIANTS, components_figure, roles_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.roles.stored import stored_roles


@job_script
def main(job: Job) -> None:
    sets = stored_roles(job, MOST_VARIANTS)
    job.write(figure_files("roles", roles_figure, sets))
    job.write(figure_files("components", components_figure, sets))
