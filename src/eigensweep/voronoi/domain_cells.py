"""Voronoi cells cut to a known domain: a box in one to three dimensions, or any polygon."""

import numpy as np

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.exact import Box
from eigensweep.graphs.search import search_tree, spatial_order
from eigensweep.threads import spans
from eigensweep.voronoi.cell_loops import cut_cells
from eigensweep.voronoi.cells import CLOSEST, Cells, joined_cells, sides_of
from eigensweep.voronoi.cloud_cells import BATCH, NEIGHBORS
from eigensweep.voronoi.corners import calibrated
from eigensweep.voronoi.outline import Outline


def domain_cells(points: np.ndarray, domain: Domain, dirichlet: bool) -> Cells:
    """A side on a Dirichlet boundary leaks its area over the point's distance from it."""
    (size, dimension), order = points.shape, spatial_order(points)
    points, width = points[order], (domain.volume / size) ** (1 / dimension)
    if isinstance(domain, Box):
        outline, low, high = None, np.zeros(dimension), domain.sides
    else:
        outline = Outline(domain, points, width)
        low, high = outline.frame
    tree, parts = search_tree(points), []
    volumes, leak = np.empty(size), np.empty(size)
    counts = np.full(size, min(NEIGHBORS[dimension][0], size - 1))
    while len(pending := np.flatnonzero(counts)):
        count = counts[pending].min()
        pending = pending[counts[pending] == count]
        for span in spans(len(pending), BATCH // count + 1):
            cells = pending[span]
            distances, neighbors = (part[:, 1:] for part in tree.query(points[cells], count + 1))
            planes = _planes(points, cells, neighbors, distances, low, high)
            if outline:
                outline.ignore_hidden(cells, neighbors, planes)
            areas, volume, reach, corners = cut_cells(planes)
            lost = (areas[:, count:] / planes[:, count:, -1].clip(CLOSEST * width)).sum(axis=1)
            again = np.zeros(len(cells), dtype=bool)
            if outline and len(near := outline.near(cells, reach)):
                corners = corners[near][areas[near] > 0], np.nonzero(areas[near] > 0)[0]
                areas[near, :count], volume[near], reach[near], lost[near], again[near] = (
                    outline.cut(cells[near], neighbors[near], planes[near, :count], *corners)
                )
            # A point beyond the neighbours can only cut a corner that is over half as far.
            wider = ~again & (2 * reach > distances[:, -1]) & (count < size - 1)
            counts[cells] = np.select([again, wider], [count, min(2 * count, size - 1)], 0)
            volumes[cells], leak[cells], areas[again | wider] = volume, lost, 0
            neighbors = neighbors.astype(np.int32)
            parts.append(sides_of(cells, neighbors, distances, areas[:, :count], width))
    joined = joined_cells(order, parts, volumes, dimension, leak if dirichlet else None)
    return calibrated(joined, points, domain.outline(), width) if outline else joined


def _planes(
    points: np.ndarray,
    cells: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> np.ndarray:
    """Around each cell's point: the bisector to each neighbour, then the walls of a box."""
    count, dimension, centres = neighbors.shape[1], points.shape[1], points[cells]
    planes = np.empty((len(cells), count + 2 * dimension, dimension + 1))
    for axis, values in enumerate(points.T):
        planes[:, :count, axis] = (values[neighbors] - centres[:, axis, None]) / distances
    planes[:, :count, -1] = distances / 2
    planes[:, count:, :-1] = np.vstack([np.eye(dimension), -np.eye(dimension)])
    planes[:, count:, -1] = np.hstack([high - centres, centres - low])
    return planes
