"""Chosen columns and pairs from sparse solves, for graphs too large for a dense result.

The notation is that of `grounded`, with unit mass.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from eigensweep.checks import require_memory
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.lanes import LANES
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.kernels.matrices import Weights, components
from eigensweep.solvers.linear import ConjugateGradients
from eigensweep.threads import spans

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
        tie = self.units(np.array([self.node]))
        leak = excess + (graph.degrees[self.node] or 1) * tie[:, 0]
        self.solve = ConjugateGradients(Laplacian(graph, graph.degrees + leak, leak=leak), solves)
        tied = self.solve(tie)[:, 0]
        self.harmonic = tied / tied[self.node]

    def units(self, nodes: np.ndarray) -> np.ndarray:
        return (np.arange(self.size)[:, None] == nodes).astype(float)

    def grounded(self, right: np.ndarray) -> np.ndarray:
        """G times some columns."""
        solution = self.solve(right)
        return solution - np.outer(self.harmonic, solution[self.node])

    def columns(self, nodes: np.ndarray) -> np.ndarray:
        """Of the forest kernel, for up to `LANES` nodes."""
        shares = self.harmonic[nodes] / self.harmonic.sum()
        return self.excess * self.grounded(self.units(nodes)) + np.outer(self.harmonic, shares)

    def distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        potentials, each = self.grounded(self.units(first) - self.units(second)), range(len(first))
        drifts = self.excess * potentials.sum(axis=0) ** 2 / self.harmonic.sum()
        return potentials[first, each] - potentials[second, each] + drifts


def _batches(chosen: np.ndarray) -> list[np.ndarray]:
    places = np.flatnonzero(chosen)
    return [places[span] for span in spans(len(places), LANES)]


def _touched(
    weights: Weights, excess: float, wanted: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, _Component]]:
    """For each component with a wanted node: its nodes, which of `wanted` are in it, its solver."""
    for nodes, part in components(sparse.csr_array(weights)):
        if (inside := np.isin(wanted, nodes)).any():
            yield nodes, inside, _Component(sparse.csr_array(part), excess, int(inside.sum()))


def forest_columns(weights: Weights, excess: float, columns: np.ndarray) -> np.ndarray:
    size = weights.shape[0]
    require_memory(8 * size * len(columns), f"{len(columns):,} columns", "Ask for fewer")
    result = np.zeros((size, len(columns)))
    for nodes, inside, component in _touched(weights, excess, columns):
        for places in _batches(inside):
            result[np.ix_(nodes, places)] = component.columns(nodes.searchsorted(columns[places]))
    return result


def pair_distances(weights: Weights, excess: float, pairs: np.ndarray) -> np.ndarray:
    """The adjusted forest distance; with no excess, the resistance."""
    result = np.zeros(len(pairs))
    for nodes, inside, component in _touched(weights, excess, pairs):
        for places in _batches(inside.sum(axis=1) == 2):
            result[places] = component.distances(*nodes.searchsorted(pairs[places]).T)
        for places in _batches(inside.sum(axis=1) == 1):
            ends = nodes.searchsorted(pairs[places][inside[places]])
            result[places] += (
                component.columns(ends)[ends].diagonal() / excess if excess else np.inf
            )
    return result
