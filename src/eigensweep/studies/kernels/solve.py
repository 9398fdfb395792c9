"""The matrices of a kernels study."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from eigensweep import kernels
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.normalizations import unnormalized
from eigensweep.kernels.distances import resistance_factor
from eigensweep.kernels.links import edge_resistances, nearest_and_missing
from eigensweep.kernels.matrices import components
from eigensweep.studies.kernels.settings import Matrices

BETAS = np.logspace(-5, 5, 21)
# Frames of the animation have at most this many nodes a side.
MOST_DRAWN = 300
NEAREST, MISSING = 10, 1000


def solve(weights: sparse.csr_array, settings: Matrices) -> dict[str, np.ndarray]:
    """What depends on one β; with none, what spans all β. A list's column is `list/column`."""
    if (beta := settings.beta) is None:
        lists = {"edge_resistances": edge_resistances(weights)}
    else:
        nearest, missing = nearest_and_missing(weights, beta, NEAREST, MISSING)
        lists = {"nearest": nearest, "missing_links": missing}
    columns = {f"{name}/{key}": each[key] for name, each in lists.items() for key in each}
    return columns | (_matrices(weights, beta) if settings.are_whole else {})


def _matrices(weights: sparse.csr_array, beta: float | None) -> dict[str, np.ndarray]:
    laplacian = unnormalized(StoredGraph(weights)).matrix()
    parts = [nodes for nodes, _ in components(weights)]
    if beta is None:
        return _limits(laplacian, max(parts, key=len))
    correlation = kernels.forest_correlation(laplacian, beta)
    # No threshold joins what has no path, so each component gets its own.
    recovered = np.zeros(weights.shape, dtype=bool)
    for square in (np.ix_(nodes, nodes) for nodes in parts):
        recovered[square] = kernels.threshold_connected(correlation[square])
    return {
        "forest": kernels.forest(laplacian, beta),
        "correlation": correlation,
        "forest_distances": kernels.adjusted_forest_dists(laplacian, beta),
        "generalized_distances": kernels.generalized_graph_dists(laplacian, beta),
        "recovered": recovered,
    }


def _limits(laplacian: sparse.csr_array, nodes: np.ndarray) -> dict[str, np.ndarray]:
    """The generalised distances in the largest component, between their two limits."""
    resistance, largest = kernels.resistance(laplacian), laplacian[nodes][:, nodes]
    ends = dijkstra(abs(largest), unweighted=True), resistance[np.ix_(nodes, nodes)]
    drawn = np.unique(np.linspace(0, len(nodes) - 1, MOST_DRAWN).astype(int))
    square, frames, gaps = np.ix_(drawn, drawn), [], []
    for beta in BETAS:
        distances = kernels.generalized_graph_dists(largest, beta)
        frames.append(distances[square])
        targets = *ends, ends[1] * resistance_factor(beta, len(nodes))
        gaps.append([np.linalg.norm(distances - end) / np.linalg.norm(end) for end in targets])
    return {
        "resistance": resistance,
        "betas": BETAS,
        "size": np.array(len(nodes)),
        "gaps": np.array(gaps),
        "drawn": nodes[drawn],
        "frames": np.array(frames),
        "ends": np.array([end[square] for end in ends]),
    }
