"""Graphs that join nearby points."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from eigensweep.checks import require_memory
from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.graph import Graph, StoredGraph
from eigensweep.graphs.weights import Kernel
from eigensweep.threads import thread_count

# Distances this little over the radius count as equal to it, so that a lattice whose spacing
# is the radius keeps every edge through rounding.
RADIUS_SLACK = 1e-12
# Up to here, measuring every pair is quicker than a tree.
ALL_PAIRS_SIZE = 600
BYTES_PER_STORED_ENTRY = 40


@dataclass(frozen=True)
class NeighborGraph:
    """A graph on points, renumbered so that neighbours lie close in memory."""

    graph: Graph
    order: np.ndarray
    """Node i is the caller's point `order[i]`."""


def radius_graph(points: np.ndarray, radius: float, kernel: Kernel) -> NeighborGraph:
    """Join points at most `radius` apart, with weight η((distance / radius)²)."""
    size, reach = len(points), radius * (1 + RADIUS_SLACK)
    if size <= ALL_PAIRS_SIZE:
        squares = cdist(points, points, "sqeuclidean")
        joined = squares <= reach * reach
        np.fill_diagonal(joined, False)
        entries = np.flatnonzero(joined)
        pointers = entries.searchsorted(np.arange(size + 1) * size).astype(np.int32)
        values = kernel.weights(squares.ravel()[entries] / radius / radius)
        columns = entries.astype(np.int32) % np.int32(size)
        weights = sparse.csr_array((values, columns, pointers), shape=(size, size))
        return NeighborGraph(StoredGraph(weights, points), np.arange(size))

    tree, order, place = _tree(points)
    if size**2 * BYTES_PER_STORED_ENTRY > 1e9:
        sample = points[order[:: size // 200]]
        degree = tree.query_ball_point(sample, reach, return_length=True).mean()
        require_edges(size * degree)
    points = points[order]
    first, second = place[tree.query_pairs(reach, output_type="ndarray").T]
    values = np.ones(len(first))
    if kernel.profile:
        values = kernel.profile(np.square((points[first] - points[second]) / radius).sum(axis=1))
    half = sparse.coo_array((values, (first, second)), shape=(size, size)).tocsr()
    return NeighborGraph(StoredGraph(narrow_indices(half + half.T), points), order)


def nearest_graph(points: np.ndarray, neighbors: int, kernel: Kernel) -> NeighborGraph:
    """Join two points when either is among the other's nearest `neighbors`.

    The radius in an edge's weight is the longer of its ends' distances to their last neighbour.
    """
    size = len(points)
    require_edges(2 * size * neighbors)
    tree, order, place = _tree(points)
    points = points[order]
    distances, found = tree.query(points, neighbors + 1, workers=thread_count())
    found = place[found]
    is_self = found == np.arange(size)[:, None]
    # Among many copies of one point, the search may not return the point itself.
    is_self[~is_self.any(axis=1), -1] = True
    columns = found[~is_self]
    values = np.ones(len(columns))
    if kernel.profile:
        reach = np.maximum(distances[:, -1], np.finfo(float).tiny)
        radii = np.maximum(reach.repeat(neighbors), reach[columns])
        values = kernel.profile((distances[~is_self] / radii) ** 2)
    pointers = np.arange(size + 1) * neighbors
    directed = narrow_indices(sparse.csr_array((values, columns, pointers), shape=(size, size)))
    return NeighborGraph(StoredGraph(directed.maximum(directed.T), points), order)


def require_edges(entries: float, bytes_each: float = BYTES_PER_STORED_ENTRY) -> None:
    purpose = f"a graph with about {entries / 2:,.0f} edges"
    require_memory(entries * bytes_each, purpose, "Use a smaller radius or fewer neighbours.")


def _tree(points: np.ndarray) -> tuple[KDTree, np.ndarray, np.ndarray]:
    """A search tree, its order of the points, and each point's place in that order."""
    tree = KDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)
    place = np.empty(len(points), dtype=np.int32)
    place[tree.indices] = np.arange(len(points))
    return tree, tree.indices, place
