"""Read back what a roles study stored, for drawing."""

from eigensweep.io.tables import read_parquets
from eigensweep.plots.roles import RoleSet
from eigensweep.studies.frames import stored_variants
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job


def stored_roles(job: Job, most: int) -> list[RoleSet]:
    variants, sets = stored_variants(job.folder, job.spec, "roles.csv")[:most], []
    for (_, label, (roles,)), cell in zip(variants, job.spec["cells"], strict=False):
        graph, rows = planned_graph(*cell["graph"]), read_parquets(job.cached(cell["key"]))
        sets.append(RoleSet(label, graph, rows.to_numpy(), roles["cluster"].to_numpy()))
    return sets
