"""Hand each study's stored tables to its part of the report."""

from pathlib import Path
from typing import Any

from eigensweep.io.tables import read_table
from eigensweep.report.convergence import convergence_section
from eigensweep.report.embedding import embedding_section
from eigensweep.report.kernels import kernels_section
from eigensweep.report.markup import Section
from eigensweep.report.modes import modes_section
from eigensweep.report.roles import roles_section
from eigensweep.studies.convergence.stored import stored_eigenvalues
from eigensweep.studies.frames import domains_of, stored_variants


def section(folder: Path, spec: dict[str, Any]) -> Section:
    return _WRITERS[spec["config"]["kind"]](folder, spec)


def _convergence(folder: Path, spec: dict[str, Any]) -> Section:
    variants = stored_variants(folder, spec, "summary.csv", "rates.csv")
    eigenvalues = stored_eigenvalues(folder, spec)
    return convergence_section(folder.name, spec["config"], variants, domains_of(spec), eigenvalues)


def _modes(folder: Path, spec: dict[str, Any]) -> Section:
    variants = stored_variants(folder, spec, "eigenvalues.csv")
    return modes_section(folder.name, spec["config"], variants, domains_of(spec))


def _embedding(folder: Path, spec: dict[str, Any]) -> Section:
    variants = stored_variants(folder, spec, "scores.csv")
    return embedding_section(folder.name, spec["config"]["points"], variants)


def _roles(folder: Path, spec: dict[str, Any]) -> Section:
    graph = Path(spec["config"]["graph"]).name
    return roles_section(folder.name, graph, stored_variants(folder, spec, "scores.csv"))


def _kernels(folder: Path, spec: dict[str, Any]) -> Section:
    tables = (read_table(folder / name) for name in ("scores.csv", "limits.csv"))
    return kernels_section(folder.name, Path(spec["config"]["graph"]).name, *tables)


_WRITERS = {
    "convergence": _convergence,
    "modes": _modes,
    "embedding": _embedding,
    "roles": _roles,
    "kernels": _kernels,
}
