"""The density-corrected graph, for shapes of too many dimensions for Voronoi cells."""

import numpy as np

from eigensweep.graphs.search import nearest_neighbors, spatial_order
from eigensweep.graphs.weights import log_ball_volume
from eigensweep.voronoi.cells import Cells, Sides, joined_cells

# More would gain accuracy only slowly, and a million points would no longer fit in memory.
MOST_NEIGHBORS = 100


def ball_cells(points: np.ndarray, dimension: int) -> Cells:
    """Each point stands for an equal share V of the ball that holds its neighbours.

    The weights make the energy Σ_i V_i |∇u|²_i, where the squared slope at a point is
    d Σ_j (u_i − u_j)² / Σ_j ‖x_i − x_j‖². So they need no constant, at any density.
    """
    size, order = len(points), spatial_order(points)
    points, count = points[order], min(size - 1, MOST_NEIGHBORS, max(10, round(size**0.5)))
    distances, neighbors = nearest_neighbors(points, count)
    volumes = np.exp(log_ball_volume(dimension)) * distances[:, -1] ** dimension / count
    weights = (2 * dimension * volumes / np.vecdot(distances, distances)).repeat(count)
    cells = np.arange(size, dtype=np.int32).repeat(count)
    sides = Sides(cells, neighbors.ravel(), weights, distances.ravel())
    return joined_cells(order, [sides], volumes, dimension)
