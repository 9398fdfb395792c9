"""Roles from an embedding, and how well they match known ones."""

import warnings

import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.model_selection import RepeatedKFold
from sklearn.neighbors import KNeighborsClassifier

from eigensweep.graphs.search import nearest_neighbors
from eigensweep.projections import principal_axes

# Enough nodes to choose the number of roles by.
SAMPLE = 2000


def _standard(rows: np.ndarray) -> np.ndarray:
    """Centred and at unit size, rounded so that nodes with one role tie exactly."""
    centred = rows - rows.mean(axis=0)
    return (centred / max(np.abs(centred).max(), 1e-6)).round(8)


def _principal(rows: np.ndarray) -> np.ndarray:
    """The same distances in far fewer columns, since neighbouring columns nearly agree."""
    rows = _standard(rows)
    squares, axes = principal_axes(rows)
    return (rows @ axes[:, squares >= 1e-14 * squares[0]]).round(8)


def role_clusters(rows: np.ndarray, count: int | None) -> np.ndarray:
    """K-means, numbered from 1 by size. With no count, the best silhouette from 3 to 8 picks it."""
    rows = _principal(rows)
    distinct, sample = len(np.unique(rows.round(6), axis=0)), rows[:: len(rows) // SAMPLE + 1]

    def clusters(rows: np.ndarray, count: int) -> np.ndarray:
        with warnings.catch_warnings(action="ignore"):
            return KMeans(min(count, distinct), n_init=10, random_state=0).fit_predict(rows)

    def silhouette(count: int) -> float:
        labels = clusters(sample, count)
        return metrics.silhouette_score(sample, labels) if np.ptp(labels) else -1

    count = count or (distinct if distinct <= 8 else max(range(3, 9), key=silhouette))
    labels = clusters(rows, count)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1


def most_similar(rows: np.ndarray, count: int) -> np.ndarray:
    """The nearest other rows to each, nearest first."""
    return nearest_neighbors(_principal(rows), min(count, len(rows) - 1))[1]


def neighbor_accuracy(rows: np.ndarray, labels: np.ndarray, repeats: int = 10) -> float:
    """Of the vote of the 4 nearest rows, over repeated 10-fold splits."""
    if len(rows) < 10:
        return np.nan
    rows, classes, right = _standard(rows), np.unique(labels, return_inverse=True)[1], 0
    for train, test in RepeatedKFold(n_splits=10, n_repeats=repeats, random_state=0).split(rows):
        with warnings.catch_warnings(action="ignore"):
            voter = KNeighborsClassifier(4).fit(rows[train], classes[train])
        right += (voter.predict(rows[test]) == classes[test]).sum()
    return right / (repeats * len(rows))


def role_scores(
    rows: np.ndarray, clusters: np.ndarray, labels: np.ndarray, rivals: dict[str, np.ndarray]
) -> dict[str, float]:
    """`rivals` are simpler descriptions of the same nodes, by name."""
    homogeneity, completeness, _ = metrics.homogeneity_completeness_v_measure(labels, clusters)
    repeats = 10 if len(rows) < 5000 else 1
    return {
        "homogeneity": homogeneity,
        "completeness": completeness,
        "accuracy": neighbor_accuracy(rows, labels, repeats),
        **{f"{name}_accuracy": neighbor_accuracy(x, labels, repeats) for name, x in rivals.items()},
        "majority_accuracy": np.unique(labels, return_counts=True)[1].max() / len(labels),
    }
