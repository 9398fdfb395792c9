"""Zelnik-Manor and Perona's graph, in which each point sets its own scale."""

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.graph import Layout, StoredGraph
from eigensweep.graphs.neighbors import RADIUS_SLACK, NeighborGraph
from eigensweep.graphs.search import nearest_neighbors, spatial_order
from eigensweep.graphs.weights import Kernel


def self_tuning_graph(
    points: np.ndarray, neighbors: int, kernel: Kernel, intrinsic: int
) -> NeighborGraph:
    """Weights η(‖x_i − x_j‖² / σ_i σ_j), where σ_i is the distance to the last of `neighbors`.

    √(σ_i σ_j) is at most the larger of the two, so one end of each edge finds the other.
    """
    order = spatial_order(points)
    points = points[order]
    distances, columns = nearest_neighbors(points, neighbors)
    scales = distances[:, -1].clip(np.finfo(float).tiny)
    squares = (distances / scales[:, None]) * (distances / scales[columns])
    joined = squares <= 1 + RADIUS_SLACK
    pointers = np.append(0, joined.sum(axis=1).cumsum())
    entries = kernel.weights(squares[joined]), columns[joined], pointers
    directed = narrow_indices(sparse.csr_array(entries, shape=(len(points),) * 2))
    layout = Layout(points, scales * kernel.spread(intrinsic) ** 0.5, intrinsic)
    return NeighborGraph(StoredGraph(directed.maximum(directed.T), layout), order, scales.max())
