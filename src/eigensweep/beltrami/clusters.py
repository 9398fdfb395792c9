"""Spectral clusters: their number from the eigengap, and their members from the eigenvectors."""

import numpy as np
from scipy import linalg

ROUNDS = 100


def eigengap_count(values: np.ndarray, of_shape: bool) -> int:
    """The c, at least 2 and the number of components, with the widest gap after a root of λ_c.

    A plain difference favours the last gap, and a ratio the first, however small both are. A
    network takes the square root. A shape takes the fourth: its parts may be strands, whose own
    frequencies √λ are evenly spaced and would compete with the gap.
    """
    least = max(2, int(np.count_nonzero(values == 0)))
    if len(values) <= least:
        return len(values)
    return least + int(np.argmax(np.diff(values[least - 1 :] ** (0.25 if of_shape else 0.5))))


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
