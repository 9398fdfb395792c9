"""Kernels on a graph's nodes. Each takes the Laplacian D − W, whose weights are conductances."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from eigensweep.checks import positive_number
from eigensweep.kernels.grounded import ground
from eigensweep.kernels.matrices import Weights, by_component, inverse_beta, node_rows, weights_of
from eigensweep.kernels.solves import ADVICE, forest_columns


def forest(laplacian: Any, beta: float = 1.0, *, columns: Any = None) -> np.ndarray:
    """The forest kernel Q = (I + βL)⁻¹, which is doubly stochastic.

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    beta : float
        Positive; the larger, the farther the kernel reaches.
    columns : list of nodes, optional
        Solve for these alone, with no dense matrix. They are ids, or a matrix's row numbers.

    Returns
    -------
    array of shape (n, n), or (n, len(columns))

    Examples
    --------
    >>> forest([[1, -1], [-1, 1]]) * 3
    array([[2., 1.],
           [1., 2.]])
    """
    excess, weights = inverse_beta(beta), weights_of(laplacian)
    if columns is not None:
        return forest_columns(
            weights, excess, node_rows(laplacian, columns, weights.shape[0], "columns")
        )

    def block(part: Weights) -> np.ndarray:
        return ground(part, excess, overwrite=True).into_kernel()

    return by_component(weights, block, 0, ADVICE)


def forest_correlation(laplacian: Any, beta: float = 1.0) -> np.ndarray:
    """Q_ij / √(Q_ii Q_jj), for the forest kernel Q = (I + βL)⁻¹.

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    beta : float
        Positive; the larger, the farther the kernel reaches.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> float(forest_correlation([[1, -1], [-1, 1]])[0, 1].round(12))
    0.5
    """
    kernel = forest(laplacian, beta)
    roots = np.sqrt(kernel.diagonal())
    kernel /= np.outer(roots, roots)
    np.fill_diagonal(kernel, 1)
    return kernel


def heat(laplacian: Any, t: float = 1.0) -> np.ndarray:
    """The heat kernel exp(−tL).

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    t : float
        The time; positive.

    Returns
    -------
    array of shape (n, n)
        Its errors are relative to its largest entry.

    Examples
    --------
    >>> float(heat([[1, -1], [-1, 1]], t=np.log(2) / 2)[0, 0].round(12))
    0.75
    """
    time = positive_number(t, "t")

    def block(weights: Weights) -> np.ndarray:
        dense = sparse.csr_array(weights).toarray()
        degrees = dense.sum(axis=1)
        # Lift the constant vector clear of the rest and put its part back exactly: rounding in a
        # zero eigenvalue would grow with t.
        lift = 4 * degrees.max() / len(degrees)
        values, vectors = linalg.eigh(np.diag(degrees) - dense + lift, driver="evd")
        damped = vectors[:, :-1] * np.exp(-time * values[:-1].clip(0) / 2)
        return (damped @ damped.T + 1 / len(degrees)).clip(0)

    return by_component(weights_of(laplacian), block, 0)


def pagerank(laplacian: Any, alpha: float = 0.85) -> np.ndarray:
    """(1 − α)(I − αD⁻¹W)⁻¹. Row i is the PageRank of a walk that restarts at node i.

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    alpha : float
        The chance that a step does not restart, between 0 and 1.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> pagerank([[1, -1], [-1, 1]], alpha=0.5)[0].round(3)
    array([0.667, 0.333])
    """
    if positive_number(alpha, "alpha") >= 1:
        raise ValueError(f"alpha must be below 1, not {alpha}")

    def block(weights: Weights) -> np.ndarray:
        degrees = weights.sum(axis=1) if weights.shape[0] > 1 else np.ones(1)
        return ground(weights, (1 - alpha) / alpha, degrees).into_kernel() * degrees

    return by_component(weights_of(laplacian), block, 0)
