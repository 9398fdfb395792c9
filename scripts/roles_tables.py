"""Gather a graph's embedding, and find the roles in it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files, read_entries
from eigensweep.io.arrays import read_weights, sparse_arrays
from eigensweep.io.study_folder import study_files
from eigensweep.io.tables import read_parquets
from eigensweep.studies.frames import stacked, variant_mark
from eigensweep.studies.roles.config import MOST_DRAWN, Roles
from eigensweep.studies.roles.tables import role_tables


def main(study: Roles, shares: list[Path], weights: Path, names: Path) -> Files:
    given, named = read_weights(weights), json.loads(names.read_bytes())
    ids, labels = (np.array(named[key], dtype=object) for key in ("ids", "labels"))
    embeddings, roles, profiles, scores, graphs = [], [], [], [], {}
    solved = zip(study.variants(), map(read_parquets, read_entries(shares)), strict=True)
    for number, (variant, rows) in enumerate(solved):
        graph, mark = study.waves(variant).graph(given), variant_mark(study.swept, number)
        nodes, profile, row = role_tables(
            graph, ids, rows.to_numpy(), labels, study.clusters, study.heat_only
        )
        embeddings.append(pd.concat([nodes[["node"]].assign(**mark), rows], axis=1))
        roles.append((variant, nodes))
        profiles.append((variant, profile))
        scores.append((variant, row.assign(**mark)))
        if number < MOST_DRAWN:
            graphs[f"graph {number + 1}"] = sparse_arrays(graph)
    tables = {
        "embedding.csv": pd.concat(embeddings),
        "roles.csv": stacked(roles, study.swept),
        "profiles.csv": stacked(profiles, study.swept),
        "scores.csv": stacked(scores, study.swept),
    }
    return study_files(study.model_dump(), tables, graphs)


if __name__ == "__main__":
    write_output(main, Roles)
