"""Checked input for the kernel functions, and dense results put together by component."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sized
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eigensweep.checks import positive_number, real_array, require_memory
from eigensweep.graphs.adjacency import (
    SYMMETRY_TOLERANCE,
    as_adjacency,
    checked_weights,
    square_matrix,
)
from eigensweep.graphs.graph import is_connected
from eigensweep.graphs.ids import rows_of
from eigensweep.threads import spans

Weights: TypeAlias = np.ndarray | sparse.csr_array
TILE = 128
# A Laplacian with more of its entries filled than this is handled as a dense one.
DENSE_FILL = 0.1


def tiles(size: int) -> Iterator[tuple[slice, slice]]:
    """The upper triangle in squares, each small enough to transpose within the cache."""
    parts = spans(size, TILE)
    return ((rows, columns) for i, rows in enumerate(parts) for columns in parts[i:])


def mirror_upper(matrix: np.ndarray) -> None:
    for rows, columns in tiles(len(matrix)):
        tile = matrix[rows, columns]
        matrix[columns, rows] = np.triu(tile) + np.triu(tile, 1).T if rows == columns else tile.T


def require_dense(size: int, advice: str = "Use a smaller graph") -> None:
    require_memory(40 * size**2, f"a dense result for {size:,} nodes", advice)


def dense_square(matrix: Any, name: str, check_finite: bool = True) -> np.ndarray:
    if sparse.issparse(matrix):
        require_dense(max(matrix.shape))
        matrix = matrix.toarray()
    array = real_array(matrix, name, check_finite)
    if array.ndim != 2 or array.shape[0] != array.shape[1] or not array.size:
        raise ValueError(f"{name} must be a square matrix, not one of shape {array.shape}")
    return array


def asymmetry(matrix: np.ndarray) -> tuple[int, int] | None:
    """An entry that differs from its mirror image by more than rounding."""
    allowed = None
    for rows, columns in tiles(len(matrix)):
        if not np.array_equal(matrix[rows, columns], mirror := matrix[columns, rows].T):
            allowed = allowed or SYMMETRY_TOLERANCE * np.abs(matrix).max()
            if len(wrong := np.argwhere(np.abs(matrix[rows, columns] - mirror) > allowed)):
                i, j = wrong[0].tolist()
                return rows.start + i, columns.start + j
    return None


def dense_symmetric(matrix: Any, name: str, check_finite: bool = True) -> np.ndarray:
    array = dense_square(matrix, name, check_finite)
    if entry := asymmetry(array):
        raise ValueError(
            f"{name} is not symmetric: entry {entry} is {array[entry]}, and entry {entry[::-1]} "
            f"is {array[entry[::-1]]}"
        )
    return array


def node_rows(laplacian: Any, given: Any, size: int, name: str, paired: bool = False) -> np.ndarray:
    """A graph with ids is asked by id, and a matrix by row number."""
    if (ids := _ids(laplacian)) is not None:
        if not paired:
            return rows_of(ids, given, name)
        pairs = list(given) if isinstance(given, Iterable) else [given]
        if any(isinstance(p, str) or not isinstance(p, Sized) or len(p) != 2 for p in pairs):
            raise ValueError(f"{name} must be a list of pairs of nodes")
        return rows_of(ids, (node for pair in pairs for node in pair), name).reshape(-1, 2)
    array = np.asarray(given)
    if array.dtype.kind not in "iu" or not array.ndim or array.shape[1:] != (2,) * paired:
        raise ValueError(f"{name} must be a list of {'pairs of ' * paired}row numbers")
    if len(wrong := array[(array < 0) | (array >= size)]):
        raise ValueError(f"{name} has {wrong[0]}, and the rows are 0 to {size - 1}")
    return array


def _ids(graph: Any) -> list[Hashable] | None:
    if hasattr(graph, "is_multigraph"):
        return list(graph)
    return graph.ids if hasattr(graph, "ids") and hasattr(graph, "weights") else None


def weights_of(laplacian: Any) -> Weights:
    """A fresh W from the Laplacian D − W, or from a graph with ids."""
    if _ids(laplacian) is not None:
        return as_adjacency(laplacian)[0]
    name, weights = "the Laplacian", None
    if not sparse.issparse(laplacian):
        # The row sums will show any entry that is not finite.
        laplacian = dense_square(laplacian, name, check_finite=False)
        if np.count_nonzero(laplacian[::8]) > DENSE_FILL * laplacian[::8].size:
            weights = -dense_symmetric(laplacian, name, check_finite=False)
            degrees = -weights.diagonal()
            np.fill_diagonal(weights, 0)
    if weights is None:
        weights = -square_matrix(laplacian, name)
        degrees = -real_array(weights.diagonal(), f"the diagonal of {name}")
        weights = weights + sparse.diags_array(degrees, format="csr")
    if weights.min() < 0:
        i, j = divmod(int(weights.argmin()), len(degrees))
        raise ValueError(
            f"entry ({i}, {j}) of {name} is {-weights[i, j]}: off the diagonal, D − W is never "
            "positive. Is this an adjacency matrix?"
        )
    if sparse.issparse(weights):
        weights = checked_weights(weights, range(len(degrees)))
    sums = degrees - weights @ np.ones(len(degrees))
    # Loose enough for a Laplacian that was made in single precision.
    if (wrong := ~np.isfinite(sums) | (np.abs(sums) > 1e-5 * np.abs(degrees))).any():
        row = wrong.argmax()
        raise ValueError(
            f"row {row} of {name} sums to {sums[row]:g}, and those of D − W sum to zero"
        )
    return weights


def inverse_beta(beta: Any) -> float:
    if not 1e-100 <= positive_number(beta, "beta") <= 1e100:
        raise ValueError(f"beta must be from 1e-100 to 1e100, not {beta}")
    return 1 / float(beta)


def components(weights: Weights) -> Iterator[tuple[np.ndarray, Weights]]:
    """The nodes and the weights of each component."""
    if isinstance(weights, np.ndarray) and is_connected(weights):
        yield np.arange(len(weights)), weights
        return
    count, labels = connected_components(sparse.csr_array(weights), connection="strong")
    order = np.argsort(labels, kind="stable")
    for nodes in np.split(order, np.cumsum(np.bincount(labels))[:-1]):
        yield nodes, weights if count == 1 else weights[nodes][:, nodes]


def by_component(
    weights: Weights,
    block: Callable[[Weights], np.ndarray],
    between: float,
    advice: str = "Use a smaller graph",
) -> np.ndarray:
    """The matrix with a `block` for each component, and the value `between` elsewhere."""
    size = weights.shape[0]
    require_dense(size, advice)
    result = np.empty((0, 0))
    for nodes, part in components(weights):
        if len(nodes) == size:
            return block(part)
        result = result if result.size else np.full((size, size), between, dtype=float)
        result[np.ix_(nodes, nodes)] = block(part)
    return result
