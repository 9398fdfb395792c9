"""The normalisations of the Laplacian. A new one is an entry here.

Reading a config imports this module, so it must not import SciPy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from eigensweep.graphs.graph import Graph
    from eigensweep.graphs.laplacian import Laplacian


@dataclass(frozen=True)
class Normalization:
    """Called on a graph, it gives the problem (D − W) u = λ M u."""

    density_powers: tuple[float, float]
    """On points of density ρ a radius graph tends to −div(ρ^p ∇u) = λ ρ^q u. These are (p, q)."""
    scaling: Callable[["Graph"], np.ndarray] | None = None
    """The s by which the weights first become s_i w_ij s_j."""
    degree_mass: bool = False
    """Whether M is D, rather than the identity."""
    walk: bool = False
    """Whether the eigenvectors are u, rather than M^(1/2) u."""

    def __call__(self, graph: "Graph") -> "Laplacian":
        from eigensweep.graphs.laplacian import Laplacian
        from eigensweep.graphs.scaled import ScaledGraph

        if self.scaling:
            graph = ScaledGraph(graph, self.scaling(graph))
        mass = _nonzero_degrees(graph) if self.degree_mass else None
        return Laplacian(graph, graph.degrees, mass, self.walk)


def _nonzero_degrees(graph: "Graph") -> np.ndarray:
    # An isolated node is a component like any other: eigenvalue 0, on that node alone.
    return np.where(graph.degrees > 0, graph.degrees, 1.0)


def _doubly_stochastic(graph: "Graph") -> np.ndarray:
    """The S for which each row of S (W + I) S sums to one. The loops ensure that it exists."""
    from eigensweep.graphs.graph import neighbor_sums
    from eigensweep.graphs.sinkhorn import sinkhorn_scaling

    return sinkhorn_scaling(lambda vector: neighbor_sums(graph, vector) + vector, graph.size)


NORMALIZATIONS = {
    # D − W
    "unnormalized": (unnormalized := Normalization((2, 1))),
    # D^(−1/2) (D − W) D^(−1/2)
    "symmetric": (symmetric := Normalization((2, 2), degree_mass=True)),
    # D⁻¹ (D − W)
    "random_walk": (random_walk := Normalization((2, 2), degree_mass=True, walk=True)),
    # The random walk on D⁻¹ W D⁻¹, whose limit ignores the density (Coifman and Lafon).
    "density_corrected": Normalization(
        (0, 0), lambda graph: 1 / _nonzero_degrees(graph), degree_mass=True, walk=True
    ),
    # I − S (W + I) S
    "sinkhorn": Normalization((1, 1), _doubly_stochastic),
}
