"""The eigenvalue tables of a convergence study, for one choice of everything but the bandwidth."""

import numpy as np
import pandas as pd

from eigensweep.continuum.extrapolation import extrapolate
from eigensweep.continuum.setup import Setup
from eigensweep.studies.convergence.config import LEAST_SIZES, missing_for_extrapolation

# Sizes at which an edge spans more radians of the highest mode than this are not yet asymptotic.
LONGEST_EDGE = 2.0


def eigenvalue_tables(
    sweeps: list[tuple[list[Setup], pd.DataFrame]], reference: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """From each bandwidth's setups and trials: a row per eigenvalue, and one per cell of the fit.

    The reference is only copied into the table.
    """
    setups = np.array([row for row, _ in sweeps]).T
    count, index = len(reference), np.arange(1, len(reference) + 1)

    def by_cell(columns: list[str]) -> np.ndarray:
        """Shape (sizes, trials, bandwidths, columns)."""
        arrays = [trials[columns].to_numpy(float) for _, trials in sweeps]
        return np.stack([a.reshape(len(setups), -1, len(columns)) for a in arrays], axis=2)

    values = by_cell([f"eigenvalue_{j}" for j in index])
    epsilon, degree = np.vectorize(lambda setup: (setup.epsilon, setup.degree))(setups)
    raw = values.mean(axis=1)
    table = pd.DataFrame({"index": index, "estimate": np.nan, "ci_low": np.nan, "ci_high": np.nan})
    table = table.assign(reference=reference, raw=raw[-1, epsilon[-1].argmin()], note="")
    cells = {
        "index": index,
        "m": np.array([row[0].m for row in setups])[:, None, None],
        "bandwidth": np.arange(1, len(sweeps) + 1)[:, None],
        "epsilon": epsilon[..., None],
        "degree": degree[..., None],
        "mean": raw,
        "corrected": (corrected := np.full(raw.shape, np.nan)),
        "fitted": (fitted := np.full(raw.shape, np.nan)),
    }

    components, spikes = np.moveaxis(by_cell(["components", "spike"]), -1, 0)
    usable = ~((components > 1) | (spikes > 0)).any(axis=(1, 2))
    usable &= (epsilon * np.sqrt(raw[..., -1]) <= LONGEST_EDGE).all(axis=1)
    lacking = missing_for_extrapolation(len(setups), len(sweeps), values.shape[1])
    if not lacking and usable.sum() < LEAST_SIZES:
        lacking = (
            f"For an estimate add {LEAST_SIZES - usable.sum()} larger sizes: at "
            f"{len(usable) - usable.sum()} of these a graph was disconnected, "
            "had a spike or was too coarse."
        )
    table["note"] = lacking
    if not lacking:
        first = setups[0, 0]
        sizes = np.array([row[0].m for row in setups[usable]])
        for j in range(count):
            if not values[usable, ..., j].all():
                table.loc[j, ["estimate", "ci_low", "ci_high"]] = 0.0
                continue
            fit = extrapolate(
                values[usable, ..., j],
                sizes,
                epsilon[usable],
                degree[usable],
                corner_power=first.shape.corner_power,
                neighbors=first.connect == "neighbors",
            )
            table.loc[j, ["estimate", "ci_low", "ci_high"]] = fit.estimate, fit.ci_low, fit.ci_high
            corrected[usable, :, j], fitted[usable, :, j] = fit.corrected, fit.fitted
    columns = {name: np.broadcast_to(column, raw.shape).ravel() for name, column in cells.items()}
    return table, pd.DataFrame(columns).sort_values(["index", "bandwidth", "m"])
