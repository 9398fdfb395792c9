"""Label the rows of a study's tables with the parameters that made them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

# In a table, `seed` is the number of the trial.
COLUMNS = {"seed": "root_seed"}


def stacked(parts: Iterable[tuple[dict[str, Any], pd.DataFrame]], swept: list[str]) -> pd.DataFrame:
    """One table from a table per variant, with the swept parameters as its last columns."""
    labelled = [
        table.assign(**{COLUMNS.get(name, name): variant[name] for name in swept})
        for variant, table in parts
    ]
    return pd.concat(labelled, ignore_index=True)


def variant_mark(swept: list[str], place: int) -> dict[str, int]:
    """In a swept embedding a number stands for the variant, so that only the ids are text."""
    return {"variant": place + 1} if swept else {}


def label(choices: dict[str, Any], swept: list[str]) -> str:
    values = ((name.replace("_", " "), choices[name]) for name in swept)
    return ", ".join(f"{n} {v:.10g}" if isinstance(v, float) else f"{n} {v}" for n, v in values)
