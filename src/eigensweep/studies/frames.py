"""Label the rows of a study's tables with the parameters that made them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.domains import domain
from eigensweep.io.tables import Variant, read_table

# In a table, `seed` is the number of the trial.
COLUMNS = {"seed": "root_seed"}


def stacked(parts: Iterable[tuple[dict[str, Any], pd.DataFrame]], swept: list[str]) -> pd.DataFrame:
    """One table from a table per variant, with the swept parameters as its last columns."""
    labelled = [
        table.assign(**{COLUMNS.get(name, name): variant[name] for name in swept})
        for variant, table in parts
    ]
    return pd.concat(labelled, ignore_index=True)


def variant_mark(spec: dict[str, Any], place: int) -> dict[str, int]:
    """In a swept embedding a number stands for the variant, so that only the ids are text."""
    return {"variant": place + 1} if spec["swept"] else {}


def stored_variants(folder: Path, spec: dict[str, Any], *files: str) -> list[Variant]:
    """The reverse of `stacked`, for tables in a study's folder."""
    tables = [read_table(folder / file) for file in files]
    variants = []
    for choices in spec["variants"]:
        parts = tables
        for name in spec["swept"]:
            parts = [part[part[COLUMNS.get(name, name)] == choices[name]] for part in parts]
        variants.append(Variant(choices, label(choices, spec["swept"]), parts))
    return variants


def domains_of(spec: dict[str, Any]) -> list[Domain]:
    """The domain of each variant."""
    return [domain(spec["domains"][choices["domain"]]) for choices in spec["variants"]]


def label(choices: dict[str, Any], swept: list[str]) -> str:
    values = ((name.replace("_", " "), choices[name]) for name in swept)
    return ", ".join(f"{n} {v:.10g}" if isinstance(v, float) else f"{n} {v}" for n, v in values)
