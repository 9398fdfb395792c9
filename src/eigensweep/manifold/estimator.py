"""What the embeddings share: metrics, copies, components and new points."""

import logging
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from eigensweep.checks import whole_number
from eigensweep.manifold.cloud import Cloud, Coordinates
from eigensweep.manifold.neighborhoods import Neighborhoods, Patches, nearest, without_shortcuts
from eigensweep.projections import principal_components
from eigensweep.rkhs.interpolation import extend
from eigensweep.threads import own_threads

logger = logging.getLogger(__name__)

# An outlier's neighbours are this many times as far as is usual.
STRAY = 5


class Embedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """After `fit` it has `embedding_`, the `n_neighbors_` used, and each point's `component_`.

    Its `dimension_` is 1 if the points lie on curves, 2 on a sheet, 3 in a solid (looked for only
    with three or more components), and otherwise None.
    """

    n_components: int
    n_neighbors: int | None
    metric: str
    standardize: bool
    # Whether its coordinates are in the data's unit.
    _keeps_lengths = False

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int | None = None,
        *,
        metric: str = "euclidean",
        standardize: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.standardize = standardize

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    @abstractmethod
    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        """The coordinates of one connected component."""

    def _default_neighbors(self, patches: Patches) -> int:
        return patches.flattest_count(self.n_components)

    @property
    def _is_pruned(self) -> bool:
        """Only sheets and solids have folds. Pruning would tear a curve at its widest gap."""
        return (self.dimension_ or 0) > 1

    def _strays(self, near: Neighborhoods) -> np.ndarray:
        """Points far from their neighbours, by the measure both of those and of all points."""
        indices = near.indices[:, :16]
        reach = near.distances[:, indices.shape[1] - 1]
        usual = np.quantile(reach[indices], 0.25, axis=1).clip(np.median(reach))
        return (reach > STRAY * usual) & (indices.shape[1] >= 10)

    def _check_parameters(self) -> None:
        whole_number(self.n_components, "n_components", 1, 100)
        if self.n_neighbors is not None:
            whole_number(self.n_neighbors, "n_neighbors", 1)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        given = validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2)
        self._coordinates = Coordinates(given, self.metric, self.standardize)
        return self.fit_cloud(self._coordinates.cloud)

    @own_threads()
    def fit_cloud(self, given: Cloud) -> Self:
        """As `fit`, for points to which the metric has been applied."""
        # Copies of a point would crowd out its real neighbours.
        cloud, copy_of = given.distinct()
        places, labels = np.zeros((len(cloud), self.n_components)), np.zeros(len(cloud), int)
        self.dimension_: int | None = None
        self.n_neighbors_ = 0
        if len(cloud) > 1:
            patches = Patches(cloud.points)
            # In more dimensions, a patch has too few points to be anything but thin.
            self.dimension_ = patches.thin_dimension(3 if self.n_components > 2 else 2)
            count = self.n_neighbors or self._default_neighbors(patches)
            self.n_neighbors_ = min(count, len(cloud) - 1)
            places, labels = self._embed_around_strays(cloud)
        self._points, self._places = cloud.points, places
        self.embedding_, self.component_ = places[copy_of], labels[copy_of]
        self._n_features_out = self.n_components
        return self

    def _embed_around_strays(self, cloud: Cloud) -> tuple[np.ndarray, ...]:
        """Outliers would take the axes. They are left out, and put with their nearest point."""
        near = nearest(cloud, self.n_neighbors_)
        if not (strays := self._strays(near)).any():
            return self._embed_components(cloud.points, near)
        logger.warning("%d outlier(s) take the place of their nearest point.", strays.sum())
        rows, rest = np.cumsum(~strays) - 1, cloud.take(np.flatnonzero(~strays))
        for stray in np.flatnonzero(strays):
            rows[stray] = cloud.squares_from(np.array([stray]))[0, ~strays].argmin()
        found = self._embed_components(rest.points, nearest(rest, self.n_neighbors_))
        return tuple(array[rows] for array in found)

    def _embed_components(self, points: np.ndarray, near: Neighborhoods) -> tuple[np.ndarray, ...]:
        """The places, and the components numbered from the largest. Each is embedded alone."""
        near = without_shortcuts(points, near, self.n_components) if self._is_pruned else near
        out = np.zeros((len(points), self.n_components))
        count, labels = connected_components(near.matrix(near.kept * 1.0), directed=False)
        labels = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
        sizes = np.bincount(labels)
        members = np.split(np.argsort(labels, kind="stable"), sizes.cumsum()[:-1])
        for nodes in members:
            if len(nodes) > self.n_components + 2:
                part = self._embed(points[nodes], near.restricted(nodes))
            else:
                part = principal_components(points[nodes], self.n_components)[0]
                part /= 1 if self._keeps_lengths else part.std() or 1
            out[nodes] = _skewed_right(part)
            out[nodes] *= 1 if self._keeps_lengths else (len(nodes) / sizes[0]) ** 0.5
        if count > 1:
            listed = ", ".join(map(str, sizes[:10])) + ", …" * (count > 10)
            logger.warning(
                "The points form %d components (of %s), each embedded alone.", count, listed
            )
            _arrange(out, members, principal_components(points, self.n_components)[0])
        return out, labels

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X).embedding_.copy()

    def transform(self, X: Any) -> np.ndarray:
        """Interpolate the embedding from the nearest training points."""
        check_is_fitted(self)
        given = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return extend(self._points, self._places, self._coordinates.of(given), neighbors=8)


def _skewed_right(columns: np.ndarray) -> np.ndarray:
    return columns * np.where((columns**3).sum(axis=0) < 0, -1, 1)


def _arrange(places: np.ndarray, members: list[np.ndarray], overview: np.ndarray) -> None:
    """Move each component beside the nearest larger one, on the side where `overview` has it.

    The gaps are not kept: one far component would shrink the others to dots.
    """
    overview = _skewed_right(overview)
    homes = np.array([overview[nodes].mean(axis=0) for nodes in members])
    centres, halves = np.zeros(homes.shape), np.zeros(homes.shape)
    for i, nodes in enumerate(members):
        low, high = places[nodes].min(axis=0), places[nodes].max(axis=0)
        halves[i] = (high - low) / 2 + 0.05 * (high - low).max() + 0.02 * halves[0].max()
        if i:
            anchor = np.linalg.norm(homes[:i] - homes[i], axis=1).argmin()
            way = homes[i] - homes[anchor]
            way = way / np.linalg.norm(way) if way.any() else np.eye(len(way))[0]
            stride, centres[i] = 0.1 * halves[i].max() or 1, centres[anchor]
            while (np.abs(centres[:i] - centres[i]) < halves[:i] + halves[i]).all(axis=1).any():
                centres[i] += stride * way
        places[nodes] += centres[i] - (low + high) / 2
