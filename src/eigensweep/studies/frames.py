"""Label the rows of a study's tables with the parameters that made them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

# In a table, `seed` is the number of the trial, and `epsilon` and `degree` are values at one size.
COLUMNS = {"seed": "root_seed", "epsilon": "epsilon_rule", "degree": "degree_rule"}
# A range gives these keys long fractions.
DIGITS = {"epsilon": 5, "degree": 5}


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
    """A key is None in a variant to which it means nothing."""
    words = []
    for name in (name for name in swept if choices[name] is not None):
        value = choices[name]
        shown = f"{value:.{DIGITS.get(name, 10)}g}" if isinstance(value, float) else value
        words.append(f"{name.replace('_', ' ')} {'default' if shown == '' else shown}")
    return ", ".join(words)
