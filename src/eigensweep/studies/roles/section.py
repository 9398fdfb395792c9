"""The write-up of a roles study."""

from pathlib import Path

import numpy as np

from eigensweep.report.markup import Section, figure, heading, lead, number, paragraphs, table, text
from eigensweep.studies.stored import StoredStudy, StoredVariant

BACKGROUND = r"""Two nodes of a network can play the same role, such as hub, bridge or leaf, however
far apart they are. GraphWave (Donnat, Zitnik, Hallac and Leskovec, 2018) finds roles by letting
heat spread from each node. It keeps the amounts of heat and forgets which nodes receive them, so
nodes that a symmetry of the graph exchanges get the same description."""

ALGORITHM = r"""*Roles.* Column $a$ of $Psi = exp(-s L)$ is the heat from node $a$ at scale $s$. The
node's embedding holds the real and imaginary parts of $phi_a (t) = n^(-1) sum_j exp(i t Psi_(j a))$
for several $s$ and $t$. The exponential is a Chebyshev series, as long as an error of $10^(-8)$ in
$phi$ requires. Roles are $k$-means clusters of the embedding. Accuracy is that of the vote of the
four nearest labelled nodes, over repeated ten-fold splits."""

SCORES = {
    "homogeneity": "homogeneity",
    "completeness": "completeness",
    "accuracy": "accuracy",
    "degree_accuracy": "by degree alone",
}


def roles_section(study: StoredStudy) -> Section:
    name, variants = study.folder.name, study.variants("scores")
    subject = f"Roles in {text(Path(study.settings.graph).name)}"
    results = [
        heading(name, subject),
        figure(name, "roles", "The graph, with a colour and a marker for each role found."),
        figure(
            name, "components", "The nodes placed by role, and by how near they are in the graph."
        ),
        figure(
            name,
            "heat",
            "Heat from the ringed nodes, its histogram and its characteristic function.",
        ),
    ]
    scores = [variant.tables[0].iloc[0] for variant in variants]
    if scores[0]["labelled"]:
        rows = [
            [text(variant.label), *(number(row[key], ".3f") for key in SCORES)]
            for variant, row in zip(variants, scores, strict=True)
        ]
        results.append(table(["", *SCORES.values()], rows, "Agreement with the known roles."))
    findings = " ".join(map(_findings, variants[:3]))
    return Section(BACKGROUND, ALGORITHM, paragraphs(*results), f"{lead(name, subject)} {findings}")


def _findings(variant: StoredVariant) -> str:
    row = variant.tables[0].iloc[0]
    sentence = (
        f"{f'With {text(variant.label)}, the' if variant.label else 'The'} {row['nodes']:,.0f} "
        f"nodes and {row['edges']:,.0f} edges are grouped into {row['clusters']:.0f} roles."
    )
    if not row["labelled"]:
        return f"{sentence} There are no labels to score them against."
    if min(row["homogeneity"], row["completeness"]) > 1 - 1e-9:
        sentence += " These are exactly the known roles."
    if np.isnan(row["accuracy"]):
        return sentence
    gain = row["accuracy"] - row["degree_accuracy"]
    relation = (
        "about as often as"
        if abs(gain) < 0.02
        else "more often than"
        if gain > 0
        else "less often than"
    )
    return (
        f"{sentence} Similar nodes predict a node's label {row['accuracy']:.0%} of the time, "
        f"{relation} nodes of similar degree do ({row['degree_accuracy']:.0%})."
    )
