"""The radius graph, whose methods are all that a study asks of a way to join points."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigensweep.graphs.normalizations import NORMALIZATIONS

if TYPE_CHECKING:
    from eigensweep.continuum.setup import Setup
    from eigensweep.graphs.laplacian import Laplacian
    from eigensweep.graphs.neighbors import NeighborGraph
    from eigensweep.solvers.lowest import Eigenpairs
    from eigensweep.voronoi.cells import Cells

# Nodes this many ε from a Dirichlet boundary are deleted. A thicker layer shrinks the domain more.
DIRICHLET_LAYER = 0.5

Term = tuple[float, float]
"""(a, b) stands for ε^a / degree^b."""


class Bias(NamedTuple):
    """The terms by which the logarithm of an eigenvalue differs from its limit."""

    fitted: list[Term]
    doubtful: list[Term]
    """An estimate's interval allows for adding any one of these, or dropping it if it is fitted."""


class Solved(NamedTuple):
    laplacian: "Laplacian"
    order: np.ndarray
    """The number of each node's point."""
    pairs: "Eigenpairs"
    estimates: np.ndarray
    """Of the continuum's eigenvalues."""


class Connection:
    """Join points within ε. Other ways override what differs."""

    ignored: tuple[str, ...] = ()
    """The config keys that mean nothing to it. Sweeping them makes no further variants of it."""

    def check(self, setup: "Setup") -> None:
        """Refuse what it cannot build, with the reason."""
        spread = setup.ambient_noise * math.sqrt(2 * setup.coordinates)
        if spread >= setup.epsilon:
            raise ValueError(
                f"ambient_noise puts neighbours about {spread:.3g} apart, and at m = {setup.m:,} ε "
                f"is {setup.epsilon:.3g}, so hardly any would be joined. Raise epsilon"
            )

    def epsilon(self, setup: "Setup") -> float:
        """The length of the longest edges, where the density is average."""
        return setup.asked_radius

    def density_powers(self, setup: "Setup") -> tuple[float, float]:
        """(p, q) of the limit −div(ρ^p ∇u) = λ ρ^q u."""
        return NORMALIZATIONS[setup.normalization].density_powers

    def vector_power(self, setup: "Setup") -> float:
        """The eigenvectors tend to ρ to this power, times u."""
        return 0.5 * (setup.normalization == "symmetric")

    def weight_unit(self, setup: "Setup") -> float:
        """From the eigenvalues of `laplacian` to those of the Laplacian as defined."""
        if setup.normalization != "unnormalized":
            return 1
        return math.exp(-setup.weights.log_mass(setup.shape.dimension, setup.epsilon))

    def continuum_unit(self, setup: "Setup") -> float:
        """From the eigenvalues of `laplacian` to those of the continuum."""
        kernel, dimension = setup.weights, setup.shape.dimension
        unit = 2 * dimension / (setup.epsilon**2 * kernel.spread(dimension))
        if setup.normalization == "unnormalized":
            unit /= setup.degree * kernel.moment(dimension, 0)
        return unit

    def bias(self, setup: "Setup") -> Bias:
        """Edges blur the mode by ε², and a finite degree lets it adapt to gaps and clumps."""
        if not setup.shape.has_boundary:
            return Bias([(2, 0), (0, 1)], [(4, 0), (0, 2), (2, 1)])
        # Nodes within ε of the boundary have fewer neighbours than the rest.
        power = setup.shape.corner_power
        corner: list[Term] = [(max(power, 1.1), 0)] if power < 1.9 else []
        return Bias([(1, 0), (2, 0), (0, 1), (1, 1)], [(3, 0), (0, 2), (1, 1), *corner])

    def join(self, setup: "Setup", points: np.ndarray) -> "NeighborGraph":
        """With a largest weight of 1, and whatever lies between the points."""
        from eigensweep.graphs.neighbors import radius_graph

        return radius_graph(points, setup.epsilon, setup.weights, setup.shape.dimension)

    def build(self, setup: "Setup", points: np.ndarray) -> "NeighborGraph | Cells":
        from eigensweep.graphs.graph import StoredGraph
        from eigensweep.graphs.neighbors import NeighborGraph
        from eigensweep.graphs.walls import confined

        built = self.join(setup, points)
        graph = built.graph
        if setup.weights.vanishes:  # a weight of zero is no edge
            (weights := graph.adjacency()).eliminate_zeros()
            graph = StoredGraph(weights, graph.layout)
        if setup.shape.blocks_edges:
            graph = confined(graph, points[built.order], setup.shape, built.longest)
        return NeighborGraph(graph, built.order, built.longest)

    def laplacian(
        self, setup: "Setup", built: "NeighborGraph | Cells", points: np.ndarray, count: int
    ) -> tuple["Laplacian", np.ndarray]:
        """The operator with its boundary condition, and the number of each node's point."""
        laplacian, order = NORMALIZATIONS[setup.normalization](built.graph), built.order
        if not setup.dirichlet:
            return laplacian, order
        depths = setup.shape.depth(points[order], DIRICHLET_LAYER * setup.epsilon)
        # A tiny sample keeps its deepest nodes, so that it has enough eigenvectors.
        layer = min(DIRICHLET_LAYER * setup.epsilon, np.partition(depths, -count)[-count])
        kept = np.flatnonzero(depths >= layer)
        return laplacian.held_at_zero_outside(kept), order[kept]

    def solve(
        self, setup: "Setup", built: "NeighborGraph | Cells", points: np.ndarray, count: int
    ) -> Solved:
        from eigensweep.solvers.lowest import lowest_eigenpairs

        laplacian, order = self.laplacian(setup, built, points, count)
        pairs = lowest_eigenpairs(laplacian, count, order, rows=setup.m)
        return Solved(laplacian, order, pairs, pairs.values * setup.continuum_unit)
