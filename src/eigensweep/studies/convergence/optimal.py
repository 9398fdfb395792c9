"""The best bandwidths of a finished study."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from eigensweep.continuum.optimal import Optimum, optimum
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS
from eigensweep.studies.convergence.eigenvalues import by_cell
from eigensweep.studies.frames import label, stacked
from eigensweep.studies.stored import StoredStudy

# In the figure and the report. The table has all.
MOST_MAPS = 4


class ErrorMap(NamedTuple):
    """One error over sizes and bandwidths, for one choice of the other keys."""

    choices: dict[str, Any]
    label: str
    error: str
    sizes: np.ndarray
    epsilon: np.ndarray
    means: np.ndarray
    """Like `epsilon`, of shape (sizes, bandwidths)."""
    best: Optimum


def error_maps(study: StoredStudy) -> list[ErrorMap]:
    others = [key for key in study.settings.swept if key not in BANDWIDTH_KEYS]
    errors, sweeps, maps = study.settings.error_columns, defaultdict(list), []
    for choices, _, (trials,) in study.variants("trials"):
        sweeps[tuple((key, choices[key]) for key in others)].append(trials)
    for rest, tables in sweeps.items():
        sizes, epsilon, *values = np.moveaxis(by_cell(tables, ["m", "epsilon", *errors]), -1, 0)
        sizes, epsilon, choices = sizes[:, 0, 0].astype(int), epsilon[:, 0], dict(rest)
        for error, each in zip(errors, values, strict=True):
            if len(tables) > 1 and np.isfinite(each).all():
                grid = sizes, epsilon, each.mean(axis=1), optimum(each, sizes, epsilon)
                maps.append(ErrorMap(choices, label(choices, others), error, *grid))
    return maps


def optimal_table(maps: list[ErrorMap]) -> pd.DataFrame:
    parts = []
    for each in maps:
        columns: dict[str, Any] = {
            "error": each.error,
            "m": each.sizes,
            "at_edge": each.best.at_edge,
        }
        for name, trend in {"epsilon": each.best.epsilon, "least": each.best.error}.items():
            columns |= {name: trend.values}
            columns |= {f"{name}_ci_low": trend.ci_low, f"{name}_ci_high": trend.ci_high}
            columns |= {f"{name}_slope": trend.law.slope, f"{name}_slope_ci_low": trend.law.ci_low}
            columns |= {f"{name}_slope_ci_high": trend.law.ci_high}
        parts.append((each.choices, pd.DataFrame(columns)))
    return stacked(parts, list(maps[0].choices)) if maps else pd.DataFrame(columns=["error", "m"])
