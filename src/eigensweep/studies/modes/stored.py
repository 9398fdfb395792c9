"""Read back what a modes study stored, for drawing."""

from pathlib import Path
from typing import Any

from eigensweep.plots.modes import ModeSet
from eigensweep.studies.frames import domains_of, stored_variants


def stored_modes(folder: Path, spec: dict[str, Any]) -> list[ModeSet]:
    variants = stored_variants(folder, spec, "eigenvectors.parquet", "eigenvalues.csv")
    return [
        ModeSet(
            label,
            domain,
            vectors,
            values.set_index("index"),
            spec["config"]["show"],
        )
        for (_, label, (vectors, values)), domain in zip(variants, domains_of(spec), strict=True)
    ]
