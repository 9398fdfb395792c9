"""From a study's trials to its tables."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from eigensweep.continuum.errors import ERRORS
from eigensweep.continuum.setup import Setup
from eigensweep.continuum.statistics import fit_power_law, margin
from eigensweep.io.tables import read_parquets
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS, Convergence
from eigensweep.studies.convergence.eigenvalues import eigenvalue_tables
from eigensweep.studies.domain_inputs import read_mesh
from eigensweep.studies.frames import stacked


def convergence_tables(
    study: Convergence, cells: Iterable[list[bytes]], meshes: list[Path], domains: dict[str, str]
) -> dict[str, pd.DataFrame]:
    """`cells` has the trials of each variant at each size, and `meshes` their references."""
    cell, mesh = iter(cells), iter(meshes)
    by_variant, sweeps, references = defaultdict(list), defaultdict(list), {}
    for variant in study.variants():
        # A block may hold more trials than are asked for now.
        trials = read_parquets(file for _ in study.sizes for file in next(cell)[: study.trials])
        means = summary(trials)
        tables = {"trials.parquet": trials, "summary.csv": means, "rates.csv": rates(means)}
        for name, table in tables.items():
            by_variant[name].append((variant, table))
        choices = variant | {"domain": domains[variant["domain"]]}
        setups = [Setup.of(choices | {"m": m}) for m in study.sizes]
        rest = tuple(item for item in variant.items() if item[0] not in BANDWIDTH_KEYS)
        sweeps[rest].append((setups, trials))
        reference = None if setups[0].closed_form(1) else next(mesh)
        if rest not in references:
            references[rest] = setups[0].limit(variant["eigenvectors"], read_mesh(reference))

    tables = {name: stacked(parts, study.swept) for name, parts in by_variant.items()}
    pairs = [
        eigenvalue_tables(sweeps[rest], limit.values) for rest, limit in references.items() if limit
    ]
    others = [name for name in study.swept if name not in BANDWIDTH_KEYS]
    names = ("eigenvalues.csv", "extrapolation.csv")
    for name, parts in zip(names, zip(*pairs, strict=True), strict=True):
        tables[name] = stacked(zip(map(dict, sweeps), parts, strict=True), others)
    return tables


def summary(trials: pd.DataFrame) -> pd.DataFrame:
    cells = trials.groupby("m")
    table = pd.DataFrame({"trials": cells.size(), "epsilon": cells["epsilon"].first()})
    for error in ERRORS:
        mean, deviation = cells[error].mean(), cells[error].std()
        mean[cells[error].count() < table["trials"]] = np.nan  # no trial is left out of a mean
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
