"""From one variant's embedding to its roles and scores."""

import numpy as np
import pandas as pd
from scipy import sparse

from eigensweep.roles.scores import most_similar, role_clusters, role_scores

SIMILAR = 5


def role_tables(
    weights: sparse.csr_array,
    ids: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    count: int | None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per node, and one row of scores. Only nodes with a label are scored."""
    known, degrees = labels != "", weights.sum(axis=1)
    clusters = role_clusters(rows, count or len(set(labels[known])) or None)
    roles = pd.DataFrame({"node": ids, "cluster": clusters, "label": labels, "degree": degrees})
    for rank, similar in enumerate(most_similar(rows, SIMILAR).T, start=1):
        roles[f"similar_{rank}"] = ids[similar]
    scores = {"nodes": len(ids), "edges": weights.nnz // 2, "clusters": clusters.max()}
    scores["labelled"] = known.sum()
    if known.any():
        scores |= role_scores(rows[known], clusters[known], labels[known], degrees[known])
    return roles, pd.DataFrame([scores])
