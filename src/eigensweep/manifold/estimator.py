"""What the embeddings share: copies, components and new points."""

import logging
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from eigensweep.checks import whole_number
from eigensweep.graphs.search import spatial_order
from eigensweep.manifold.neighborhoods import (
    Neighborhoods,
    flattest_count,
    nearest,
    without_shortcuts,
)
from eigensweep.projections import principal_components
from eigensweep.rkhs.interpolation import extend
from eigensweep.threads import own_threads

logger = logging.getLogger(__name__)


class Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """After `fit` it has `embedding_`, the `n_neighbors_` used, and each point's `component_`."""

    n_components: int
    n_neighbors: int | None

    @abstractmethod
    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        """The coordinates of one connected component."""

    def _default_neighbors(self, points: np.ndarray) -> int:
        return flattest_count(points, self.n_components)

    def _neighborhoods(self, points: np.ndarray) -> Neighborhoods:
        return without_shortcuts(points, nearest(points, self.n_neighbors_), self.n_components)

    def _check_parameters(self) -> None:
        whole_number(self.n_components, "n_components", 1, 100)
        if self.n_neighbors is not None:
            whole_number(self.n_neighbors, "n_neighbors", 1)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        given = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        # Copies of a point would crowd out its real neighbours.
        points, copy_of = _distinct_rows(given)
        order = spatial_order(points)
        points, copy_of = points[order], np.argsort(order)[copy_of]
        coordinates, labels = np.zeros((len(points), self.n_components)), np.zeros(len(points), int)
        with own_threads():
            self.n_neighbors_ = min(
                self.n_neighbors or self._default_neighbors(points), len(points) - 1
            )
            if len(points) > 1:
                labels = self._embed_components(points, coordinates)
        self._points, self._coordinates = points, coordinates
        self.embedding_, self.component_ = coordinates[copy_of], labels[copy_of]
        self._n_features_out = self.n_components
        return self

    def _embed_components(self, points: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Side by side along the first coordinate, the largest first."""
        near = self._neighborhoods(points)
        count, labels = connected_components(near.matrix(near.kept * 1.0), directed=False)
        sizes = np.bincount(labels)
        labels = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
        if count > 1:
            listed = ", ".join(map(str, np.sort(sizes)[::-1][:10])) + ", …" * (count > 10)
            logger.warning(
                "The points form %d components (of %s), each embedded alone.", count, listed
            )
        edge = None
        for nodes in np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1]):
            if len(nodes) > self.n_components + 2:
                part = self._embed(points[nodes], near.restricted(nodes))
            else:
                part = principal_components(points[nodes], self.n_components)[0]
            part *= np.where((part**3).sum(axis=0) < 0, -1, 1)
            if edge is not None:
                part[:, 0] += edge + 0.2 * np.ptp(part[:, 0]) - part[:, 0].min()
            out[nodes], edge = part, part[:, 0].max() + 0.1 * np.ptp(part[:, 0])
        return labels

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X).embedding_.copy()

    def transform(self, X: Any) -> np.ndarray:
        """Interpolate the embedding from the nearest training points."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return extend(self._points, self._coordinates, points, neighbors=8)


def _distinct_rows(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sorted, and where each row went. Comparing whole rows is slow, and seldom needed."""
    firsts, places = np.unique(points[:, 0], return_inverse=True)
    if len(firsts) < len(points):
        return np.unique(points, axis=0, return_inverse=True)
    rows = np.empty(points.shape)
    rows[places] = points
    return rows, places
