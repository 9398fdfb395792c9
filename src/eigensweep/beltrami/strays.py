"""Points far off the shape. Their large, loosely tied cells would make false modes."""

import numpy as np

from eigensweep.beltrami.patches import PROBES
from eigensweep.graphs.search import nearest_neighbors
from eigensweep.voronoi.cell_loops import projected
from eigensweep.voronoi.cells import Cells

# A smaller component is no shape of its own.
LEAST_POINTS = 8
# Strays may come in a clump, so the nearest few neighbours do not vouch for a point.
NEIGHBORS, CLUMP = 20, 4
# Only a cell with edges this many times the median length is in doubt.
LONG = 2
# A point is alone if its neighbours are this many times as far as theirs are.
ALONE = 5
# As shares of a patch's radius: how far a point may be from the quadratic through its neighbours,
# and how far they may be themselves.
OFF, ROUGH = 0.3, 0.15
# Noise explains a misfit of up to this many times its own size.
NOISE = 5


def stray_points(points: np.ndarray, cells: Cells, noise: float) -> np.ndarray:
    """Their rows. A part that is only sampled thinly is still a sheet, and stays."""
    labels = cells.graph.components()
    sizes = np.bincount(labels)
    crumbs = cells.order[sizes[labels] < min(LEAST_POINTS, sizes.max())]
    usual = LONG ** (cells.dimension + 2) * np.median(cells.dispersion)
    if not len(doubtful := cells.order[cells.dispersion > usual]):
        return crumbs
    count = min(NEIGHBORS, len(points) - 1)
    distances, neighbors = nearest_neighbors(points, count, doubtful)
    theirs = nearest_neighbors(points, count, neighbors[:, -1])[0]
    # On the shape, a point's third neighbour is well within the reach of its neighbours' last.
    astray = distances[:, 2] > ALONE * theirs[:, min(8, count - 1)]
    ring = neighbors[:, CLUMP:].copy(), distances[:, CLUMP:].copy()
    fitted, residuals = projected(points[doubtful], points, *ring, cells.dimension)
    misfits, radii = np.linalg.norm(fitted - points[doubtful], axis=1), distances[:, -1]
    off = np.maximum(misfits / OFF, residuals / ROUGH) > radii
    # A patch also fits poorly through noise, or where it sees only the nearest rows of a lattice.
    probes = np.linspace(0, len(points) - 1, PROBES).astype(int)
    spacing = np.median(nearest_neighbors(points, 3, probes)[0][:, 2])
    astray |= off & (misfits + residuals > NOISE * noise) & (distances[:, 2] > LONG * spacing)
    return np.union1d(crumbs, doubtful[astray])
