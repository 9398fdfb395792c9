"""What the solver needs of a graph, and the graph that stores its edges."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from eigensweep.checks import require_memory
from eigensweep.graphs.lanes import multiply
from eigensweep.threads import SPAN, each, spans


@dataclass(frozen=True)
class Layout:
    """Where the nodes of a graph lie, for one whose edges join nearby points."""

    points: np.ndarray
    lengths: np.ndarray
    """The root mean square length of the edges, by weight: one number, or one for each node."""
    dimension: int
    """Of the surface or solid that the points fill."""

    def restricted(self, nodes: np.ndarray) -> "Layout":
        lengths = self.lengths[nodes] if self.lengths.ndim else self.lengths
        return Layout(self.points[nodes], lengths, self.dimension)


class Graph(Protocol):
    """An undirected graph with positive weights W and no loops."""

    @property
    def size(self) -> int: ...

    @property
    def entries(self) -> int:
        """Of W that are not zero, or a little more."""

    @property
    def degrees(self) -> np.ndarray: ...

    @property
    def layout(self) -> Layout | None: ...

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        """A function that gives `(block @ W)[:, span]` for each of `threads.spans`."""

    def components(self) -> np.ndarray:
        """A label for each node, counted from 0."""

    def subgraph(self, nodes: np.ndarray) -> "Graph":
        """The graph on these ascending nodes."""

    def adjacency(self) -> sparse.csr_array: ...


def neighbor_sums(graph: Graph, vector: np.ndarray) -> np.ndarray:
    """W times one vector."""
    return np.hstack(each(graph.product(vector[None]), spans(graph.size)))[0]


def scaled_on_both_sides(matrix: sparse.csr_array, scaling: np.ndarray) -> sparse.csr_array:
    values = scaling[matrix.indices] * scaling.repeat(np.diff(matrix.indptr)) * matrix.data
    return sparse.csr_array((values, matrix.indices.copy(), matrix.indptr), matrix.shape)


def require_edges(entries: float, bytes_each: float = 40) -> None:
    """Refuse a graph that cannot fit. The default is the peak of building a sparse matrix."""
    purpose = f"a graph with about {entries / 2:,.0f} edges"
    require_memory(entries * bytes_each, purpose, "Use a smaller radius or fewer neighbours")


def row_spans(matrix: sparse.csr_array) -> list[sparse.csr_array]:
    """The rows of each span, sharing the matrix's entries. SciPy's slicing would copy them."""
    if matrix.shape[0] <= SPAN:
        return [matrix]
    parts = []
    for span in spans(matrix.shape[0]):
        pointers = matrix.indptr[span.start : span.stop + 1]
        entries = slice(pointers[0], pointers[-1])
        part = sparse.csr_array((len(pointers) - 1, matrix.shape[1]))
        part.data, part.indices = matrix.data[entries], matrix.indices[entries]
        part.indptr = pointers - pointers[0]
        parts.append(part)
    return parts


@dataclass(frozen=True)
class ChangedGraph:
    """The nodes of another graph, in their places, with other weights."""

    graph: Graph

    @property
    def size(self) -> int:
        return self.graph.size

    @property
    def entries(self) -> int:
        return self.graph.entries

    @property
    def layout(self) -> Layout | None:
        return self.graph.layout


@dataclass(frozen=True)
class StoredGraph:
    weights: sparse.csr_array
    layout: Layout | None = None

    @property
    def size(self) -> int:
        return self.weights.shape[0]

    @property
    def entries(self) -> int:
        return self.weights.nnz

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.weights @ np.ones(self.size)

    @cached_property
    def _rows(self) -> list[sparse.csr_array]:
        return row_spans(self.weights)

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        columns, rows = np.ascontiguousarray(block.T), self._rows
        return lambda span: multiply(rows[span.start // SPAN], columns)

    def components(self) -> np.ndarray:
        # A search is three times as quick, and most graphs are connected.
        if len(breadth_first_order(self.weights, 0, return_predecessors=False)) == self.size:
            return np.zeros(self.size, int)
        # The strong components of a symmetric matrix are its components, with no transpose made.
        return connected_components(self.weights, connection="strong")[1]

    def subgraph(self, nodes: np.ndarray) -> "StoredGraph":
        layout = self.layout and self.layout.restricted(nodes)
        return StoredGraph(self.weights[nodes][:, nodes], layout)

    def adjacency(self) -> sparse.csr_array:
        return self.weights


@dataclass(frozen=True)
class DenseGraph:
    """A graph that joins so many of its pairs that a full matrix is quicker."""

    weights: np.ndarray
    layout: Layout | None = None

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def entries(self) -> int:
        return self.weights.size

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.weights @ np.ones(self.size)

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        return lambda span: block @ self.weights[:, span]

    def components(self) -> np.ndarray:
        if is_connected(self.weights):
            return np.zeros(self.size, int)
        return StoredGraph(self.adjacency()).components()

    def subgraph(self, nodes: np.ndarray) -> "DenseGraph":
        layout = self.layout and self.layout.restricted(nodes)
        return DenseGraph(self.weights[np.ix_(nodes, nodes)], layout)

    def adjacency(self) -> sparse.csr_array:
        return self._adjacency

    @cached_property
    def _adjacency(self) -> sparse.csr_array:
        return sparse.csr_array(self.weights)


def is_connected(weights: np.ndarray) -> bool:
    reached = frontier = (weights[0] > 0) | (np.arange(len(weights)) == 0)
    while frontier.any() and not reached.all():
        frontier = (frontier @ weights > 0) & ~reached
        reached = reached | frontier
    return bool(reached.all())
