"""Gather a study's embeddings and their scores."""

import pandas as pd

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import csv
from eigensweep.studies.embedding.source import planned_cloud
from eigensweep.studies.frames import stacked, variant_mark
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    embeddings, scores = [], []
    for number, (variant, cell) in enumerate(
        zip(job.spec["variants"], job.spec["cells"], strict=True)
    ):
        table = planned_cloud(job.spec["config"], variant, cell["points"]).table
        solved, mark = read_arrays(*job.cached(cell["key"])), variant_mark(job.spec, number)
        columns = {f"x{i}": x for i, x in enumerate(solved.pop("embedding").T, start=1)}
        component = solved.pop("component")
        # Only a file of several components needs to say which is which.
        extra = {"component": component} if component.max() > 1 else {}
        embeddings.append(pd.DataFrame({"id": table.ids, **mark, **columns, **extra}))
        row = {name: value.item() for name, value in solved.items()}
        row |= {"components": component.max(), "coordinates": " ".join(table.columns[:50])}
        scores.append((variant, pd.DataFrame([row | mark])))
    embedding = pd.concat(embeddings).fillna({"component": 1}).convert_dtypes()
    job.renew_study()
    job.write(
        {"embedding.csv": csv(embedding), "scores.csv": csv(stacked(scores, job.spec["swept"]))}
    )
