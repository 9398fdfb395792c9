"""Roles from an embedding, and how well they match known ones."""

import warnings

import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.model_selection import RepeatedKFold
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors


def _standard(rows: np.ndarray) -> np.ndarray:
    """Centred and at unit size, rounded so that nodes with one role tie exactly."""
    centred = rows - rows.mean(axis=0)
    return (centred / max(np.abs(centred).max(), 1e-6)).round(8)


def role_clusters(rows: np.ndarray, count: int | None) -> np.ndarray:
    """K-means, numbered from 1 by size. With no count, the best silhouette from 3 to 8 picks it."""
    rows = _standard(rows)
    distinct = len(np.unique(rows.round(6), axis=0))

    def clusters(count: int) -> np.ndarray:
        with warnings.catch_warnings(action="ignore"):
            return KMeans(min(count, distinct), n_init=10, random_state=0).fit_predict(rows)

    def silhouette(labels: np.ndarray) -> float:
        every = len(rows) // 2000 + 1
        return (
            metrics.silhouette_score(rows[::every], labels[::every])
            if np.ptp(labels[::every])
            else -1
        )

    if count or distinct <= 8:
        labels = clusters(count or distinct)
    else:
        labels = max(map(clusters, range(3, 9)), key=silhouette)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1


def most_similar(rows: np.ndarray, count: int) -> np.ndarray:
    """The nearest other rows to each, nearest first."""
    search = NearestNeighbors(n_neighbors=min(count, len(rows) - 1)).fit(_standard(rows))
    return search.kneighbors(return_distance=False)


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
    rows: np.ndarray, clusters: np.ndarray, labels: np.ndarray, degrees: np.ndarray
) -> dict[str, float]:
    homogeneity, completeness, _ = metrics.homogeneity_completeness_v_measure(labels, clusters)
    repeats = 10 if len(rows) < 5000 else 1
    return {
        "homogeneity": homogeneity,
        "completeness": completeness,
        "accuracy": neighbor_accuracy(rows, labels, repeats),
        "degree_accuracy": neighbor_accuracy(degrees[:, None], labels, repeats),
    }
