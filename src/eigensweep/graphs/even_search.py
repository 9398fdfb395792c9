"""The nearest neighbours of evenly spread points in up to three dimensions, from a radius graph."""

import numpy as np

from eigensweep.graphs.graph import Layout
from eigensweep.graphs.runs import RunGraph, sort_into_strips
from eigensweep.graphs.search import nearest_neighbors, search_tree
from eigensweep.threads import each, spans

# A ball holds about this many times the neighbours wanted, and at most twice that are sorted.
SURPLUS = 1.8


def nearest_in_balls(
    points: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """A spatial order, and `nearest_neighbors` of the points in it; or None if they are uneven."""
    size, dimension = points.shape
    # Among a sixteenth of the points, a ball as wide holds a sixteenth of the neighbours.
    few = points[np.random.default_rng(0).integers(size, size=size // 16)]
    radii = search_tree(few).query(few[:500], [9])[0] * (SURPLUS * count / 128) ** (1 / dimension)
    low, reach, high = np.quantile(radii, [0.05, 0.5, 0.9])
    if not (high < low * 5 ** (1 / dimension) and np.ptp(points) < 1e7 * reach):
        return None
    strips, order = sort_into_strips(points, reach, SURPLUS * count)
    points, width = strips.axes[:dimension].T, int(2 * SURPLUS * count) + 4
    graph = RunGraph(strips, reach, Layout(points, np.array(reach), dimension))
    if graph.degrees.mean() > width:
        return None
    squares, places = graph.weighted(lambda squares: squares), np.arange(width)
    mask = (1 << width.bit_length()) - 1
    distances, found = np.empty((size, count)), np.empty((size, count), np.int32)

    def fill(span: slice) -> None:
        # Positive floats sort as their bits do, and the last few can carry a place in the row.
        starts, last = squares.indptr[span, None], squares.nnz - 1
        keys = squares.data.view(np.int64).take(starts + places, mode="clip") | mask
        keys[places >= graph.degrees[span, None]] = np.iinfo(np.int64).max
        keys -= places
        keys.sort()
        entries = np.minimum(starts + (~keys[:, :count] & mask), last)
        distances[span], found[span] = np.sqrt(squares.data[entries]), squares.indices[entries]

    each(fill, spans(size, 1024))
    if len(rest := np.flatnonzero((graph.degrees < count) | (graph.degrees > width))):
        distances[rest], found[rest] = nearest_neighbors(points, count, rest)
    return order, distances, found
