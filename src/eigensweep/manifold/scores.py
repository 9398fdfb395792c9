"""How far an embedding can be trusted. Only `label_accuracy` needs labels."""

import numpy as np
from scipy import stats
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from eigensweep.graphs.search import nearest_neighbors, target_spans
from eigensweep.manifold.cloud import Cloud
from eigensweep.manifold.neighborhoods import Patches, nearest, without_shortcuts

MOST_SCORED = 2000
# Paths run through a graph with so many neighbours. About so many of them are compared.
PATH_NEIGHBORS, PATHS = 15, 400_000


def _sample(size: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(size)[:MOST_SCORED]


def neighbor_scores(
    points: np.ndarray | Cloud, embedding: np.ndarray, neighbors: int = 10
) -> tuple[float, float]:
    """Venna and Kaski's trustworthiness, which falls with false neighbours, and continuity, which
    falls with lost ones.

    Beyond 2,000 points it is the mean over that many of them, each still ranked among all.
    """
    size = len(points)
    k, scored = min(neighbors, (size - 1) // 2), _sample(size)

    def score(judge: Cloud, claim: Cloud) -> float:
        claimed, penalty = claim.nearest(k, scored)[1], 0
        for span in target_spans(len(scored), judge.points):
            rows = zip(scored[span], claimed[span], judge.squares_from(scored[span]), strict=True)
            for point, near, squares in rows:
                squares[point] = np.inf
                nearer = np.sort(squares[squares < squares[near].max()])
                penalty += (1 + nearer.searchsorted(squares[near]) - k).clip(0).sum()
        return float(1 - 2 * penalty / (len(scored) * k * (2 * size - 3 * k - 1)))

    before, after = points if isinstance(points, Cloud) else Cloud(points), Cloud(embedding)
    return score(before, after), score(after, before)


class Geodesics:
    """The lengths of paths among a sample of the points, along their 15-neighbour graph.

    On a sheet it lacks the edges across folds, which would count against a right unrolling.
    """

    def __init__(self, given: Cloud, *, every_pair: bool = False) -> None:
        (cloud, copy_of), size = given.distinct(), len(given)
        # The number of sources decides both the time and the scatter.
        sources = size if every_pair else int(np.clip(10**6 // size, 100, PATHS**0.5))
        self.sample = np.arange(size) if every_pair else _sample(size)[: PATHS // sources]
        self.lengths = np.zeros((1, 1))
        if len(cloud) > 1:
            near, nodes = nearest(cloud, PATH_NEIGHBORS), copy_of[self.sample]
            if Patches(cloud.points).thin_dimension(2) == 2:
                near = without_shortcuts(cloud.points, near, 2)
            graph = near.graph(near.distances)
            self.lengths = np.array([dijkstra(graph, indices=i)[nodes] for i in nodes[:sources]])

    def order(self, embedding: np.ndarray) -> float:
        """Spearman's correlation with the distances in the embedding. Tears and folds lower it.

        Pairs that no path joins are left out.
        """
        joined = np.isfinite(self.lengths) & (self.lengths > 0)
        if not joined.any():
            return np.nan
        places = embedding[self.sample]
        pair = self.lengths[joined], cdist(places[: len(joined)], places)[joined]
        return float(stats.spearmanr(*pair).statistic) if all(map(np.ptp, pair)) else 0.0


def spread(embedding: np.ndarray) -> float:
    """The least share of an axis that the middle 96% of the points span. Outliers lower it."""
    low, high = np.quantile(embedding, [0.02, 0.98], axis=0)
    spans = np.ptp(embedding, axis=0)
    # An axis with nothing on it has no outlier.
    used = spans > 1e-9 * spans.max()
    return float(((high - low)[used] / spans[used]).min(initial=1))


def label_accuracy(embedding: np.ndarray, labels: np.ndarray, neighbors: int = 5) -> float:
    """How often a point's label is the commonest among its nearest. The nearer break a tie."""
    votes = labels[nearest_neighbors(embedding, min(neighbors, len(labels) - 1))[1]]
    winners = (votes[:, :, None] == votes[:, None]).sum(axis=2).argmax(axis=1)
    return float((votes[np.arange(len(votes)), winners] == labels).mean())
