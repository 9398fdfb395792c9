"""Draw a graph's roles, and how its heat spreads."""

from eigensweep.io.tables import read_parquets
from eigensweep.plots.roles import (
    MOST_VARIANTS,
    RoleSet,
    components_figure,
    heat_figure,
    roles_figure,
)
from eigensweep.plots.style import figure_files
from eigensweep.roles.waves import HeatWaves
from eigensweep.studies.frames import stored_variants
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import running_job

with running_job() as job:
    variants, sets = stored_variants(job.folder, job.spec, "roles.csv")[:MOST_VARIANTS], []
    for (_, label, (roles,)), cell in zip(variants, job.spec["cells"], strict=False):
        rows = read_parquets(job.cached(cell["key"])).to_numpy()
        sets.append(
            RoleSet(label, planned_graph(*cell["graph"]), rows, roles["cluster"].to_numpy())
        )
    config, normalization = job.spec["config"], variants[0].choices["normalization"]
    waves = HeatWaves(
        sets[0].graph.weights, normalization, config["scales"], config["sample_points"]
    )
    job.write(figure_files("roles", roles_figure, sets))
    job.write(figure_files("components", components_figure, sets))
    job.write(figure_files("heat", heat_figure, sets[0], waves))
