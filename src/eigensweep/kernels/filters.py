"""From a kernel back to a graph. A graph is a symmetric matrix of truth values."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching

from eigensweep.checks import real_array
from eigensweep.graphs.adjacency import square_matrix
from eigensweep.graphs.sinkhorn import sinkhorn_scaling
from eigensweep.kernels.matrices import dense_square, dense_symmetric, mirror_upper

# Entries this close, relatively, are taken to differ by rounding alone.
TIE = 1e-11


def threshold_value(kernel: Any, t: float) -> np.ndarray:
    """The graph of the off-diagonal entries that are at least `t`.

    Parameters
    ----------
    kernel : (n, n) array or sparse matrix
        Symmetric.
    t : float

    Returns
    -------
    bool array of shape (n, n)
        True where there is an edge.

    Examples
    --------
    >>> threshold_value([[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]], 0.6)[0]
    array([False,  True, False])
    """
    if real_array(t, "t").ndim:
        raise ValueError("t must be one number")
    return _at_least(dense_symmetric(kernel, "the kernel"), t)


def _at_least(kernel: np.ndarray, threshold: float) -> np.ndarray:
    graph = kernel >= threshold
    np.fill_diagonal(graph, False)
    mirror_upper(graph)
    return graph


def threshold_connected(kernel: Any) -> np.ndarray:
    """`threshold_value` at the largest threshold that leaves the graph connected.

    Parameters
    ----------
    kernel : (n, n) array or sparse matrix
        Symmetric.

    Returns
    -------
    bool array of shape (n, n)
        True where there is an edge.

    Examples
    --------
    >>> threshold_connected([[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]) * 1
    array([[0, 1, 0],
           [1, 0, 1],
           [0, 1, 0]])
    """
    kernel = dense_symmetric(kernel, "the kernel")
    # Prim's algorithm: the threshold is the weakest edge of a maximum spanning tree.
    ceiling, best = np.full(len(kernel), np.inf), np.full(len(kernel), -np.inf)
    node, weakest = 0, np.finfo(float).max
    for _ in range(len(kernel) - 1):
        ceiling[node] = -np.inf
        np.minimum(np.maximum(best, kernel[node], out=best), ceiling, out=best)
        node = int(best.argmax())
        weakest = min(weakest, best[node])
    return _at_least(kernel, weakest - TIE * abs(weakest))


def sinkhorn(kernel: Any) -> np.ndarray | sparse.csr_array:
    """The doubly stochastic matrix diag(r) K diag(c); sparse if K is.

    Parameters
    ----------
    kernel : (n, n) array or sparse matrix
        With no negative entry. One that has no such scaling is refused.

    Returns
    -------
    (n, n) array or sparse matrix

    Examples
    --------
    >>> sinkhorn([[8, 2], [2, 8]]).round(12)
    array([[0.8, 0.2],
           [0.2, 0.8]])
    """
    stored = sparse.issparse(kernel)
    matrix = (square_matrix if stored else dense_square)(kernel, "the kernel")
    size = matrix.shape[0]
    if (least := real_array(matrix.data if stored else matrix, "the kernel").min(initial=1)) < 0:
        raise ValueError(
            f"entry {divmod(int(matrix.argmin()), size)} is {least}, and none may be negative"
        )
    if stored or least == 0:
        _require_total_support(sparse.csr_array(matrix > 0))
    matrix = matrix / matrix.max()
    if (matrix != matrix.T).sum() == 0:
        rows = columns = sinkhorn_scaling(matrix.__matmul__, size)
    else:
        # The symmetric scaling of [[0, K], [Kᵀ, 0]] holds both.
        both = sinkhorn_scaling(lambda v: np.append(matrix @ v[size:], v[:size] @ matrix), 2 * size)
        rows, columns = both[:size], both[size:]
    if stored:
        return sparse.csr_array(sparse.diags_array(rows) @ matrix @ sparse.diags_array(columns))
    return matrix * np.outer(rows, columns)


def _require_total_support(pattern: sparse.csr_array) -> None:
    """A scaling exists exactly when each nonzero entry is in a permutation of nonzero entries."""
    refusal = "no doubly stochastic scaling exists: no permutation matrix fits the nonzero entries"
    row_of = maximum_bipartite_matching(pattern, perm_type="row")
    if (row_of < 0).any():
        raise ValueError(refusal)
    # With that permutation on the diagonal, any other differs from it by cycles.
    labels = connected_components(pattern[row_of], connection="strong")[1]
    rows, columns = pattern[row_of].nonzero()
    if (strays := labels[rows] != labels[columns]).any():
        stray = strays.argmax()
        raise ValueError(
            f"{refusal} and passes through entry ({row_of[rows[stray]]}, {columns[stray]})"
        )


def doubly_stochastic_filter(kernel: Any) -> np.ndarray:
    """The graph that `threshold_connected` keeps of the kernel's `sinkhorn` scaling.

    Parameters
    ----------
    kernel : (n, n) array or sparse matrix
        Symmetric.

    Returns
    -------
    bool array of shape (n, n)
        True where there is an edge.

    Examples
    --------
    >>> doubly_stochastic_filter([[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]) * 1
    array([[0, 1, 0],
           [1, 0, 1],
           [0, 1, 0]])
    """
    return threshold_connected(sinkhorn(dense_symmetric(kernel, "the kernel")))
