"""How well an embedding keeps neighbours (Venna and Kaski)."""

import numpy as np
from scipy.spatial.distance import cdist

from eigensweep.threads import spans

MOST_SCORED = 2000


def neighbor_scores(
    points: np.ndarray, embedding: np.ndarray, neighbors: int = 10
) -> tuple[float, float]:
    """Trustworthiness, which falls with false neighbours, and continuity, with lost ones.

    Beyond 2,000 points it is the mean over that many of them, each still ranked among all.
    """
    size = len(points)
    k, scored = (
        min(neighbors, (size - 1) // 2),
        np.random.default_rng(0).permutation(size)[:MOST_SCORED],
    )
    penalties = np.zeros(2)
    for span in spans(len(scored), 1 + 2**20 // size):
        both = [cdist(space[scored[span]], space, "sqeuclidean") for space in (points, embedding)]
        for distances in both:
            distances[np.arange(len(distances)), scored[span]] = np.inf
        for side, (judge, claim) in enumerate((both, both[::-1])):
            claimed = np.take_along_axis(judge, claim.argpartition(k - 1)[:, :k], axis=1)
            ranks = 1 + np.array([np.count_nonzero(judge < c[:, None], axis=1) for c in claimed.T])
            penalties[side] += (ranks - k).clip(0).sum()
    first, second = 1 - 2 * penalties / (len(scored) * k * (2 * size - 3 * k - 1))
    return float(first), float(second)
