"""A graph reweighted node by node, without touching its edges."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eigensweep.graphs.graph import ChangedGraph, neighbor_sums, scaled_on_both_sides


@dataclass(frozen=True)
class ScaledGraph(ChangedGraph):
    """The weights s_i w_ij s_j."""

    scaling: np.ndarray

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.scaling * neighbor_sums(self.graph, self.scaling)

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        sums = self.graph.product(block * self.scaling)
        return lambda span: sums(span) * self.scaling[span]

    def components(self) -> np.ndarray:
        return self.graph.components()

    def subgraph(self, nodes: np.ndarray) -> "ScaledGraph":
        return ScaledGraph(self.graph.subgraph(nodes), self.scaling[nodes])

    def adjacency(self) -> sparse.csr_array:
        return scaled_on_both_sides(self.graph.adjacency(), self.scaling)
