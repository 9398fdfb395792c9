"""Points of any metric and storage, as dense coordinates whose Euclidean distances stand for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import Normalizer, StandardScaler

from eigensweep.checks import choice, require_memory
from eigensweep.graphs.search import nearest_neighbors, spatial_order, squared_distances_to

METRICS = ("euclidean", "cosine", "precomputed")
# Sparse points with more cells than this are reduced to so many principal components.
MOST_CELLS, COMPONENTS = 2**26, 100


@dataclass(frozen=True)
class Cloud:
    """Given `distances` decide who is near whom: no coordinates need match them exactly."""

    points: np.ndarray
    distances: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: np.ndarray) -> "Cloud":
        given = None if self.distances is None else self.distances[np.ix_(rows, rows)]
        return Cloud(self.points[rows], given)

    def distinct(self) -> tuple["Cloud", np.ndarray]:
        """Without copies, in an order that the given one does not affect; and each row's place."""
        # Comparing whole rows is slow, and seldom needed.
        _, firsts, copy_of = np.unique(self.points[:, 0], return_index=True, return_inverse=True)
        if len(firsts) < len(self):
            _, firsts, copy_of = np.unique(self.points, True, True, axis=0)
        order = spatial_order(self.points[firsts])
        return self.take(firsts[order]), np.argsort(order)[copy_of]

    def nearest(self, count: int, of: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The distances and indices of the nearest others to each point, or to those in `of`."""
        if self.distances is None:
            return nearest_neighbors(self.points, count, of)
        of = np.arange(len(self)) if of is None else of
        rows = self.distances[of]
        rows[np.arange(len(of)), of] = np.inf
        found = rows.argsort(axis=1, kind="stable")[:, :count].astype(np.int32)
        return np.take_along_axis(rows, found, 1).clip(1e-12 * self.distances.max()), found

    def squares_from(self, rows: np.ndarray) -> np.ndarray:
        """The squared distances from these points to all."""
        if self.distances is None:
            return self._measure(self.points[rows])
        return self.distances[rows] ** 2

    @cached_property
    def _measure(self) -> Callable[[np.ndarray], np.ndarray]:
        return squared_distances_to(self.points)


def check_measurable(data: Any, metric: str, standardize: bool) -> None:
    choice(metric, "metric", dict.fromkeys(METRICS))
    if metric == "cosine" and not standardize and not (sums := abs(data).sum(axis=1)).all():
        raise ValueError(f"point {sums.argmin() + 1} is all zeros, so it has no cosine")
    if metric != "precomputed":
        return
    if standardize or sparse.issparse(data):
        raise ValueError("precomputed distances can be neither standardized nor sparse")
    if data.shape[0] != data.shape[1]:
        raise ValueError(f"precomputed distances must be square, not {data.shape}")
    if data.min() < 0:
        raise ValueError("precomputed distances cannot be negative")
    if max(data.diagonal().max(), np.abs(data - data.T).max()) > 1e-6 * data.max():
        raise ValueError("precomputed distances must be symmetric, with a diagonal of zeros")


class Coordinates:
    """Turns the data that it was made from into a `cloud`, and new data into points of it."""

    def __init__(self, data: Any, metric: str = "euclidean", standardize: bool = False) -> None:
        check_measurable(data, metric, standardize)
        self._steps: list[Any] = []
        self._is_reduced = False
        if metric == "precomputed":
            self._steps = [scaling := _ClassicalScaling(data)]
            self.cloud = Cloud(scaling.points, scaling.distances)
            return
        self._is_reduced = (
            sparse.issparse(data)
            and data.shape[0] * data.shape[1] > MOST_CELLS
            and min(data.shape) > COMPONENTS
        )
        data = self._stored(data)
        reduction = [PCA(COMPONENTS, svd_solver="arpack", random_state=0)] * self._is_reduced
        directions = [Normalizer()] * (metric == "cosine")
        if standardize:
            # The reduction centres sparse points without filling them.
            self._steps = [StandardScaler(with_mean=not reduction), *reduction, *directions]
        else:
            self._steps = [*directions, *reduction]
        for step in self._steps:
            data = step.set_output(transform="default").fit(data).transform(data)
        self.cloud = Cloud(data)

    def _stored(self, data: Any) -> Any:
        return data.toarray() if sparse.issparse(data) and not self._is_reduced else data

    def of(self, data: Any) -> np.ndarray:
        data = self._stored(data)
        for step in self._steps:
            data = step.transform(data)
        return data


class _ClassicalScaling:
    """Torgerson's coordinates for a matrix of distances, and Gower's for further rows."""

    def __init__(self, distances: np.ndarray) -> None:
        size = len(distances)
        require_memory(48 * size**2, f"scaling the distances of {size:,} points", "Use fewer")
        self.distances = (distances + distances.T) / 2
        np.fill_diagonal(self.distances, 0)
        squares = self.distances**2
        self._means = squares.mean(axis=0)
        kernel = (np.add.outer(self._means, self._means) - squares - self._means.mean()) / 2
        values, vectors = linalg.eigh(kernel, driver="evd", overwrite_a=True)
        kept = np.flatnonzero(values >= 1e-10 * values[-1])[::-1]
        self._axes = vectors[:, kept] / np.sqrt(values[kept].clip(1e-300))
        # Copies get the very same coordinates, whatever the rounding.
        self.points = self.transform(self.distances)[(self.distances == 0).argmax(axis=1)]

    def transform(self, distances: np.ndarray) -> np.ndarray:
        products = (self._means - distances**2) / 2
        return (products - products.mean(axis=1, keepdims=True)) @ self._axes
