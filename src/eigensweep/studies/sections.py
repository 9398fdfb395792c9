"""Hand each study's stored tables to its part of the report."""

from pathlib import Path
from typing import Any

from eigensweep.geometry.domains import DOMAINS
from eigensweep.report.convergence import convergence_section
from eigensweep.report.markup import Section
from eigensweep.report.modes import modes_section
from eigensweep.studies.frames import stored_variants


def section(folder: Path, spec: dict[str, Any]) -> Section:
    return _WRITERS[spec["config"]["kind"]](folder, spec)


def _convergence(folder: Path, spec: dict[str, Any]) -> Section:
    variants = stored_variants(folder, spec, "summary.csv", "rates.csv", "eigenvalues.csv")
    domains = [DOMAINS[variant.choices["domain"]] for variant in variants]
    return convergence_section(folder.name, variants, domains)


def _modes(folder: Path, spec: dict[str, Any]) -> Section:
    variants = stored_variants(folder, spec, "eigenvalues.csv")
    domains = [DOMAINS[variant.choices["domain"]] for variant in variants]
    return modes_section(folder.name, variants, domains, spec["config"]["show"])


_WRITERS = {"convergence": _convergence, "modes": _modes}
