"""The graph of the sides that Voronoi cells share."""

from typing import TYPE_CHECKING, cast

import numpy as np

from eigensweep.continuum.connections.radius import Bias, Connection, Solved

if TYPE_CHECKING:
    from eigensweep.continuum.setup import Setup
    from eigensweep.graphs.neighbors import NeighborGraph
    from eigensweep.voronoi.cells import Cells


class Voronoi(Connection):
    """Join points whose Voronoi cells touch. There is no bandwidth, and the limit is always −Δ."""

    ignored = (
        *("epsilon", "degree", "bandwidth_factor", "bandwidth_exponent"),
        *("kernel", "cutoff", "normalization"),
    )

    def check(self, setup: "Setup") -> None:
        shape = setup.shape
        if shape.dimension > 3 - (shape.has_boundary and not shape.has_depth):
            raise ValueError(
                f"connect is 'voronoi', but the {shape.title} has {shape.dimension} dimensions. "
                "Cells are cut in up to three, or two if the boundary is not known"
            )
        if setup.ambient_noise:
            raise ValueError(
                "connect is 'voronoi', whose cells lie in the domain, and ambient_noise moves the "
                "points off it. For the spectrum of noisy points use kind 'spectrum'"
            )
        if not shape.has_depth or not shape.has_boundary:
            least = 4 * shape.dimension + 4
            if setup.m < least:
                raise ValueError(f"Voronoi cells on the {shape.title} need {least} points or more")

    def epsilon(self, setup: "Setup") -> float:
        """The width of a cell."""
        return (setup.shape.volume / setup.m) ** (1 / setup.shape.dimension)

    def density_powers(self, setup: "Setup") -> tuple[float, float]:
        return 0, 0

    def vector_power(self, setup: "Setup") -> float:
        return 0

    def weight_unit(self, setup: "Setup") -> float:
        return 1

    def continuum_unit(self, setup: "Setup") -> float:
        return 1

    def bias(self, setup: "Setup") -> Bias:
        """What the corrections for long edges and inward corners leave of each."""
        power = setup.shape.corner_power
        return Bias([(2, 0)], [(2, 0), (3, 0), *[(power, 0)] * bool(power < 1.9)])

    def build(self, setup: "Setup", points: np.ndarray) -> "Cells":
        from eigensweep.voronoi.cloud_cells import cloud_cells
        from eigensweep.voronoi.domain_cells import domain_cells

        shape = setup.shape
        if shape.has_boundary and shape.has_depth:
            return domain_cells(points, shape, setup.dirichlet)
        return cloud_cells(points, shape.dimension, closed=not shape.has_boundary)

    def solve(
        self, setup: "Setup", built: "NeighborGraph | Cells", points: np.ndarray, count: int
    ) -> Solved:
        cells = cast("Cells", built)
        return Solved(cells.laplacian, cells.order, *cells.eigenpairs(count))
