"""Graphs in which each point has a radius of its own."""

from typing import TYPE_CHECKING

import numpy as np

from eigensweep.continuum.connections.radius import Bias, Connection, Term

if TYPE_CHECKING:
    from eigensweep.continuum.setup import Setup
    from eigensweep.graphs.neighbors import NeighborGraph


class _Adaptive(Connection):
    """Each point has a radius of its own, which holds `setup.neighbors` others."""

    def check(self, setup: "Setup") -> None:
        """A point has its neighbours, however far noise has moved them."""

    def epsilon(self, setup: "Setup") -> float:
        return setup.radius_holding(setup.neighbors)

    def density_powers(self, setup: "Setup") -> tuple[float, float]:
        # Radii go as ρ^(−1/d), so the energy has ρ² · ρ^(−(d+2)/d). Degrees are all alike, so no
        # normalisation changes the limit.
        return 1 - 2 / setup.shape.dimension, 1

    def vector_power(self, setup: "Setup") -> float:
        return 0

    def weight_unit(self, setup: "Setup") -> float:
        return 1


class Neighbors(_Adaptive):
    def bias(self, setup: "Setup") -> Bias:
        # The longer of two radii exceeds their mean by their scatter, and by ε times ∇ρ.
        fitted, doubtful = super().bias(setup)
        slope: list[Term] = [(1, 0)] if setup.uneven and (1, 0) not in fitted else []
        return Bias([*fitted, *slope, (0, 0.5)], doubtful)

    def join(self, setup: "Setup", points: np.ndarray) -> "NeighborGraph":
        from eigensweep.graphs.neighbors import nearest_graph

        return nearest_graph(points, setup.neighbors, setup.weights, setup.shape.dimension)


class SelfTuning(_Adaptive):
    def join(self, setup: "Setup", points: np.ndarray) -> "NeighborGraph":
        from eigensweep.graphs.self_tuning import self_tuning_graph

        return self_tuning_graph(points, setup.neighbors, setup.weights, setup.shape.dimension)
