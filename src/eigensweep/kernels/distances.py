"""Distances between a graph's nodes, and between kernels and distances."""

import math
from typing import Any

import numpy as np

from eigensweep.kernels.grounded import Grounded, ground, log_inverse
from eigensweep.kernels.matrices import (
    Weights,
    by_component,
    components,
    dense_symmetric,
    inverse_beta,
    node_rows,
    require_dense,
    weights_of,
)
from eigensweep.kernels.solves import ADVICE, pair_distances

# Smaller entries of a kernel may have passed through underflow on the way.
LEAST_TRUSTED = 1e-200


def bilinear_dists(kernel: Any) -> np.ndarray:
    """K_ii + K_jj − 2K_ij: squared Euclidean distances, if K is positive semidefinite.

    Parameters
    ----------
    kernel : (n, n) array or sparse matrix
        Symmetric.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> float(bilinear_dists([[2, 1], [1, 2]])[0, 1])
    2.0
    """
    return _bilinear(dense_symmetric(kernel, "the kernel"))


def bilinear_kern(distances: Any) -> np.ndarray:
    """The kernel with zero row sums that has these `bilinear_dists`.

    Parameters
    ----------
    distances : (n, n) array
        Symmetric, and squared.

    Returns
    -------
    array of shape (n, n)

    Examples
    --------
    >>> bilinear_kern([[0, 2], [2, 0]])[0]
    array([ 0.5, -0.5])
    """
    distances = dense_symmetric(distances, "the distances")
    means = distances.mean(axis=0)
    return (np.add.outer(means, means) - distances - means.mean()) / 2


def _bilinear(kernel: np.ndarray) -> np.ndarray:
    return np.add.outer(kernel.diagonal(), kernel.diagonal()) - 2 * kernel


def _adjusted(part: Grounded) -> np.ndarray:
    """Uses u = 1 − eG1, whose differences would otherwise cancel when e is small."""
    sums = part.inverse.sum(axis=1) * math.sqrt(part.excess / part.total)
    return _bilinear(part.inverse) + np.subtract.outer(sums, sums) ** 2


def resistance(laplacian: Any, *, pairs: Any = None) -> np.ndarray:
    """Effective resistances (e_i − e_j)ᵀ L⁺ (e_i − e_j), infinite between components.

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    pairs : list of pairs of nodes, optional
        Solve for these alone, with no dense matrix. They are ids, or a matrix's row numbers.

    Returns
    -------
    array of shape (n, n), or (len(pairs),)

    Examples
    --------
    >>> float(resistance([[2, -2, 0], [-2, 6, -4], [0, -4, 4]])[0, 2].round(12))
    0.75
    """
    weights = weights_of(laplacian)
    if pairs is not None:
        return pair_distances(
            weights, 0, node_rows(laplacian, pairs, weights.shape[0], "pairs", paired=True)
        )
    return by_component(weights, lambda part: _adjusted(ground(part, 0)), np.inf, ADVICE)


def adjusted_forest_dists(laplacian: Any, beta: float = 1.0, *, pairs: Any = None) -> np.ndarray:
    """β (Q_ii + Q_jj − 2Q_ij) for the forest kernel Q. It tends to the resistance as β grows.

    Parameters
    ----------
    laplacian : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        D − W, whose weights are conductances.
    beta : float
        Positive; the larger, the farther the kernel reaches.
    pairs : list of pairs of nodes, optional
        Solve for these alone, with no dense matrix. They are ids, or a matrix's row numbers.

    Returns
    -------
    array of shape (n, n), or (len(pairs),)

    Examples
    --------
    >>> float(adjusted_forest_dists([[1, -1], [-1, 1]])[0, 1].round(3))
    0.667
    """
    excess, weights = inverse_beta(beta), weights_of(laplacian)
    if pairs is not None:
        return pair_distances(
            weights, excess, node_rows(laplacian, pairs, weights.shape[0], "pairs", paired=True)
        )
    require_dense(weights.shape[0], ADVICE)
    own, blocks = np.empty(weights.shape[0]), []
    for nodes, part in components(weights):
        grounded = ground(part, excess)
        own[nodes] = grounded.inverse.diagonal() + grounded.harmonic**2 / (excess * grounded.total)
        blocks.append((np.ix_(nodes, nodes), _adjusted(grounded)))
    distances = np.add.outer(own, own)
    for square, block in blocks:
        distances[square] = block
    return distances


def generalized_graph_dists(laplacian: Any, beta: float = 1.0) -> np.ndarray:
    """−ln(forest_correlation) · ln(e + β^(2/n)) · (β − 1)/ln β.

    It tends to the number of hops as β → 0 and, on a connected graph, to the resistance as β → ∞.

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
    >>> float(generalized_graph_dists([[1, -1], [-1, 1]], beta=1e-9)[0, 1].round(3))
    1.0
    """
    excess, weights = inverse_beta(beta), weights_of(laplacian)
    log_beta = math.log(beta)
    factor = np.logaddexp(1, 2 * log_beta / weights.shape[0])
    factor *= math.expm1(log_beta) / log_beta if log_beta else 1
    return factor * by_component(weights, lambda part: _log_distances(part, excess), np.inf)


def resistance_factor(beta: float, size: int) -> float:
    """Once β is large, the generalised distances on so many nodes are this times the resistances.

    It is n ln(e + β^(2/n)) / (2 ln β), which nears 1 only when β^(2/n) is well above e.
    """
    if beta <= 1:
        return math.nan
    return float(np.logaddexp(1, power := 2 * math.log(beta) / size)) / power


def _log_distances(weights: Weights, excess: float) -> np.ndarray:
    """−ln of the forest correlation, from whichever form keeps its digits."""
    part = ground(weights, excess)
    squares, falls = excess * _adjusted(part), excess * part.inverse.sum(axis=1)
    # Q's diagonal less a constant, which is all that would be left of it when β is large.
    offsets = excess * part.inverse.diagonal() + falls * (falls - 2) / part.total
    kernel = part.into_kernel()
    if kernel.min() > LEAST_TRUSTED:
        logs = np.log(kernel)
    else:
        logs = log_inverse(weights, np.full(len(kernel), excess))
    far, roots = _bilinear(logs) / 2, np.sqrt(kernel.diagonal())
    root_gaps = np.subtract.outer(offsets, offsets) / np.add.outer(roots, roots)
    shortfall = (squares - root_gaps**2) / (2 * np.outer(roots, roots))
    return np.where(far < 0.1, -np.log1p(-shortfall.clip(0, 0.5)), far)
