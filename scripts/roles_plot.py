"""Draw a graph's roles."""

from eigensweep.plots.roles import MOST_VARIANTS, components_figure, roles_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.job import running_job
from eigensweep.studies.roles.stored import stored_roles

with running_job() as job:
    sets = stored_roles(job, MOST_VARIANTS)
    job.write(figure_files("roles", roles_figure, sets))
    job.write(figure_files("components", components_figure, sets))
