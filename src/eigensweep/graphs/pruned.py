"""A graph less a few of its edges, without writing out the others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eigensweep.graphs.graph import ChangedGraph, Graph, StoredGraph, neighbor_sums


def pruned(graph: Graph, cut: sparse.csr_array) -> Graph:
    """`cut` has the whole weight of each edge to remove."""
    if not cut.nnz:
        return graph
    if isinstance(graph, StoredGraph):
        return StoredGraph(graph.weights - graph.weights * (cut > 0), graph.layout)
    return _PrunedGraph(graph, StoredGraph(cut))


@dataclass(frozen=True)
class _PrunedGraph(ChangedGraph):
    cut: StoredGraph

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.graph.degrees - self.cut.degrees

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        whole, cut = self.graph.product(block), self.cut.product(block)
        return lambda span: whole(span) - cut(span)

    def components(self) -> np.ndarray:
        """Those of the nodes that lose no edge, tied together by what the others keep."""
        is_touched = self.cut.degrees > 0
        parts = np.arange(self.size)
        if len(clear := np.flatnonzero(~is_touched)):
            parts[clear] = self.size + self.graph.subgraph(clear).components()
        parts = np.unique(parts, return_inverse=True)[1]
        around = np.flatnonzero(is_touched | (neighbor_sums(self.graph, is_touched * 1.0) > 0))
        first, second = parts[around[np.array(self.subgraph(around).adjacency().nonzero())]]
        ties = sparse.csr_array((np.ones(len(first)), (first, second)), (parts.max() + 1,) * 2)
        return connected_components(ties, directed=False)[1][parts]

    def subgraph(self, nodes: np.ndarray) -> Graph:
        return pruned(self.graph.subgraph(nodes), self.cut.subgraph(nodes).weights)

    def adjacency(self) -> sparse.csr_array:
        return self._adjacency

    @cached_property
    def _adjacency(self) -> sparse.csr_array:
        return self.graph.adjacency() - self.cut.weights
