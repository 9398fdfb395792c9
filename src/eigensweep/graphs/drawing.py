"""Places in the plane for a graph's nodes, at distances like their hop counts."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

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
    places = (left[:, :2] * values[:2] ** 0.5) @ np.array([1, 1j])[:size]
    places *= hops.mean() / (np.abs(places[:, None] - places[pivots]).mean() or 1)
    places += 0.05 * rng.normal(size=(size, 2)) @ [1, 1j]  # parts nodes that have equal hops

    first, second = weights.nonzero()
    pulls = np.divide(min(size / len(pivots), 4), hops**2, out=np.zeros_like(hops), where=hops > 0)
    totals = pulls.sum(axis=1) + np.bincount(first, minlength=size) + 1e-12

    def directions(offsets: np.ndarray) -> np.ndarray:
        return offsets / np.maximum(np.abs(offsets), 1e-9)

    for _ in range(min(STEPS, 10 + 10**6 // size)):
        targets = (
            pulls * (places[pivots] + hops * directions(places[:, None] - places[pivots]))
        ).sum(1)
        np.add.at(targets, first, places[second] + directions(places[first] - places[second]))
        places += 0.9 * (targets / totals - places)
    return np.column_stack([places.real, places.imag])
