"""Plain measures of a node's surroundings, which describe roles and set the bar for them."""

import numpy as np
from scipy import sparse

NAMES = ("degree", "neighbor_degree", "clustering")


def node_statistics(weights: sparse.csr_array) -> np.ndarray:
    """Columns for `NAMES`: weighted degrees, and the share of a node's neighbours' pairs joined."""
    degrees, counts = weights.sum(axis=1), np.diff(weights.indptr)
    # With each edge directed to its busier end, a hub makes no dense product.
    ranks = np.argsort(np.argsort(counts, kind="stable"))
    first, second = weights.nonzero()
    up = ranks[first] < ranks[second]
    edges = sparse.csr_array((np.ones(up.sum()), (first[up], second[up])), weights.shape)
    ends, middles = (edges @ edges).multiply(edges), (edges.T @ edges).multiply(edges)
    triangles = ends.sum(axis=0) + ends.sum(axis=1) + middles.sum(axis=1)
    # Products of large weights would overflow, and a power of two changes no digit.
    scaled = np.ldexp(degrees, -np.frexp(degrees.max())[1])
    neighbors = weights @ scaled / np.where(counts, scaled, 1)
    return np.c_[degrees, neighbors, 2 * triangles / (counts * (counts - 1.0)).clip(1)]


def _standardized(columns: np.ndarray) -> np.ndarray:
    """A column that varies only by rounding stays at zero."""
    return ((columns - columns.mean(axis=0)) / columns.std(axis=0).clip(1e-3)).round(8)


def _logarithm(degrees: np.ndarray, weights: sparse.csr_array) -> np.ndarray:
    return np.log1p(degrees / np.median(weights.data))


def standard_statistics(weights: sparse.csr_array) -> np.ndarray:
    """`node_statistics` with the degrees as logarithms, each at mean 0 and variance 1."""
    columns = node_statistics(weights)
    columns[:, :2] = _logarithm(columns[:, :2], weights)
    return _standardized(columns)


def with_statistics(rows: np.ndarray, weights: sparse.csr_array) -> np.ndarray:
    """An embedding beside the three statistics. It weighs as much as one of them.

    On real networks nearly all of GraphWave's variance follows the degree, so clusters of it alone
    are bands of degree.
    """
    centred = rows - rows.mean(axis=0)
    return np.c_[
        centred / max(centred.var(axis=0).sum() ** 0.5, 1e-6), standard_statistics(weights)
    ]


def degree_profile(weights: sparse.csr_array) -> np.ndarray:
    """A node's log degree, and the least, greatest, mean and deviation of its neighbours'."""
    own, counts = _logarithm(weights.sum(axis=1), weights), np.diff(weights.indptr)
    theirs, starts = own[weights.indices], weights.indptr[:-1][counts > 0]
    profile = np.zeros((len(own), 4))
    low, high, sums = (join.reduceat(theirs, starts) for join in (np.minimum, np.maximum, np.add))
    means = sums / (counts := counts[linked := counts > 0])
    squares = np.add.reduceat((theirs - means.repeat(counts)) ** 2, starts)
    profile[linked] = np.c_[low, high, means, np.sqrt(squares / counts)]
    return _standardized(np.c_[own, profile])
