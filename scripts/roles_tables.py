"""Gather a graph's embedding, and find the roles in it."""

import numpy as np
import pandas as pd

from eigensweep.io.tables import csv, read_parquets
from eigensweep.studies.frames import stacked, variant_mark
from eigensweep.studies.graph_source import load_labels, planned_graph
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.roles.tables import role_tables


@job_script
def main(job: Job) -> None:
    config, variants, swept = (job.spec[key] for key in ("config", "variants", "swept"))
    labels = np.array(load_labels(config["graph"], config["labels"]))
    embeddings, tables = [], []
    for number, cell in enumerate(job.spec["cells"]):
        graph, rows = planned_graph(*cell["graph"]), read_parquets(job.cached(cell["key"]))
        roles, scores = role_tables(graph, rows.to_numpy(), labels, config["clusters"])
        marks = variant_mark(job.spec, number)
        embeddings.append(pd.concat([roles[["node"]].assign(**marks), rows], axis=1))
        tables.append((roles, scores.assign(**marks)))
    job.renew_study()
    job.write({"embedding.csv": csv(pd.concat(embeddings))})
    for name, parts in zip(("roles", "scores"), zip(*tables, strict=True), strict=True):
        job.write({f"{name}.csv": csv(stacked(zip(variants, parts, strict=True), swept))})
