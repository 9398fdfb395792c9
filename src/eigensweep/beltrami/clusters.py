"""Spectral clusters: their number from the eigengap, and their members from the eigenvectors."""

import numpy as np
from scipy import linalg

ROUNDS = 100


def eigengap_count(values: np.ndarray) -> int:
    """The number of components if several, else the c ≥ 2 with the largest λ_(c+1) / λ_c."""
    if (zeros := int(np.count_nonzero(values == 0))) > 1:
        return zeros
    if len(values) < 3:
        return len(values)
    return int(np.argmax(values[2:] / values[1:-1])) + 2


def spectral_clusters(vectors: np.ndarray) -> np.ndarray:
    """As many clusters as columns, numbered from 1 by falling size.

    The rows are grouped by direction (Ng, Jordan and Weiss). The first centres come from a pivoted
    QR factorisation (Damle, Minden and Ying), so nothing is left to chance.
    """
    count = vectors.shape[1]
    pivots = linalg.qr(vectors.T, mode="r", pivoting=True)[1][:count]
    rows = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-300)
    labels = (rows @ linalg.polar(vectors[pivots].T)[0]).argmax(axis=1)
    for _ in range(ROUNDS):
        sizes = np.bincount(labels, minlength=count)
        centres = np.array([np.bincount(labels, axis, count) for axis in rows.T]) / sizes.clip(1)
        nearest = (rows @ centres - np.square(centres).sum(axis=0) / 2).argmax(axis=1)
        if (nearest == labels).all():
            break
        labels = nearest
    return np.argsort(-np.bincount(labels), kind="stable").argsort()[labels] + 1
