"""The eigenvalue tables of a convergence study, for one choice of everything but the bandwidth."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from eigensweep.continuum.extrapolation import Extrapolation, extrapolate
from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domain import eigenspaces
from eigensweep.studies.convergence.config import least_bandwidths, missing_for_extrapolation

# Cells in which an edge spans more radians of the highest mode than this are not yet asymptotic.
LONGEST_EDGE = 2.0
# The fit needs this many usable sizes, and this many cells more than it has terms.
USABLE_SIZES, SPARE_CELLS = 3, 3
# While the fit misses the cells by more than this, it loses the tenth with the longest edges. They
# may cut across a fold of the domain, which no power of ε describes.
MOST_MISFIT = 0.01
MOST_NAMED = 6


class Sweep(NamedTuple):
    """One bandwidth at every size."""

    label: str
    setups: list[Setup]
    trials: pd.DataFrame


def by_cell(trials: list[pd.DataFrame], columns: list[str]) -> np.ndarray:
    """From each bandwidth's trials, an array of shape (sizes, trials, bandwidths, columns)."""
    shape = trials[0]["m"].nunique(), -1, len(columns)
    return np.stack([table[columns].to_numpy(float).reshape(shape) for table in trials], axis=2)


def eigenvalue_tables(
    sweeps: list[Sweep], reference: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per eigenvalue, and one per cell of the fit.

    Of the reference, the estimates use only which eigenvalues are repeated.
    """
    setups = np.array([sweep.setups for sweep in sweeps]).T
    first, sizes = setups[0, 0], np.array([row[0].m for row in setups])
    index, trials = np.arange(1, len(reference) + 1), [sweep.trials for sweep in sweeps]
    values = by_cell(trials, [f"eigenvalue_{j}" for j in index])
    epsilon, degree = np.vectorize(lambda setup: (setup.epsilon, setup.degree), [float] * 2)(setups)
    raw = values.mean(axis=1)
    table = pd.DataFrame({"index": index, "estimate": np.nan, "ci_low": np.nan, "ci_high": np.nan})
    table = table.assign(reference=reference, raw=raw[-1, epsilon[-1].argmin()])
    cells = {
        "index": index,
        "m": sizes[:, None, None],
        "bandwidth": np.arange(1, len(sweeps) + 1)[:, None],
        "epsilon": epsilon[..., None],
        "degree": degree[..., None],
        "mean": raw,
        "corrected": (corrected := np.full(raw.shape, np.nan)),
        "fitted": (fitted := np.full(raw.shape, np.nan)),
    }

    faults = _faults(first, by_cell(trials, ["components", "spike"]), epsilon, raw[..., -1])
    note = missing_for_extrapolation(first, len(sizes), len(sweeps), values.shape[1])
    fits: dict[range, Extrapolation] = {}
    if not note:
        fits, faults = _fits(first, values, sizes, epsilon, degree, faults, eigenspaces(reference))
        if _can_fit(first, usable := faults == ""):
            table[["estimate", "ci_low", "ci_high"]] = 0.0
        else:
            note = f"Only {usable.sum()} of {usable.size} cells can be fitted: add larger sizes."
        note += "" if usable.all() else f" {_left_out(faults, sizes, sweeps)}"
    table["note"], cells["left_out"] = note.strip(), faults[..., None]
    for space, fit in fits.items():
        corrected[..., space], fitted[..., space] = fit.corrected[..., None], fit.fitted[..., None]
        table.loc[space, ["estimate", "ci_low", "ci_high"]] = fit.estimate, fit.ci_low, fit.ci_high
    columns = {name: np.broadcast_to(column, raw.shape).ravel() for name, column in cells.items()}
    return table, pd.DataFrame(columns).sort_values(["index", "bandwidth", "m"])


def _can_fit(setup: Setup, usable: np.ndarray) -> bool:
    return bool(
        usable.any(axis=1).sum() >= USABLE_SIZES
        and usable.any(axis=0).sum() >= least_bandwidths(setup)
        and usable.sum() >= len(setup.connection.bias(setup).fitted) + SPARE_CELLS
    )


def _fits(
    setup: Setup,
    values: np.ndarray,
    sizes: np.ndarray,
    epsilon: np.ndarray,
    degree: np.ndarray,
    faults: np.ndarray,
    spaces: list[range],
) -> tuple[dict[range, Extrapolation], np.ndarray]:
    """Of each nonzero eigenspace, or of none; and the faults, with any more that the fits show."""
    bias = setup.connection.bias(setup)
    # The sample splits a repeated eigenvalue, the lowest down and the highest up.
    means = {space: values[..., space].mean(axis=-1) for space in spaces}
    while _can_fit(setup, usable := faults == ""):
        fits = {
            space: extrapolate(mean, sizes, epsilon, degree, bias, usable)
            for space, mean in means.items()
            if mean.transpose(0, 2, 1)[usable].all()
        }
        if all(fit.misfit <= MOST_MISFIT for fit in fits.values()):
            return fits, faults
        longest = usable & (epsilon >= np.quantile(epsilon[usable], 0.9, method="higher"))
        faults = np.where(longest, "the fit cannot follow edges this long", faults)
    return {}, faults


def _faults(setup: Setup, flags: np.ndarray, epsilon: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Why each cell is left out of the fit, or nothing."""
    d = setup.shape.dimension
    # The radius of an indicator that blurs as much: most of a Gaussian lies well inside its cut.
    reach = epsilon * (setup.weights.spread(d) * (d + 2) / d) ** 0.5
    causes = {
        "a graph is disconnected": (flags[..., 0] > 1).any(axis=1),
        "edges are too long for the last mode": reach * np.sqrt(last) > LONGEST_EDGE,
        "a graph has a spike": flags[..., 1].any(axis=1),
    }
    return np.select(list(causes.values()), list(causes), "")


def _left_out(faults: np.ndarray, sizes: np.ndarray, sweeps: list[Sweep]) -> str:
    """Each cell with its cause; of many, the largest for each cause."""
    cells: dict[str, list[str]] = {}
    for size, place in np.argwhere(faults != "")[::-1]:
        name = f"m = {sizes[size]}{' with ' * bool(label := sweeps[place].label)}{label}"
        cells.setdefault(faults[size, place], []).append(name)
    parts = []
    for cause, names in cells.items():
        if sum(map(len, cells.values())) > MOST_NAMED and len(names) > 1:
            names = [f"{len(names)} cells, such as {names[0]}"]
        parts += [f"{name} ({cause})" for name in names]
    return f"Left out: {'; '.join(parts)}."
