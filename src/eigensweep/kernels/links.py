"""What a kernel says of single nodes and edges, for graphs too large for its matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eigensweep.kernels.elimination import Inverse


def edge_resistances(weights: sparse.csr_array) -> dict[str, np.ndarray]:
    """The `source`, `target`, `weight` and `resistance` of each edge."""
    # A leak at one node of each component changes no resistance within it.
    degrees, labels = weights.sum(axis=1), connected_components(weights, directed=False)[1]
    order = np.argsort(-degrees, kind="stable")
    hubs, leaks = order[np.unique(labels[order], return_index=True)[1]], np.zeros(len(degrees))
    leaks[hubs] = np.where(degrees[hubs] > 0, degrees[hubs], 1)
    edges = sparse.triu(weights, format="csr").sorted_indices()
    (first, second), own, across = edges.nonzero(), np.empty(len(degrees)), np.empty(edges.nnz)
    for span, rows in Inverse(weights, leaks).blocks():
        here = slice(edges.indptr[span.start], edges.indptr[span.stop])
        own[span], across[here] = (
            rows[:, span].diagonal(),
            rows[first[here] - span.start, second[here]],
        )
    resistance = own[first] + own[second] - 2 * across
    return {"source": first, "target": second, "weight": edges.data, "resistance": resistance}


def nearest_and_missing(
    weights: sparse.csr_array, beta: float, nearest: int, missing: int
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Each node's nearest by forest correlation, and the likeliest pairs with no edge.

    A pair's score is β (WQW)_ij: the kernel summed between the neighbours of one and those of the
    other. Its leading terms are the resource allocation index, in which a common neighbour counts
    by its inverse degree. Pairs in different components are in neither list.
    """
    size, count = weights.shape[0], min(nearest, weights.shape[0] - 1)
    diagonal = 1 / beta + weights.sum(axis=1)
    inverse = Inverse(weights, np.full(size, 1 / beta))
    roots = np.sqrt(
        np.concatenate([rows[:, span].diagonal().copy() for span, rows in inverse.blocks()])
    )
    found, correlations = np.empty((size, count), int), np.empty((size, count))
    pairs, scores = np.empty((2, 0), int), np.empty(0)
    for span, rows in inverse.blocks():
        # Off the edges, W (I/β + L)⁻¹ W is the inverse times the matrix's diagonal on both sides.
        likelihood = np.triu(rows * diagonal * diagonal[span, None], span.start + 1)
        likelihood[weights[span].nonzero()] = 0
        i, j = np.nonzero(likelihood > (scores[-1] if len(scores) == missing else 0))
        pairs, scores = np.c_[pairs, [i + span.start, j]], np.r_[scores, likelihood[i, j]]
        best = np.argsort(-scores, kind="stable")[:missing]
        pairs, scores = pairs[:, best], scores[best]

        rows /= roots * roots[span, None]
        np.fill_diagonal(rows[:, span], 0)
        found[span] = rows.argpartition(-count, axis=1)[:, -count:]
        correlations[span] = np.take_along_axis(rows, found[span], 1)
    order = np.lexsort((found, -correlations.round(12)))
    found, correlations = (np.take_along_axis(each, order, 1) for each in (found, correlations))
    node, rank = np.nonzero(correlations)
    near = {"source": node, "rank": rank + 1, "target": found[node, rank]}
    links = {"source": pairs[0], "target": pairs[1], "score": scores}
    return near | {"correlation": correlations[node, rank]}, links
