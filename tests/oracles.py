"""The literal dense formulas that the library is checked against."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gamma, gammainc


def radius_weights(points, radius, kernel="indicator"):
    distances, d = cdist(points, points), points.shape[1]
    if kernel == "indicator":
        weights = np.ones_like(distances) * gamma(d / 2 + 1) / (np.pi ** (d / 2) * radius**d)
    else:
        variance = radius**2 / 4
        weights = np.exp(-(distances**2) / (2 * variance)) / (2 * np.pi * variance) ** (d / 2)
        weights /= gammainc(d / 2, 2)
    return weights * (distances <= radius) * (1 - np.eye(len(points)))


def nearest_weights(points, neighbors, kernel="indicator"):
    distances = cdist(points, points)
    reach = np.sort(distances, axis=1)[:, neighbors]
    radii = np.maximum(reach[:, None], reach)
    weights = np.exp(-2 * (distances / radii) ** 2) if kernel == "gaussian" else 1
    return weights * (distances <= radii) * (1 - np.eye(len(points)))


def laplacian(weights, normalization="unnormalized"):
    degrees = weights.sum(axis=1)
    matrix = np.diag(degrees) - weights
    degrees[degrees == 0] = 1
    return {
        "unnormalized": matrix,
        "symmetric": matrix / np.sqrt(np.outer(degrees, degrees)),
        "random_walk": matrix / degrees[:, None],
    }[normalization]


def assert_lowest_pairs(pairs, weights, normalization="unnormalized"):
    """The values are LAPACK's to 1e-8, and the vectors have the residuals that they claim."""
    count = len(pairs.values)
    matrix = laplacian(weights, normalization)
    similar = laplacian(weights, normalization.replace("random_walk", "symmetric"))
    values = np.linalg.eigvalsh(similar)
    norm = values[-1] or 1
    np.testing.assert_allclose(pairs.values, values[:count], rtol=1e-8, atol=1e-13 * norm)
    residuals = np.linalg.norm(matrix @ pairs.vectors - pairs.vectors * pairs.values, axis=0)
    np.testing.assert_allclose(pairs.residuals, residuals, rtol=1e-3, atol=1e-12 * norm)
    assert residuals.max() <= 2e-6 * norm
    np.testing.assert_allclose(np.linalg.norm(pairs.vectors, axis=0), 1, rtol=1e-12)
    vectors = pairs.vectors
    if normalization == "random_walk":
        degrees = weights.sum(axis=1)
        vectors = vectors * np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
        vectors = vectors / np.linalg.norm(vectors, axis=0)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-9)
