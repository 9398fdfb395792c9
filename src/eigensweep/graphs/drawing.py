"""Places in the plane for a graph's nodes, at distances like their hop counts."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

from eigensweep.projections import landmark_scaling

PIVOTS = 60
STEPS = 150


def node_places(weights: sparse.csr_array) -> np.ndarray:
    """Classical scaling from some pivots, then stress majorisation on edges and pivots."""
    size, rng = weights.shape[0], np.random.default_rng(0)
    # A small graph can afford every node as a pivot.
    pivots = np.arange(size) if size <= 400 else rng.choice(size, PIVOTS, replace=False)
    hops = dijkstra(weights, indices=pivots, unweighted=True).T
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
    places = landmark_scaling(hops.T, pivots, 2)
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
    return _packed(places, connected_components(weights, directed=False)[1])


def _packed(places: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The largest component, and the others in columns beside it."""
    lows, highs = (np.full((labels.max() + 1, 2), sign * np.inf) for sign in (1, -1))
    np.minimum.at(lows, labels, places)
    np.maximum.at(highs, labels, places)
    boxes, (largest, *others) = highs - lows + 0.6, np.argsort(-np.bincount(labels), kind="stable")
    height = max(boxes[:, 1].max(), (boxes.prod(axis=1).sum() / 1.4) ** 0.5)
    shifts, (x, y), width = np.zeros_like(lows), (0.0, 0.0), 0.0
    for label in others:
        if y + boxes[label, 1] > height:
            x, y, width = x + width, 0.0, 0.0
        corner = highs[largest] + (0.6 + x, -y)
        shifts[label] = corner - (lows[label, 0], highs[label, 1])
        y, width = y + boxes[label, 1], max(width, boxes[label, 0])
    return places + shifts[labels]
