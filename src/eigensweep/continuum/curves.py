"""The limit of a graph on the circle or interval under an uneven density, by finite volumes."""

import numpy as np

from eigensweep.geometry.densities import density
from eigensweep.geometry.domain import Domain, Spectrum
from eigensweep.graphs.adjacency import from_edges
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.lowest import lowest_eigenpairs

# For a smooth density, eigenvalue number j is then right to (j / CELLS)², relatively.
CELLS = 2**14


def curve_spectrum(
    shape: Domain, uneven: str, powers: tuple[float, float], count: int, dirichlet: bool
) -> Spectrum:
    """The lowest eigenpairs of −(ρ^p u′)′ = λ ρ^q u."""
    (p, q), width, cells = powers, shape.volume / CELLS, np.arange(CELLS)
    middles = (cells + 0.5) / CELLS
    values = density(shape, uneven)(shape.place(middles[:, None]))
    values = values / values.mean()
    halves = 2 * values**p / width**2  # the conductance from a cell's middle to its end
    first = cells[: CELLS - shape.has_boundary]
    second = (first + 1) % CELLS
    weights = 1 / (1 / halves[first] + 1 / halves[second])
    graph = StoredGraph(from_edges(first, second, weights, CELLS))
    leak = halves * np.isin(cells, [0, CELLS - 1]) * dirichlet
    operator = Laplacian(graph, graph.degrees + leak, values**q, True, leak if dirichlet else None)
    pairs = lowest_eigenpairs(operator, count)

    def functions(points: np.ndarray) -> np.ndarray:
        shares = shape.along(points) / shape.volume
        return np.column_stack([np.interp(shares, middles, u) for u in pairs.vectors.T])

    return Spectrum(pairs.values, functions)
