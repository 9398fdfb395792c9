"""Linear maps to a few coordinates: principal components, and scaling from landmarks."""

import numpy as np


def principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For rows with a mean of zero: the sums of squares, largest first, and the axes as columns."""
    if centred.shape[1] > len(centred):
        _, lengths, axes = np.linalg.svd(centred, full_matrices=False)
        return lengths**2, axes.T
    squares, axes = np.linalg.eigh(centred.T @ centred)
    return squares[::-1].clip(0), axes[:, ::-1]


def principal_components(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates along the first `count` axes, and each one's share of the variance.

    Both are padded with zeros if the points have fewer axes.
    """
    squares, axes = principal_axes(centred := points - points.mean(axis=0))
    missing = max(0, count - len(squares))
    coordinates = np.pad(centred @ axes[:, :count], [(0, 0), (0, missing)])
    return coordinates, np.pad(squares[:count] / (squares.sum() or 1), (0, missing))


def landmark_scaling(distances: np.ndarray, landmarks: np.ndarray, dimension: int) -> np.ndarray:
    """De Silva and Tenenbaum's classical scaling, from a row of distances for each landmark."""
    squares = distances**2
    squares -= squares[:, landmarks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-squares[:, landmarks] / 2)
    roots = np.sqrt(values.clip(1e-12 * values[-1]))
    return -squares.T @ (vectors / roots)[:, : -dimension - 1 : -1] / 2
