"""Draw how heat spreads in a graph."""

from eigensweep.plots.roles import heat_figure
from eigensweep.plots.style import figure_files
from eigensweep.roles.waves import HeatWaves
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.roles.stored import stored_roles


@job_script
def main(job: Job) -> None:
    (roles,), config = stored_roles(job, 1), job.spec["config"]
    choices = config["normalization"][0], config["scales"], config["sample_points"]
    job.write(figure_files("heat", heat_figure, roles, HeatWaves(roles.graph.weights, *choices)))
