"""From a study's trials to its tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from eigensweep.continuum.errors import ERRORS
from eigensweep.continuum.setup import Setup
from eigensweep.continuum.statistics import fit_power_law, margin
from eigensweep.geometry.domain import eigenspaces
from eigensweep.io.tables import read_parquets
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS, Convergence
from eigensweep.studies.convergence.eigenvalues import Sweep, eigenvalue_tables
from eigensweep.studies.domain_inputs import read_mesh
from eigensweep.studies.domain_study import defined
from eigensweep.studies.frames import label, stacked


def convergence_tables(
    study: Convergence, cells: Iterable[list[bytes]], meshes: list[Path], known: dict[str, str]
) -> dict[str, pd.DataFrame]:
    """`cells` has the trials of each variant at each size, and `meshes` their references.

    `known` has the definitions of the study's domains and of the user's functions.
    """
    cell, mesh, swept = iter(cells), iter(meshes), study.swept
    by_variant, sweeps, references = defaultdict(list), defaultdict(list), {}
    for variant in study.variants():
        choices = defined(variant, known.__getitem__)
        setups = [Setup.of(choices | {"m": m}) for m in study.sizes]
        rest = tuple(item for item in variant.items() if item[0] not in BANDWIDTH_KEYS)
        reference = None if setups[0].limit.closed_form(1) else next(mesh)
        if rest not in references:
            limit = setups[0].limit.spectrum(variant["eigenvectors"], read_mesh(reference))
            assert limit is not None
            references[rest] = limit.values
        # A block may hold more trials than are asked for now.
        trials = read_parquets(file for _ in study.sizes for file in next(cell)[: study.trials])
        means = summary(trials, study.error_columns)
        for name, table in {
            "trials.parquet": trials,
            "summary.csv": means,
            "rates.csv": rates(means, study.error_columns),
            "eigenspaces.csv": eigenspace_summary(trials, references[rest]),
        }.items():
            by_variant[name].append((variant, table))
        bandwidth = label(variant, [key for key in swept if key in BANDWIDTH_KEYS])
        sweeps[rest].append(Sweep(bandwidth, setups, trials))

    tables = {name: stacked(parts, swept) for name, parts in by_variant.items()}
    pairs = [eigenvalue_tables(sweeps[rest], values) for rest, values in references.items()]
    others = [name for name in swept if name not in BANDWIDTH_KEYS]
    names = ("eigenvalues.csv", "extrapolation.csv")
    for name, parts in zip(names, zip(*pairs, strict=True), strict=True):
        tables[name] = stacked(zip(map(dict, sweeps), parts, strict=True), others)
    return tables


def _by_size(trials: pd.DataFrame, column: str) -> np.ndarray:
    """A row per size: the trials come size by size, equally many of each."""
    sizes = trials["m"].to_numpy()
    return trials[column].to_numpy().reshape(-1, (sizes == sizes[0]).sum())


def _statistics(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    """Of each row. No trial is left out, so one NaN voids a mean."""
    count, mean = values.shape[1], values.mean(axis=1)
    deviation = values.std(axis=1, ddof=1) if count > 1 else mean * np.nan
    half = margin(deviation / count**0.5, count - 1)
    columns = {"mean": mean, "sd": deviation, "ci_low": mean - half, "ci_high": mean + half}
    return {f"{name}_{part}": column for part, column in columns.items()}


def summary(trials: pd.DataFrame, errors: Sequence[str]) -> pd.DataFrame:
    sizes = _by_size(trials, "m")
    table = {"m": sizes[:, 0], "trials": sizes.shape[1]}
    table["epsilon"] = _by_size(trials, "epsilon")[:, 0]
    for error in errors:
        table |= _statistics(error, _by_size(trials, error))
    table["disconnected"] = (_by_size(trials, "components") > 1).sum(axis=1)
    table["spikes"] = _by_size(trials, "spike").sum(axis=1)
    return pd.DataFrame(table)


def rates(summary: pd.DataFrame, errors: Sequence[str]) -> pd.DataFrame:
    rows = []
    for error in errors:
        names = "m", f"{error}_mean", f"{error}_sd", "trials"
        fit = fit_power_law(*(summary[name].to_numpy(float) for name in names))
        rows.append({"error": error, **asdict(fit)})
    return pd.DataFrame(rows)


def eigenspace_summary(trials: pd.DataFrame, reference: np.ndarray) -> pd.DataFrame:
    """A row for each size of each eigenspace with a nonzero eigenvalue."""
    sizes = _by_size(trials, "m")
    spaces = [space for space in eigenspaces(reference) if reference[space.start] > 0]
    firsts = np.array([space.start + 1 for space in spaces], dtype=int)
    table = {
        "index": firsts.repeat(len(sizes)),
        "multiplicity": np.repeat(list(map(len, spaces)), len(sizes)),
        "reference": reference[firsts - 1].repeat(len(sizes)),
        "m": np.tile(sizes[:, 0], len(spaces)),
        "epsilon": np.tile(_by_size(trials, "epsilon")[:, 0], len(spaces)),
    }
    for error in (f"{name}_error" for name, measure in ERRORS.items() if measure.by_eigenpair):
        values = np.array([_by_size(trials, f"{error}_{first}") for first in firsts])
        table |= _statistics(error, values.reshape(-1, sizes.shape[1]))
    return pd.DataFrame(table)
