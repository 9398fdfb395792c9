"""Merge the copies of a point, which can have only one cell."""

import numpy as np

# Of the whole extent: points that round to the same multiple of this are one.
GRAIN = 2.0**-26


def distinct_points(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows where each point first occurs, in order, and each row's place among those."""
    offsets = points - points[0]
    steps = np.rint(offsets / (GRAIN * np.abs(offsets).max() or 1)).astype(np.int64)
    # Sorting a 64-bit hash of each row is ten times as quick as sorting the rows.
    hashes = steps @ np.random.default_rng(0).integers(2**63, size=points.shape[1])
    _, first, numbers = np.unique(hashes, return_index=True, return_inverse=True)
    ranked = first.argsort()
    return first[ranked], ranked.argsort()[numbers]
