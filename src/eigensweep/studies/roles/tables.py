"""From one variant's embedding to its roles, what they are, and their scores."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from eigensweep.roles import statistics
from eigensweep.roles.scores import most_similar, role_clusters, role_scores

SIMILAR, EXAMPLES, LABELS = 5, 3, 3
# A role whose mean is this many deviations from that of all nodes gets the word for low or high,
# and then a "very".
MARKED, EXTREME = 0.5, 1.25
WORDS = [("low degree", "high degree"), ("small neighbours", "large neighbours")]
WORDS += [("few triangles", "many triangles")]


def role_tables(
    weights: sparse.csr_array,
    ids: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    count: int | None,
    heat_only: bool,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """A row per node, a row per role, and one row of scores. Only nodes with a label are scored."""
    known, space = labels != "", rows if heat_only else statistics.with_statistics(rows, weights)
    clusters = role_clusters(space, count or len(set(labels[known])) or None)
    measures = dict(zip(statistics.NAMES, statistics.node_statistics(weights).T, strict=True))
    roles = pd.DataFrame({"node": ids, "cluster": clusters, "label": labels, **measures})
    for rank, similar in enumerate(most_similar(rows, SIMILAR).T, start=1):
        roles[f"similar_{rank}"] = ids[similar]
    standard = pd.DataFrame(statistics.standard_statistics(weights), columns=list(measures))
    profiles = [
        _profile(members, space[members.index], standard.loc[members.index].mean())
        for _, members in roles.groupby("cluster")
    ]
    scores = {"nodes": len(ids), "edges": weights.nnz // 2, "clusters": clusters.max()}
    scores["labelled"] = known.sum()
    if known.any():
        rivals = {
            "degree": measures["degree"][:, None],
            "profile": statistics.degree_profile(weights),
        }
        rivals = {name: columns[known] for name, columns in rivals.items()}
        scores |= role_scores(rows[known], clusters[known], labels[known], rivals)
    explained = standard.groupby(clusters).transform("mean").var() / standard.var()
    scores |= explained.add_suffix("_explained").to_dict()
    return roles, pd.DataFrame(profiles), pd.DataFrame([scores])


def _profile(members: pd.DataFrame, places: np.ndarray, means: pd.Series) -> dict[str, Any]:
    """The examples are the nodes nearest the role's centre."""
    words = [
        "very " * (abs(mean) > EXTREME) + pair[mean > 0]
        for pair, mean in zip(WORDS, means, strict=True)
        if abs(mean) > MARKED
    ]
    if (isolated := (members["degree"] == 0).mean()) > 0.5:
        words = ["isolated" if isolated == 1 else "mostly isolated"]
    offsets = np.linalg.norm(places - places.mean(axis=0), axis=1).round(8)
    examples = [*members["node"].iloc[offsets.argsort(kind="stable")[:EXAMPLES]], *[""] * EXAMPLES]
    mix = members["label"][members["label"] != ""].value_counts(normalize=True).head(LABELS)
    return {
        "cluster": members["cluster"].iloc[0],
        "size": len(members),
        "description": ", ".join(words) or "average",
        **members[list(statistics.NAMES)].median(),
        **{f"example_{rank + 1}": examples[rank] for rank in range(EXAMPLES)},
        "labels": "; ".join(f"{label} ({share:.0%})" for label, share in mix.items()),
    }
