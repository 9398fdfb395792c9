"""The write-up of an embedding study."""

from pathlib import Path
from typing import Any

import numpy as np

from eigensweep.manifold.verdicts import distrusted
from eigensweep.report.markup import (
    Section,
    figure,
    heading,
    lead,
    listing,
    number,
    paragraphs,
    table,
    text,
)
from eigensweep.studies.stored import StoredStudy, StoredVariant

BACKGROUND = r"""An embedding gives each point a few coordinates, so that near points stay near.
Unfolding keeps each small patch rigid, and Hessian eigenmaps use the functions with least
curvature; both suit data near a curved sheet. Laplacian eigenmaps and diffusion maps use a graph's
smoothest eigenvectors. On a long sheet the first few are all waves along its length, so there,
and only there, coordinates that earlier ones predict are skipped. t-SNE keeps neighbours at the
cost of long distances. PCA, a plain projection, is what any of them has to beat."""

ALGORITHM = r"""*Scores.* Trustworthiness falls when the ten nearest points in the embedding were
far apart, and continuity when near ones are torn apart. Order is the rank correlation of distances
in the embedding with paths in the 15-neighbour graph; tears and invented shapes lower it. Spread
is the least share of an axis that the middle 96% of the points span; outliers lower it. Accuracy
is that of the vote of a point's five nearest on its label. Where the flat coordinates are known,
$R^2$ is the least share of the variance of one of them that an affine map of the embedding
explains."""

TITLES = {key: key for key in ("trustworthiness", "continuity", "order", "spread", "accuracy")}
TITLES["r2"] = "$R^2$"
MOST_ROWS, MOST_DOUBTS = 60, 4


def embedding_section(study: StoredStudy) -> Section:
    name, variants = study.folder.name, study.variants("scores", "comparison")
    subject = f"Embeddings of {listing(text(Path(file).name) for file in study.settings.points)}"
    rows = [variant.tables[0].iloc[0] for variant in variants]
    has_truth = np.isfinite([row["r2"] for row in rows]).all()
    caption = f"The embedded points{', coloured by their true arc length' if has_truth else ''}."
    if (count := study.settings.dimensions) > 2:
        caption += f" The first two coordinates are drawn, and the scores are of all {count}."
    results = [heading(name, subject), figure(name, "embedding", caption), _table(study, variants)]
    if len(variants) > 1:
        caption = "Scores against each swept setting: the mean over the others, and the range."
        if set(study.settings.swept) <= {"method", "seed"}:
            caption = "Each method's scores, as means over any seeds. Grey ones were only compared."
        results.append(figure(name, "scores", caption))
    key = "r2" if has_truth else "trustworthiness"
    worst, *_, best = np.argsort([row[key] for row in rows] * 2, kind="stable") % len(rows)
    findings, row = [lead(name, subject)], rows[best]
    if len(rows) > 1:
        findings.append(
            f"The highest {TITLES[key]} comes with {text(variants[best].label)}, and the lowest, "
            f"{number(rows[worst][key], '.3f')}, with {text(variants[worst].label)}."
        )
    pca = variants[best].tables[1].iloc[0]
    beside = (
        f"{TITLES[key]} {number(row[key], '.3f')} (PCA: {number(pca[key], '.3f')})"
        for key in ("trustworthiness", "order", "accuracy", "r2")
        if np.isfinite(row[key])
    )
    findings.append(f"The {'best ' * (len(rows) > 1)}embedding has {listing(beside)}.")
    if row["reason"]:
        findings.append(f"`auto` chose {row['method_used']}: {text(row['reason'])}.")
    if row["method_used"] == "tsne":
        findings.append("In t-SNE, the sizes of groups and the gaps between them mean little.")
    if (parts := max(row["components"] for row in rows)) > 1:
        findings.append(
            f"The points fall into as many as {parts} components. Each is embedded alone, and "
            "the gaps between them mean nothing."
        )
    findings += _doubts(variants, rows)
    return Section(BACKGROUND, ALGORITHM, paragraphs(*results), " ".join(findings))


def _doubts(variants: list[StoredVariant], rows: list[Any]) -> list[str]:
    pairs = zip(variants, rows, strict=True)
    doubted = [(variant.label, text(row["doubts"])) for variant, row in pairs if row["doubts"]]
    if not doubted:
        return [f"{'The' if len(rows) == 1 else 'Each'} embedding shown passes every check."]
    if len(rows) == 1:
        advice = " Try `method: auto`." * (variants[0].choices["method"] != "auto")
        return [f"*Do not trust {distrusted(rows[0]['doubts'])}:* {doubted[0][1]}.{advice}"]
    return [
        f"*Do not trust {len(doubted)} of the {len(rows)} embeddings.*",
        *(f"With {text(label)}, {why}." for label, why in doubted[:MOST_DOUBTS]),
        *["`scores.csv` has the reasons for the others."] * (len(doubted) > MOST_DOUBTS),
    ]


def _table(study: StoredStudy, variants: list[StoredVariant]) -> str:
    """Variants that differ only in their method share one row for PCA."""
    keys = [key for key in TITLES if study["comparison"][key].notna().any()]
    groups = study.variants("comparison", merging=["method"])
    rows = [
        [
            *[text(group.label) * (place == 0)] * (len(groups) > 1),
            f"*{row['tried']}*" if row["chosen"] and len(variants) == 1 else row["tried"],
            *(number(row[key], ".3f") for key in keys),
        ]
        for group in groups
        for place, row in enumerate(group.tables[0].drop_duplicates("tried").to_dict("records"))
    ]
    caption = "Each method tried, beside PCA. Every score is best at 1."
    caption += " `comparison.csv` has the remaining rows." * (len(rows) > MOST_ROWS)
    header = [*[""] * (len(groups) > 1), "method", *(TITLES[key] for key in keys)]
    return table(header, rows[:MOST_ROWS], caption)
