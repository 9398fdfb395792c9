"""A graph whose nodes stand for pieces of a shape, and the shape's eigenpairs from it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.lowest import Eigenpairs, lowest_eigenpairs
from eigensweep.threads import spans

# Points closer than this share of a cell's width are tied as firmly as if they were that close.
# They move as one either way, and a larger weight would only cost the solver digits.
CLOSEST = 1e-4
# Batches of sides that are joined at once.
GROUP = 32


class Sides(NamedTuple):
    """Each side as one of its two cells sees it."""

    cells: np.ndarray
    others: np.ndarray
    weights: np.ndarray
    distances: np.ndarray


@dataclass(frozen=True)
class Cells:
    """The problem (D − W) u = λ V u, for the cells' volumes V. It tends to −Δu = λu."""

    graph: StoredGraph
    order: np.ndarray
    """Node i is the caller's point `order[i]`."""
    volumes: np.ndarray
    dimension: int
    dispersion: np.ndarray
    """Σ_j w_ij ‖x_i − x_j‖⁴ / (8 d (d + 2)) in d dimensions."""
    leak: np.ndarray | None = None
    """The weight from each node to a boundary that is held at zero."""

    @property
    def laplacian(self) -> Laplacian:
        degrees = self.graph.degrees if self.leak is None else self.graph.degrees + self.leak
        return Laplacian(self.graph, degrees, self.volumes, True, self.leak)

    def eigenpairs(self, count: int) -> tuple[Eigenpairs, np.ndarray]:
        """The graph's eigenpairs and the shape's eigenvalues, in the order of the latter.

        A difference along an edge understates a wave's slope, by a share that grows with the
        squares of the edge and the frequency. That share is added back.
        """
        pairs = lowest_eigenpairs(self.laplacian, count, self.order)
        measures = np.empty((2, len(self.order)))
        measures[:, self.order] = self.dispersion, self.volumes
        lost, norms = np.array([measures @ vector**2 for vector in pairs.vectors.T]).T
        estimates = pairs.values * (1 + pairs.values * lost / norms)
        rank = np.argsort(estimates, kind="stable")
        values, residuals = pairs.values[rank], pairs.residuals[rank]
        pairs = replace(pairs, values=values, vectors=pairs.vectors[:, rank], residuals=residuals)
        return pairs, estimates[rank]


def sides_of(
    cells: np.ndarray, neighbors: np.ndarray, distances: np.ndarray, areas: np.ndarray, width: float
) -> Sides:
    """From a row of neighbours for each cell, with the area of the side shared with each.

    `width` is that of a typical cell.
    """
    # Where four cells of a lattice meet, rounding leaves a side between opposite ones.
    rows, columns = np.nonzero(areas > 1e-9 * areas.max(axis=1, keepdims=True))
    lengths = distances[rows, columns]
    weights = areas[rows, columns] / np.maximum(lengths, CLOSEST * width)
    return Sides(cells[rows].astype(np.int32), neighbors[rows, columns], weights, lengths)


def joined_cells(
    order: np.ndarray,
    parts: list[Sides],
    volumes: np.ndarray,
    dimension: int,
    leak: np.ndarray | None = None,
) -> Cells:
    """The weight of an edge is the mean of what its two cells make it."""
    size = len(order)
    # In groups, since all the sides at once would take several times the graph's memory.
    halves, dispersion = sparse.csr_array((size, size)), np.zeros(size)
    for span in spans(len(parts), GROUP):
        cells, others, weights, distances = map(np.concatenate, zip(*parts[span], strict=True))
        halves += narrow_indices(sparse.csr_array((weights / 2, (cells, others)), (size, size)))
        dispersion += np.bincount(cells, weights * distances**4, size)
    dispersion /= 8 * dimension * (dimension + 2)
    return Cells(StoredGraph(halves + halves.T), order, volumes, dimension, dispersion, leak)
