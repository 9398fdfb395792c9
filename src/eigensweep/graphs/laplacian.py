"""The graph Laplacian, in each normalisation, as one symmetric operator."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.graph import DenseGraph, Graph, neighbor_sums, scaled_on_both_sides
from eigensweep.graphs.lanes import Operator
from eigensweep.threads import each, spans


@dataclass(frozen=True)
class Laplacian:
    """The problem (D − W) u = λ M u for a diagonal mass M.

    It acts as the symmetric A = M^(−1/2) (D − W) M^(−1/2) on v = M^(1/2) u. Blocks of vectors
    hold one vector per row.
    """

    graph: Graph
    degrees: np.ndarray
    mass: np.ndarray | None = None
    """None stands for the identity."""
    walk: bool = False
    """Whether the eigenvectors asked for are u, those of M⁻¹(D − W), rather than v."""
    leak: np.ndarray | None = None
    """The part of each degree that goes to nodes held at zero, if any does."""

    @property
    def size(self) -> int:
        return self.graph.size

    @cached_property
    def root_mass(self) -> np.ndarray:
        return np.ones(self.size) if self.mass is None else np.sqrt(self.mass)

    @cached_property
    def diagonal(self) -> np.ndarray:
        return self.degrees if self.mass is None else self.degrees / self.mass

    @cached_property
    def norm_bound(self) -> float:
        """No eigenvalue is larger (Gershgorin, on the rows of M⁻¹(D − W))."""
        return 2 * float(self.diagonal.max())

    @cached_property
    def null_vectors(self) -> np.ndarray:
        """The unit null vector of a connected graph, as a block; none if it leaks."""
        if self.leak is not None:
            return np.empty((0, self.size))
        return (self.root_mass / np.linalg.norm(self.root_mass))[None]

    @cached_property
    def _sides(self) -> np.ndarray | None:
        """t in A = diagonal − t W t, or None for 1."""
        return None if self.mass is None else 1 / self.root_mass

    def apply(self, block: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        result = np.empty(block.shape) if out is None else out
        sides, diagonal = self._sides, self.diagonal
        neighbor_sums = self.graph.product(block if sides is None else block * sides)

        def fill(span: slice) -> None:
            sums = neighbor_sums(span)
            if sides is not None:
                sums *= sides[span]
            np.multiply(block[:, span], diagonal[span], out=result[:, span])
            result[:, span] -= sums

        each(fill, spans(self.size))
        return result

    def matrix_of_weights(self) -> sparse.csr_array:
        """The diagonal less A."""
        weights = self.graph.adjacency()
        return weights if self._sides is None else scaled_on_both_sides(weights, self._sides)

    def operator(self) -> Operator:
        if not isinstance(self.graph, DenseGraph):
            return Operator(self.matrix_of_weights(), self.diagonal)
        weights, sides = self.graph.weights, self._sides
        if sides is not None:
            weights = weights * sides
            weights *= sides[:, None]
        return Operator(weights, self.diagonal)

    def matrix(self, shift: np.ndarray | float = 0) -> sparse.csr_array:
        places = np.arange(self.size + 1, dtype=np.int32)
        diagonal = sparse.csr_array((self.diagonal + shift, places[:-1], places))
        return narrow_indices(diagonal - self.matrix_of_weights())

    def dense(self) -> np.ndarray:
        matrix = -self.operator().weights
        matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
        np.fill_diagonal(matrix, self.diagonal)
        return matrix

    def edge_differences(self, block: np.ndarray) -> Iterator[np.ndarray]:
        """Rows, in batches, of a B with BᵀB = block A blockᵀ, made without cancellation."""
        edges = sparse.triu(self.graph.adjacency(), format="coo")
        values = np.ascontiguousarray((block / self.root_mass).T)
        for span in spans(edges.nnz):
            differences = values[edges.row[span]] - values[edges.col[span]]
            yield differences * np.sqrt(edges.data[span, None])
        if self.leak is not None:
            yield values * np.sqrt(self.leak[:, None])

    def restricted(self, nodes: np.ndarray, leak: np.ndarray | None = None) -> "Laplacian":
        """The operator on some ascending nodes: whole components, unless a `leak` is given."""
        leak = self.leak if leak is None else leak
        return Laplacian(
            self.graph.subgraph(nodes),
            self.degrees[nodes],
            None if self.mass is None else self.mass[nodes],
            self.walk,
            leak[nodes] if leak is not None and leak[nodes].any() else None,
        )

    def held_at_zero_outside(self, nodes: np.ndarray) -> "Laplacian":
        """Dirichlet conditions: the rows and columns of all other nodes are deleted."""
        deleted = np.ones(self.size)
        deleted[nodes] = 0
        return self.restricted(nodes, neighbor_sums(self.graph, deleted))
