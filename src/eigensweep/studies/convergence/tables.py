"""From the trials of one variant to its means and rates."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from eigensweep.statistics import fit_power_law, margin

ERRORS = ("commutator_error", "subspace_error")


def summary(trials: pd.DataFrame) -> pd.DataFrame:
    cells = trials.groupby("m")
    table = pd.DataFrame({"trials": cells.size(), "epsilon": cells["epsilon"].first()})
    for error in ERRORS:
        mean, deviation = cells[error].mean(skipna=False), cells[error].std(skipna=False)
        half = margin(deviation / np.sqrt(table["trials"]), table["trials"] - 1)
        table[f"{error}_mean"], table[f"{error}_sd"] = mean, deviation
        table[f"{error}_ci_low"], table[f"{error}_ci_high"] = mean - half, mean + half
    table["disconnected"] = (trials["components"] > 1).groupby(trials["m"]).sum()
    table["spikes"] = cells["spike"].sum()
    return table.reset_index()


def rates(summary: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for error in ERRORS:
        columns = summary[["m", f"{error}_mean", f"{error}_sd", "trials"]].to_numpy(float).T
        rows.append({"error": error, **asdict(fit_power_law(*columns))})
    return pd.DataFrame(rows)
