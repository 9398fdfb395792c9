"""How well an embedding keeps neighbours (Venna and Kaski)."""

import numpy as np

from eigensweep.graphs.search import nearest_neighbors, squared_distances_to, target_spans

MOST_SCORED = 2000


def neighbor_scores(
    points: np.ndarray, embedding: np.ndarray, neighbors: int = 10
) -> tuple[float, float]:
    """Trustworthiness, which falls with false neighbours, and continuity, with lost ones.

    Beyond 2,000 points it is the mean over that many of them, each still ranked among all.
    """
    size = len(points)
    k = min(neighbors, (size - 1) // 2)
    scored = np.random.default_rng(0).permutation(size)[:MOST_SCORED]

    def score(judge: np.ndarray, claim: np.ndarray) -> float:
        claimed, measure = nearest_neighbors(claim, k, scored)[1], squared_distances_to(judge)
        penalty = 0
        for span in target_spans(len(scored), judge):
            rows = zip(scored[span], claimed[span], measure(judge[scored[span]]), strict=True)
            for point, near, squares in rows:
                squares[point] = np.inf
                nearer = np.sort(squares[squares < squares[near].max()])
                penalty += (1 + nearer.searchsorted(squares[near]) - k).clip(0).sum()
        return float(1 - 2 * penalty / (len(scored) * k * (2 * size - 3 * k - 1)))

    return score(points, embedding), score(embedding, points)
