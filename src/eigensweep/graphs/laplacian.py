"""The graph Laplacian, in each normalisation, as one symmetric operator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.graph import Graph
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
        """The unit null vector of a connected graph, as a block."""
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
        weights, sides = self.graph.adjacency(), self._sides
        if sides is None:
            return weights
        values = weights.data * sides[weights.indices] * sides.repeat(np.diff(weights.indptr))
        return sparse.csr_array((values, weights.indices.copy(), weights.indptr), weights.shape)

    def matrix(self) -> sparse.csr_array:
        diagonal = sparse.diags_array(self.diagonal, format="csr")
        return narrow_indices(diagonal - self.matrix_of_weights())

    def dense(self) -> np.ndarray:
        matrix = self.matrix_of_weights().toarray()
        np.negative(matrix, out=matrix)
        np.fill_diagonal(matrix, self.diagonal)
        return matrix

    def edge_differences(self, block: np.ndarray) -> Iterator[np.ndarray]:
        """Rows, in batches, of a B with BᵀB = block A blockᵀ, made without cancellation."""
        edges = sparse.triu(self.graph.adjacency(), format="coo")
        values = np.ascontiguousarray((block / self.root_mass).T)
        for span in spans(edges.nnz):
            differences = values[edges.row[span]] - values[edges.col[span]]
            yield differences * np.sqrt(edges.data[span, None])

    def restricted(self, nodes: np.ndarray) -> "Laplacian":
        """The operator on whole components."""
        mass = None if self.mass is None else self.mass[nodes]
        return Laplacian(self.graph.subgraph(nodes), self.degrees[nodes], mass, self.walk)


def _degree_mass(degrees: np.ndarray) -> np.ndarray:
    # An isolated node is a component like any other: eigenvalue 0, on that node alone.
    return np.where(degrees > 0, degrees, 1.0)


def unnormalized(graph: Graph) -> Laplacian:
    """D − W."""
    return Laplacian(graph, graph.degrees)


def symmetric(graph: Graph) -> Laplacian:
    """D^(−1/2) (D − W) D^(−1/2)."""
    return Laplacian(graph, graph.degrees, _degree_mass(graph.degrees))


def random_walk(graph: Graph) -> Laplacian:
    """D⁻¹ (D − W)."""
    return Laplacian(graph, graph.degrees, _degree_mass(graph.degrees), walk=True)


NORMALIZATIONS: dict[str, Callable[[Graph], Laplacian]] = {
    "unnormalized": unnormalized,
    "symmetric": symmetric,
    "random_walk": random_walk,
}
