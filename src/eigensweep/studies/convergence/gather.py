"""All the tables of a convergence study, from its cache entries."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import pandas as pd

from eigensweep.io.tables import read_parquets
from eigensweep.studies.convergence.eigenvalues import eigenvalue_tables
from eigensweep.studies.convergence.enough import BANDWIDTH_KEYS
from eigensweep.studies.convergence.tables import rates, summary
from eigensweep.studies.frames import stacked
from eigensweep.studies.known_limit import limit_of
from eigensweep.studies.setup import Setup


def gather(spec: dict[str, Any], cached: Callable[[str], list[bytes]]) -> dict[str, pd.DataFrame]:
    config, swept = spec["config"], spec["swept"]
    by_variant, sweeps, references = defaultdict(list), defaultdict(list), {}
    for variant, cell in zip(spec["variants"], spec["cells"], strict=True):
        # A block may hold more trials than are asked for now.
        trials = read_parquets(
            file for key in cell["trials"] for file in cached(key)[: config["trials"]]
        )
        means = summary(trials)
        for name, table in {"trials": trials, "summary": means, "rates": rates(means)}.items():
            by_variant[name].append((variant, table))
        choices = variant | {"domain": spec["domains"][variant["domain"]]}
        setups = [Setup.of(choices | {"m": m}) for m in config["sizes"]]
        rest = tuple(item for item in variant.items() if item[0] not in BANDWIDTH_KEYS)
        sweeps[rest].append((setups, trials))
        if rest not in references:
            stored = [file for key in cell["reference"] for file in cached(key)]
            references[rest] = limit_of(setups[0], variant["eigenvectors"], stored)

    tables = {name: stacked(parts, swept) for name, parts in by_variant.items()}
    pairs = [
        eigenvalue_tables(sweeps[rest], limit.values) for rest, limit in references.items() if limit
    ]
    others = [name for name in swept if name not in BANDWIDTH_KEYS]
    for name, parts in zip(("eigenvalues", "extrapolation"), zip(*pairs, strict=True), strict=True):
        tables[name] = stacked(zip(map(dict, sweeps), parts, strict=True), others)
    return tables
