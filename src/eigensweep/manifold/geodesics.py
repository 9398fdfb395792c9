"""Rough flat coordinates, from the lengths of paths along the manifold."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

LANDMARKS = 40


def landmark_isomap(lengths: sparse.csr_array, dimension: int) -> np.ndarray:
    """De Silva and Tenenbaum's scaling of the path lengths to a few landmarks."""
    size = lengths.shape[0]
    count = min(size, max(LANDMARKS, 4 * dimension))
    landmarks = np.linspace(0, size - 1, count).astype(int)  # the points are in spatial order
    squares = dijkstra(lengths, indices=landmarks) ** 2
    squares -= squares[:, landmarks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-squares[:, landmarks] / 2)
    roots = np.sqrt(values.clip(1e-12 * values[-1]))
    return -squares.T @ (vectors / roots)[:, : -dimension - 1 : -1] / 2
