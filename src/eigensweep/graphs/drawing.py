"""Places in the plane for a graph's nodes, at distances like their hop counts."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

PIVOTS = 60
STEPS = 150


def node_places(weights: sparse.csr_array) -> np.ndarray:
    """Classical scaling from some pivots, then stress majorisation on edges and pivots."""
    size, rng = weights.shape[0], np.random.default_rng(0)
    # A small graph can afford every node as a pivot.
    pivots = np.arange(size) if size <= 400 else rng.choice(size, PIVOTS, replace=False)
    hops = dijkstra(weights, indices=pivots, unweighted=True).T
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    squares = hops**2 - (hops**2).mean(axis=0)
    left, values, _ = np.linalg.svd(
        squares - squares.mean(axis=1, keepdims=True), full_matrices=False
    )
    places = left[:, :2] * values[:2] ** 0.5
    places *= hops.mean() / (cdist(places, places[pivots]).mean() or 1)
    places += 0.05 * rng.normal(size=(size, 2))  # parts nodes that have equal hops

    pulls = np.divide(min(size / len(pivots), 4), hops**2, out=np.zeros_like(hops), where=hops > 0)
    edges = sparse.csr_array(weights > 0, dtype=float)
    (first, second), edge_pushes = edges.nonzero(), edges.copy()
    totals = (pulls.sum(axis=1) + edges.sum(axis=1) + 1e-12)[:, None]
    for _ in range(min(STEPS, 10 + 10**6 // size)):
        # Each pair pulls a node to its partner, and pushes it back out to their hop count.
        pushes = pulls * hops / cdist(places, places[pivots]).clip(1e-9)
        offsets = places.take(first, axis=0) - places.take(second, axis=0)
        edge_pushes.data = 1 / np.sqrt(np.square(offsets) @ np.ones(2)).clip(1e-9)
        targets = (pulls - pushes) @ places[pivots] + edges @ places - edge_pushes @ places
        targets += (pushes.sum(axis=1) + edge_pushes.sum(axis=1))[:, None] * places
        places += 0.9 * (targets / totals - places)
    return places
