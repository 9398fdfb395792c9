"""The write-up of a roles study."""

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
    table,
    text,
)
from eigensweep.studies.stored import StoredStudy, StoredVariant

BACKGROUND = r"""Two nodes of a network can play the same role, such as hub, bridge or leaf, however
far apart they are. GraphWave (Donnat, Zitnik, Hallac and Leskovec, 2018) finds roles by letting
heat spread from each node. It keeps the amounts of heat and forgets which nodes receive them, so
nodes that a symmetry of the graph exchanges get the same description."""

ALGORITHM = r"""*Roles.* Column $a$ of $Psi = exp(-s L)$ is the heat from node $a$ at scale $s$. The
node's embedding holds the real and imaginary parts of $phi_a (t) = n^(-1) sum_j exp(i t Psi_(j a))$
for several $s$ and $t$. The exponential is a Chebyshev series, as long as an error of $10^(-8)$ in
$phi$ requires. On real networks it mostly follows the degree. So unless `heat_only` is set,
roles are $k$-means clusters of four parts of equal variance: the embedding, the logarithms of
the degree and of the neighbours' mean degree, and the clustering coefficient. Accuracy is that
of the vote of the four nearest labelled nodes, over repeated ten-fold splits. A degree profile
is a node's degree with the least, greatest, mean and deviation of its neighbours'."""

SCORES = {
    "homogeneity": "homogeneity",
    "completeness": "completeness",
    "accuracy": "GraphWave",
    "profile_accuracy": "degree profile",
    "degree_accuracy": "degree",
    "majority_accuracy": "majority",
}
MEASURES = {"degree": "degree", "neighbor_degree": "neighbours' degree", "clustering": "clustering"}
MOST_ROLES = 40


def roles_section(study: StoredStudy) -> Section:
    name, variants = study.folder.name, study.variants("scores", "profiles")
    subject = f"Roles in {text(Path(study.settings.graph).name)}"
    results = [
        heading(name, subject),
        figure(name, "roles", "The graph, with a colour and a marker for each role found."),
        _profiles(variants[0]),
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
        caption = "How the roles agree with the labels, and the accuracy of four predictions."
        results.append(table(["", *SCORES.values()], rows, caption))
    findings = " ".join(map(_findings, variants[:3]))
    return Section(BACKGROUND, ALGORITHM, paragraphs(*results), f"{lead(name, subject)} {findings}")


def _profiles(variant: StoredVariant) -> str:
    profiles = variant.tables[1]
    texts = {"example_1": "example"} | ({"labels": "labels"} if any(profiles["labels"]) else {})
    rows = [
        [
            str(row["cluster"]),
            row["description"],
            f"{row['size']:,}",
            *(number(row[key], ".2f" if key == "clustering" else ".4g") for key in MEASURES),
            *(text(row[key]) for key in texts),
        ]
        for row in profiles[:MOST_ROLES].to_dict("records")
    ]
    caption = f"The roles{f' with {text(variant.label)}' * bool(variant.label)}. "
    caption += "Numbers are medians, and the words compare a role with all nodes."
    caption += " `profiles.csv` has the rest." * (len(profiles) > MOST_ROLES)
    header = ["role", "has", "nodes", "degree", "neighbours' \\ degree", "clustering"]
    # Justified, the words in a narrow column would gape.
    return f"#[#set par(justify: false)\n{table([*header, *texts.values()], rows, caption)}]"


def _findings(variant: StoredVariant) -> str:
    row = variant.tables[0].iloc[0]
    shares = {title: row[f"{key}_explained"] for key, title in MEASURES.items()}
    explained = [f"{share:.0%} in {title}" for title, share in shares.items() if share >= 0]
    sentence = (
        f"{f'With {text(variant.label)}, the' if variant.label else 'The'} {row['nodes']:,.0f} "
        f"nodes and {row['edges']:,.0f} edges are grouped into {row['clusters']:.0f} roles."
    )
    if explained:
        sentence += f" Of the variance, they explain {listing(explained)}."
    if not row["labelled"]:
        return f"{sentence} There are no labels to score them against."
    if min(row["homogeneity"], row["completeness"]) > 1 - 1e-9:
        sentence += " They are exactly the known roles."
    if np.isnan(row["accuracy"]):
        return sentence
    gain = row["accuracy"] - max(
        row[f"{key}_accuracy"] for key in ("profile", "degree", "majority")
    )
    verdict = (
        "about as good as" if abs(gain) < 0.02 else "better than" if gain > 0 else "worse than"
    )
    return (
        f"{sentence} GraphWave predicts a node's label {row['accuracy']:.0%} of the time. That is "
        f"{verdict} the best of the degree profile ({row['profile_accuracy']:.0%}), the degree "
        f"alone ({row['degree_accuracy']:.0%}) and the commonest label "
        f"({row['majority_accuracy']:.0%})."
    )
