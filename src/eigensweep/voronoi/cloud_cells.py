"""Voronoi cells from points alone, each in its own tangent plane."""

import numpy as np

from eigensweep.graphs.search import search_tree, spatial_order
from eigensweep.threads import each, spans
from eigensweep.voronoi.cell_loops import FINAL, FLAT, tangent_cells
from eigensweep.voronoi.cells import Cells, Sides, joined_cells, sides_of

# By dimension, the neighbours to try in turn. Chance leaves no gap so wide that the last number
# fails, so a cell that is still open then is at a free edge.
NEIGHBORS = {1: (8, 32), 2: (22, 44, 88), 3: (64, 128, 256)}
# Rows of a lattice may be so far apart that it takes this many to see the next.
MOST_NEIGHBORS = 1500
# Pairs of points that are held at once.
BATCH = 2**17


def cloud_cells(points: np.ndarray, dimension: int, closed: bool = False) -> Cells:
    """The cells of distinct points on a shape, which has no free edge if it is `closed`."""
    size, order = len(points), spatial_order(points)
    points = points[order]
    tree, volumes, parts = search_tree(points), np.empty(size), []
    pending, counts = np.arange(size), list(NEIGHBORS[dimension])

    def cut(cells: np.ndarray) -> tuple[Sides, np.ndarray]:
        distances, neighbors = (part[:, 1:].copy() for part in tree.query(points[cells], count + 1))
        trim = not counts and not closed
        areas, volumes[cells], states = tangent_cells(
            points, cells, neighbors, distances, dimension, trim
        )
        again = states != FINAL if counts else (states == FLAT) & (count < most)
        areas[again] = 0
        width = np.median(distances[:, 0])
        return sides_of(cells, neighbors.astype(np.int32), distances, areas, width), cells[again]

    count, most = 0, min(MOST_NEIGHBORS, size - 1)
    while len(pending):
        count = min(counts.pop(0) if counts else 4 * count, most)
        batches = [pending[span] for span in spans(len(pending), BATCH // count)]
        found, left = zip(*each(cut, batches), strict=True)
        parts += found
        pending = np.concatenate(left)
    if not volumes.min() > 0:
        raise ValueError(f"the points do not fill {dimension} dimensions everywhere")
    return joined_cells(order, parts, volumes, dimension)
