"""The density-corrected graph, for shapes of too many dimensions for Voronoi cells."""

import numpy as np

from eigensweep.graphs.search import nearest_neighbors, spatial_order
from eigensweep.graphs.weights import log_ball_volume
from eigensweep.threads import each, spans
from eigensweep.voronoi.cells import Cells, Sides, joined_cells

# More would gain accuracy only slowly, and a million points would no longer fit in memory.
MOST_NEIGHBORS = 100
# A flat patch counts as this thick, as a share of its radius, so that no mass is zero.
THINNEST = 0.1


def ball_cells(points: np.ndarray, dimension: int) -> Cells:
    """Each point stands for an equal share V of the region that holds its neighbours.

    The weights make the energy Σ_i V_i |∇u|²_i, where the squared slope at a point is
    d Σ_j (u_i − u_j)² / Σ_j ‖x_i − x_j‖². So they need no constant, at any density.
    """
    size, order = len(points), spatial_order(points)
    count = min(size - 1, max(10, 2 * dimension, min(MOST_NEIGHBORS, round(size**0.5))))
    distances, neighbors = nearest_neighbors(points := points[order], count)
    volumes = _regions(points, neighbors, distances[:, -1], dimension) / count
    weights = (2 * dimension * volumes / np.vecdot(distances, distances)).repeat(count)
    cells = np.arange(size, dtype=np.int32).repeat(count)
    sides = Sides(cells, neighbors.ravel(), weights, distances.ravel())
    return joined_cells(order, [sides], volumes, dimension)


def _regions(
    points: np.ndarray, neighbors: np.ndarray, radii: np.ndarray, dimension: int
) -> np.ndarray:
    """The volume of the ellipsoid that has the covariance of each point's neighbours.

    At a boundary they fill only part of their ball, whose volume would count the rest too.
    """
    count = neighbors.shape[1]
    # Each further axis of a sample's scatter has one degree of freedom less.
    freedom = (count - 1 - np.arange(dimension)).clip(1)

    def volumes(span: slice) -> np.ndarray:
        patches = points[neighbors[span]]
        spreads = np.linalg.svdvals(patches - patches.mean(axis=1, keepdims=True))[:, :dimension]
        axes = np.maximum(
            spreads * np.sqrt((dimension + 2) / freedom), THINNEST * radii[span, None]
        )
        return np.exp(log_ball_volume(dimension)) * axes.prod(axis=1)

    return np.concatenate(each(volumes, spans(len(points), 1024)))
