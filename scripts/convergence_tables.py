"""Gather a study's trials into its tables."""

from itertools import groupby

import pandas as pd

from eigensweep.geometry.domains import DOMAINS
from eigensweep.io.tables import csv, parquet, read_parquets
from eigensweep.studies.convergence import tables
from eigensweep.studies.frames import stacked
from eigensweep.studies.job import running_job

with running_job() as job:
    count, swept = job.spec["config"]["trials"], job.spec["swept"]
    parts: dict[str, list[tuple[dict, pd.DataFrame]]] = {}
    for variant, cells in groupby(job.spec["cells"], lambda cell: cell["variant"]):
        trials = read_parquets(file for cell in cells for file in job.cached(cell["key"])[:count])
        summary = tables.summary(trials)
        spectrum = DOMAINS[variant["domain"]].spectrum(variant["eigenvectors"])
        assert spectrum is not None
        made = {
            "trials": trials,
            "summary": summary,
            "rates": tables.rates(summary),
            "eigenvalues": tables.eigenvalues(trials, spectrum.values),
        }
        for name, table in made.items():
            parts.setdefault(name, []).append((variant, table))
    job.renew_study()
    job.write({"trials.parquet": parquet(stacked(parts.pop("trials"), swept))})
    job.write({f"{name}.csv": csv(stacked(part, swept)) for name, part in parts.items()})
