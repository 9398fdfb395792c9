"""Turn a user's graph into a checked adjacency matrix."""

import logging
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

logger = logging.getLogger(__name__)

# w_ij and w_ji may differ by this fraction: a computed matrix is symmetric only up to rounding.
SYMMETRY_TOLERANCE = 1e-10


@dataclass(frozen=True)
class NamedGraph:
    ids: list[str]
    weights: sparse.csr_array
    summary: str = ""
    """Of a graph from a file: what was read, and what was left out."""


def named(graph: Any) -> NamedGraph:
    weights, nodes = as_adjacency(graph)
    return NamedGraph(list(map(str, nodes)), weights)


def as_adjacency(graph: Any) -> tuple[sparse.csr_array, Sequence[Hashable]]:
    """The symmetric, loop-free weights and the node ids of any graph that a user may pass."""
    nodes: Sequence[Hashable]
    if hasattr(graph, "is_multigraph"):
        nodes = list(graph)
        weights = square_matrix(_networkx_weights(graph, nodes), "the graph")
    elif hasattr(graph, "ids") and hasattr(graph, "weights"):
        weights, nodes = square_matrix(graph.weights, "the graph"), graph.ids
    else:
        weights = square_matrix(graph, "the adjacency matrix")
        nodes = range(weights.shape[0])
    return checked_weights(weights, nodes), nodes


def square_matrix(matrix: Any, name: str) -> sparse.csr_array:
    """A float64 copy in canonical sparse form."""
    try:
        array = matrix if sparse.issparse(matrix) else np.asarray(matrix)
        if np.iscomplexobj(array):
            raise ValueError("it is complex")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None
    if array.ndim != 2 or array.shape[0] != array.shape[1] or array.shape[0] == 0:
        raise ValueError(f"{name} must be square with at least one node, not {array.shape}")
    result = sparse.csr_array(array, copy=True)
    result.sum_duplicates()
    return result


def checked_weights(weights: sparse.csr_array, nodes: Sequence[Hashable]) -> sparse.csr_array:
    """Refuse weights, in canonical form, that no undirected graph has, and drop loops."""
    least = weights.data.min(initial=1)
    if not (least >= 0 and weights.data.max(initial=1) < np.inf):
        entries = weights.tocoo()
        wrong = np.argmin(np.isfinite(entries.data) & (entries.data >= 0))
        i, j, value = entries.row[wrong], entries.col[wrong], entries.data[wrong]
        raise ValueError(
            f"the weight at ({nodes[i]!r}, {nodes[j]!r}) is {value}: "
            "weights must be finite and not negative"
        )
    if loops := np.count_nonzero(weights.diagonal()):
        logger.warning("Dropped %d loop(s): a Laplacian does not depend on them.", loops)
        weights.data[weights.tocoo().row == weights.indices] = 0
    if loops or not least:
        weights.eliminate_zeros()
    by_columns = weights.tocsc()
    arrays = [(matrix.indptr, matrix.indices, matrix.data) for matrix in (weights, by_columns)]
    if not all(map(np.array_equal, *arrays)):
        excess = (weights - by_columns.T - SYMMETRY_TOLERANCE * weights).tocoo()
        if excess.data.max() > 0:
            worst = excess.data.argmax()
            i, j = excess.row[worst], excess.col[worst]
            raise ValueError(
                f"the graph is not symmetric: the weight at ({nodes[i]!r}, {nodes[j]!r}) is "
                f"{weights[i, j]}, and at ({nodes[j]!r}, {nodes[i]!r}) it is {weights[j, i]}"
            )
        weights = (weights + weights.T) / 2
    return narrow_indices(weights)


def from_edges(
    first: np.ndarray, second: np.ndarray, weights: np.ndarray, size: int
) -> sparse.csr_array:
    """The adjacency matrix of edges given once each. Its rows are left unsorted, for speed."""
    both = sparse.coo_array(
        (np.tile(weights, 2), (np.append(first, second), np.append(second, first))), (size, size)
    )
    both.has_canonical_format = True
    return narrow_indices(both.tocsr())


def narrow_indices(matrix: sparse.csr_array) -> sparse.csr_array:
    """The same matrix with 32-bit indices, which SuperLU and PyAMG insist on."""
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    return matrix


def _networkx_weights(graph: Any, nodes: Sequence[Hashable]) -> sparse.coo_array:
    index = {node: i for i, node in enumerate(nodes)}
    edges = []
    for a, b, weight in graph.edges(data="weight", default=1):
        try:
            valid = float(weight) >= 0
        except (TypeError, ValueError):
            valid = False
        # Checked edge by edge, since a parallel edge could hide a negative weight in the sum.
        if not valid:
            raise ValueError(
                f"the weight at ({a!r}, {b!r}) is {weight!r}: weights must be numbers, not negative"
            )
        edges.append((index[a], index[b], float(weight)))
    table = np.array(edges).reshape(-1, 3)
    matrix = sparse.coo_array((table[:, 2], table[:, :2].T.astype(int)), shape=(len(nodes),) * 2)
    return matrix if graph.is_directed() else matrix + matrix.T
