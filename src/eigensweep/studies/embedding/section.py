"""The write-up of an embedding study."""

from pathlib import Path

import numpy as np

from eigensweep.report.markup import (
    Section,
    figure,
    heading,
    lead,
    listing,
    number,
    paragraphs,
    text,
)
from eigensweep.studies.stored import StoredStudy

BACKGROUND = r"""Data often lie near a curved sheet of few dimensions, and an embedding tries to lay
that sheet flat. Laplacian eigenmaps and diffusion maps use a graph's smoothest eigenvectors. On a
long sheet the first few are all waves along its length, so coordinates that earlier ones predict
must be skipped. Hessian eigenmaps use the functions with least curvature. Unfolding keeps each
small patch rigid."""

ALGORITHM = r"""*Scores.* Trustworthiness falls when the ten nearest points in the embedding were
far apart, and continuity when near ones are torn apart. Where the flat coordinates are known, $R^2$
is the least share of the variance of one of them that an affine map of the embedding explains."""


def embedding_section(study: StoredStudy) -> Section:
    name, points, variants = study.folder.name, study.settings.points, study.variants("scores")
    subject = f"Embeddings of {listing(text(Path(file).name) for file in points)}"
    rows = [variant.tables[0].iloc[0] for variant in variants]
    has_truth = np.isfinite([row["r2"] for row in rows]).all()
    caption = f"The embedded points{', coloured by their true arc length' if has_truth else ''}."
    results = [heading(name, subject), figure(name, "embedding", caption)]
    if len(variants) > 1:
        caption = "Scores against each swept setting: the mean over the others, and the range."
        results.append(figure(name, "scores", caption))
    key, title = ("r2", "$R^2$") if has_truth else ("trustworthiness", "trustworthiness")
    worst, *_, best = np.argsort([row[key] for row in rows] * 2, kind="stable") % len(rows)
    row = rows[best]
    start = f"The highest {title} comes with {text(variants[best].label)}. That"
    findings = (
        f"{start if len(rows) > 1 else 'The'} embedding, from {row['neighbors_used']:.0f} "
        "neighbours, has trustworthiness "
        f"{number(row['trustworthiness'], '.3f')} and continuity {number(row['continuity'], '.3f')}"
    )
    findings += f", and $R^2$ = {number(row['r2'], '.3f')}." if key == "r2" else "."
    if len(rows) > 1:
        least = number(rows[worst][key], ".3f")
        findings += f" The lowest {title}, {least}, comes with {text(variants[worst].label)}."
    if (parts := max(row["components"] for row in rows)) > 1:
        findings += f" The points fall into as many as {parts} components, each embedded alone."
    return Section(BACKGROUND, ALGORITHM, paragraphs(*results), f"{lead(name, subject)} {findings}")
