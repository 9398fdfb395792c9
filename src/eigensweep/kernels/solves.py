"""Chosen columns and pairs from sparse solves, for graphs too large for a dense result.

The notation is that of `grounded`, with unit mass.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from eigensweep.checks import require_memory
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.kernels.matrices import Weights, components
from eigensweep.solvers.algebraic import algebraic_methods, jacobi

ADVICE = (
    "Sparse solves give chosen parts: forest(L, beta, columns=…), "
    "adjusted_forest_dists(L, beta, pairs=…) and resistance(L, pairs=…)"
)


class _Component:
    def __init__(self, weights: sparse.csr_array, excess: float, solves: int) -> None:
        graph, self.size = StoredGraph(weights), weights.shape[0]
        self.node = int(graph.degrees.argmax())
        # Deleting the node might split the graph. Tying it to zero with a finite weight changes a
        # solution only by a multiple of u, which `grounded` takes out again.
        self.excess = excess
        leak = excess + (graph.degrees[self.node] or 1) * self.unit(self.node)
        self.system = Laplacian(graph, graph.degrees + leak, leak=leak)
        self.precondition = (
            next(algebraic_methods(self.system, solves)) if self.size > 1 else jacobi
        )(self.system)
        tied = self.solve(self.unit(self.node))
        self.harmonic = tied / tied[self.node]

    def unit(self, node: int) -> np.ndarray:
        return (np.arange(self.size) == node).astype(float)

    def solve(self, right: np.ndarray) -> np.ndarray:
        def precondition(vector: np.ndarray) -> np.ndarray:
            self.precondition(block := vector.reshape(1, -1).copy())
            return block[0]

        shape = (self.size, self.size)
        system = LinearOperator(
            shape, lambda v: self.system.apply(v.reshape(1, -1))[0], dtype=float
        )
        solution, failed = cg(
            system,
            right,
            rtol=1e-12,
            maxiter=5000,
            M=LinearOperator(shape, precondition, dtype=float),
        )
        if failed:
            raise np.linalg.LinAlgError("the sparse solve did not converge")
        return solution

    def grounded(self, right: np.ndarray) -> np.ndarray:
        """G times a vector."""
        solution = self.solve(right)
        return solution - solution[self.node] * self.harmonic

    def column(self, node: int) -> np.ndarray:
        share = self.harmonic[node] / self.harmonic.sum()
        return self.excess * self.grounded(self.unit(node)) + share * self.harmonic

    def distance(self, first: int, second: int) -> float:
        potential = self.grounded(self.unit(first) - self.unit(second))
        drift = self.excess * potential.sum() ** 2 / self.harmonic.sum()
        return potential[first] - potential[second] + drift


def _indices(given: Any, size: int, name: str, shape: tuple[int, ...]) -> np.ndarray:
    array = np.asarray(given)
    if array.dtype.kind not in "iu" or array.ndim != len(shape) + 1 or array.shape[1:] != shape:
        raise ValueError(f"{name} must be a list of {'pairs of ' * len(shape)}row numbers")
    if len(wrong := array[(array < 0) | (array >= size)]):
        raise ValueError(f"{name} has {wrong[0]}, and the rows are 0 to {size - 1}")
    return array


def _touched(
    weights: Weights, excess: float, wanted: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, _Component]]:
    """For each component with a wanted node: its nodes, which of `wanted` are in it, its solver."""
    for nodes, part in components(sparse.csr_array(weights)):
        if (inside := np.isin(wanted, nodes)).any():
            yield nodes, inside, _Component(sparse.csr_array(part), excess, int(inside.sum()))


def forest_columns(weights: Weights, excess: float, columns: Any) -> np.ndarray:
    size = weights.shape[0]
    columns = _indices(columns, size, "columns", ())
    require_memory(8 * size * len(columns), f"{len(columns):,} columns", "Ask for fewer")
    result = np.zeros((size, len(columns)))
    for nodes, inside, component in _touched(weights, excess, columns):
        for place in np.flatnonzero(inside):
            result[nodes, place] = component.column(nodes.searchsorted(columns[place]))
    return result


def pair_distances(weights: Weights, excess: float, pairs: Any) -> np.ndarray:
    """The adjusted forest distance; with no excess, the resistance."""
    pairs = _indices(pairs, weights.shape[0], "pairs", (2,))
    result = np.zeros(len(pairs))
    for nodes, inside, component in _touched(weights, excess, pairs):
        for place in np.flatnonzero(inside.any(axis=1)):
            ends = nodes.searchsorted(pairs[place, inside[place]])
            if len(ends) == 2:
                result[place] = component.distance(*ends)
            else:
                result[place] += component.column(ends[0])[ends[0]] / excess if excess else np.inf
    return result
