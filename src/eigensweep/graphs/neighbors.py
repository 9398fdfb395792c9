"""Graphs that join nearby points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import from_edges, narrow_indices
from eigensweep.graphs.graph import DenseGraph, Graph, Layout, StoredGraph, require_edges
from eigensweep.graphs.search import nearest_neighbors, search_tree, spatial_order
from eigensweep.graphs.weights import DENSE_FILL, DENSE_SIZE, Kernel
from eigensweep.threads import spans

# Distances this little over the radius count as equal to it, so that a lattice whose spacing
# is the radius keeps every edge through rounding.
RADIUS_SLACK = 1e-12
# Up to this many points, a sweep along one axis is quicker than a tree.
SWEEP_SIZE = 3000
# From this many entries of W, a graph of runs repays the import of Numba within a few dozen solves.
RUN_ENTRIES = 260_000
# From this many points, the solver imports it anyway.
BALLS_SIZE = 50_000


@dataclass(frozen=True)
class NeighborGraph:
    """A graph on points, renumbered so that neighbours lie close in memory."""

    graph: Graph
    order: np.ndarray
    """Node i is the caller's point `order[i]`."""
    longest: float
    """No edge is longer."""


def radius_graph(
    points: np.ndarray, radius: float, kernel: Kernel, intrinsic: int | None = None
) -> NeighborGraph:
    """Join points at most `radius` apart, with weight η((distance / radius)²).

    Knowing the `intrinsic` dimension of points on a surface only saves the solver a few steps.
    """
    size, dimension = points.shape
    reach = radius * (1 + RADIUS_SLACK)
    intrinsic = intrinsic or dimension
    edges = np.array(radius * kernel.spread(intrinsic) ** 0.5), intrinsic

    def weigh(squares: np.ndarray) -> np.ndarray:
        return kernel.weights(squares * (1 / radius / radius))

    if size <= DENSE_SIZE and _fill(points, reach) > DENSE_FILL:
        squares = _squared_distances(points, points)
        is_near = squares <= reach * reach
        np.fill_diagonal(is_near, False)
        # A kernel is defined only up to the radius.
        full = weigh(squares.clip(max=reach * reach, out=squares).ravel()).reshape(squares.shape)
        full *= is_near
        return NeighborGraph(DenseGraph(full, Layout(points, *edges)), np.arange(size), reach)

    if size <= SWEEP_SIZE and dimension <= 3:
        order = points[:, 0].argsort()
        points = points[order]
        weights = _sweep(points, reach, weigh if kernel.profile else None)
        return NeighborGraph(StoredGraph(weights, Layout(points, *edges)), order, reach)

    degree = _estimated_degree(points, reach)
    # Strips are numbered by 64-bit integers.
    if dimension <= 3 and size * degree > RUN_ENTRIES and _extent(points) < 1e7 * reach:
        from eigensweep.graphs.runs import RunGraph, sort_into_strips

        require_edges(size * degree, bytes_each=12 if kernel.profile else 0.5)
        strips, order = sort_into_strips(points, reach, degree)
        runs = RunGraph(strips, reach, Layout(strips.axes[:dimension].T, *edges))
        graph = StoredGraph(runs.weighted(weigh), runs.layout) if kernel.profile else runs
        return NeighborGraph(graph, order, reach)

    require_edges(size * degree)
    order = (tree := search_tree(points)).indices
    points, place = points[order], np.argsort(order).astype(np.int32)
    first, second = place[tree.query_pairs(reach, output_type="ndarray").T]
    values = np.ones(len(first))
    if kernel.profile:
        values = weigh(np.square(points[first] - points[second]).sum(axis=1))
    weights = from_edges(first, second, values, size)
    return NeighborGraph(StoredGraph(weights, Layout(points, *edges)), order, reach)


def _squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    if len(first) * second.size > 10**6:  # which repays the import
        from scipy.spatial.distance import cdist

        return cdist(first, second, "sqeuclidean")
    squares = np.zeros((len(first), len(second)))
    for one, other in zip(first.T, second.T, strict=True):
        squares += np.square(one[:, None] - other)
    return squares


def _fill(points: np.ndarray, reach: float) -> float:
    """About the share of all pairs that are joined."""
    sample = points[:: len(points) // 8 + 1]
    return np.count_nonzero(_squared_distances(sample, points) <= reach * reach) / (
        len(sample) * len(points)
    )


def _sweep(
    points: np.ndarray, reach: float, weigh: Callable[[np.ndarray], np.ndarray] | None
) -> sparse.csr_array:
    """For points sorted by x: measure all pairs that are near enough in x. The result is a band."""
    size, x = len(points), points[:, 0].copy()
    # |p − q|² as a matrix product, which is within `doubt` of the truth. Closer calls, and
    # weights, need the differences themselves.
    centred = points - points[size // 2]
    norms, ones = np.vecdot(centred, centred), np.ones(size)
    left, right = np.c_[-2 * centred, norms, ones], np.vstack([centred.T, ones, norms])
    limit, doubt, margin = reach * reach, 1e-14 * norms.max(), reach * (1 + 1e-9)
    counts, columns, values = [], [], []

    def within(squares: np.ndarray, own: int, bound: float) -> np.ndarray:
        np.fill_diagonal(squares[:, own:], np.nan)
        return np.flatnonzero(squares <= bound)

    for rows in spans(size, 64):
        low = x.searchsorted(x[rows.start] - margin)
        high = x.searchsorted(x[rows.stop - 1] + margin, "right")
        if not weigh:
            squares = left[rows] @ right[:, low:high]
            entries = within(squares, rows.start - low, limit + doubt)
        if weigh or len(entries) > np.count_nonzero(squares <= limit - doubt):
            squares = _squared_distances(points[rows], points[low:high])
            entries = within(squares, rows.start - low, limit)
        starts = np.arange(len(squares) + 1) * (high - low)
        ends = entries.searchsorted(starts)
        counts.append(ends[1:] - ends[:-1])
        columns.append(entries - (starts[:-1] - low).repeat(counts[-1]))
        values.append(weigh(squares.take(entries)) if weigh else np.ones(len(entries)))
    pointers = np.concatenate([[0], *counts]).cumsum(dtype=np.int32)
    arrays = np.concatenate(values), np.concatenate(columns, dtype=np.int32), pointers
    return sparse.csr_array(arrays, shape=(size, size))


def _estimated_degree(points: np.ndarray, reach: float) -> float:
    """The mean degree, from the pairs within a sample just large enough to matter."""
    size = len(points)
    count = min(size, max(600, size // 50))
    sample = points[np.random.default_rng(0).choice(size, count, replace=False)]
    tree = search_tree(sample)
    return (tree.count_neighbors(tree, reach) - count) * size / count**2


def _extent(points: np.ndarray) -> float:
    return max(np.ptp(axis) for axis in points.T)


def _ordered_neighbors(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if len(points) >= BALLS_SIZE and points.shape[1] <= 3:
        from eigensweep.graphs.even_search import nearest_in_balls

        if found := nearest_in_balls(points, count):
            return found
    order = spatial_order(points)
    return order, *nearest_neighbors(points[order], count)


def nearest_graph(
    points: np.ndarray, neighbors: int, kernel: Kernel, intrinsic: int | None = None
) -> NeighborGraph:
    """Join two points when either is among the other's nearest `neighbors`.

    The radius in an edge's weight is the longer of its ends' distances to their last neighbour.
    """
    order, distances, columns = _ordered_neighbors(points, neighbors)
    size, points, columns = len(points), points[order], columns.ravel()
    values = np.ones(len(columns))
    if kernel.profile:
        reach = np.maximum(distances[:, -1], np.finfo(float).tiny)
        radii = np.maximum(reach.repeat(neighbors), reach[columns])
        values = kernel.profile((distances.ravel() / radii) ** 2)
    pointers = np.arange(size + 1) * neighbors
    directed = narrow_indices(sparse.csr_array((values, columns, pointers), shape=(size, size)))
    intrinsic = intrinsic or points.shape[1]
    layout = Layout(points, distances[:, -1] * kernel.spread(intrinsic) ** 0.5, intrinsic)
    return NeighborGraph(StoredGraph(directed.maximum(directed.T), layout), order, distances.max())
