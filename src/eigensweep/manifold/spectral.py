"""Laplacian eigenmaps (Belkin and Niyogi, 2003) and diffusion maps (Coifman and Lafon, 2006)."""

import numbers
from functools import cache

import numpy as np

from eigensweep.checks import positive_number
from eigensweep.graphs.graph import Layout, StoredGraph
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.graphs.normalizations import random_walk
from eigensweep.graphs.scaled import ScaledGraph
from eigensweep.manifold.estimator import Embedding
from eigensweep.manifold.harmonics import independent_coordinates
from eigensweep.manifold.neighborhoods import SURE, Neighborhoods, nearest
from eigensweep.solvers.lowest import lowest_eigenpairs

# Eigenvectors to choose each coordinate from.
CHOICES = 10
MOST_NEIGHBORS = 120


class _Spectral(Embedding):
    """Gaussian weights exp(−d² / 2 width²) on the neighbours."""

    width: float | None
    textbook: bool

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.width is not None:
            positive_number(self.width, "width")

    def _default_neighbors(self, points: np.ndarray) -> int:
        # Enough that the width, which is the same everywhere, limits the kernel and not the count.
        return int(np.clip(len(points) // 5, 10, MOST_NEIGHBORS))

    def _neighborhoods(self, points: np.ndarray) -> Neighborhoods:
        near = (
            nearest(points, self.n_neighbors_) if self.textbook else super()._neighborhoods(points)
        )
        self.width_ = self._width(near)
        return near

    def _width(self, near: Neighborhoods) -> float:
        """The usual distance to the tenth neighbour. Each component has its own."""
        return self.width or float(np.median(near.distances[:, :10][:, -1]))

    def _graph(self, points: np.ndarray, near: Neighborhoods) -> StoredGraph:
        width = self._width(near)
        squares = (near.distances / width) ** 2
        # A stray point keeps some hold on its nearest, or it would get an eigenvector to itself.
        is_held = (np.arange(squares.shape[1]) < SURE) & (not self.textbook)
        weights = np.exp(-squares / 2).clip(np.where(is_held, 1e-2, 1e-12))
        lengths = np.sqrt(np.vecdot(weights, squares) / weights.sum(axis=1)) * width
        dimension = min(self.n_components, points.shape[1])
        return StoredGraph(near.graph(weights), Layout(points, lengths, dimension))

    def _coordinates_of(
        self, laplacian: Laplacian, near: Neighborhoods
    ) -> tuple[np.ndarray, np.ndarray]:
        """Eigenvalues, and vectors of mean square one under the walk's stationary distribution."""
        count = (
            self.n_components
            if self.textbook
            else min(CHOICES * self.n_components, laplacian.size - 1)
        )
        pairs, mass = lowest_eigenpairs(laplacian, count + 1), laplacian.root_mass**2
        values, vectors = pairs.values[1:], pairs.vectors[:, 1:]
        vectors = vectors / np.sqrt(mass @ vectors**2 / mass.sum())
        if self.textbook:
            return values, vectors
        guide = cache(lambda: near.landmark_isomap(self.n_components))
        values, mixing = independent_coordinates(values, vectors, self.n_components, guide)
        return values, vectors @ mixing


class LaplacianEigenmaps(_Spectral):
    """The lowest nonconstant solutions of L u = λ D u.

    `n_neighbors` and the Gaussian `width` come from the data unless given. By default, neighbours
    across a fold are dropped and harmonics of earlier coordinates are skipped; `textbook` does
    neither.
    """

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int | None = None,
        *,
        width: float | None = None,
        textbook: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.width = width
        self.textbook = textbook

    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        return self._coordinates_of(random_walk(self._graph(points, near)), near)[1]


class DiffusionMap(_Spectral):
    """The coordinates μ^time ψ of a random walk on the kernel, divided by density^alpha.

    The kernel is cut off at `n_neighbors`, or joins `all_pairs`. The other options are those of
    `LaplacianEigenmaps`.
    """

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int | None = None,
        *,
        width: float | None = None,
        alpha: float = 1.0,
        time: float = 1.0,
        all_pairs: bool = False,
        textbook: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.width = width
        self.alpha = alpha
        self.time = time
        self.all_pairs = all_pairs
        self.textbook = textbook

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if not isinstance(self.alpha, numbers.Real) or not 0 <= self.alpha <= 1:
            raise ValueError(f"alpha must be from 0 to 1, not {self.alpha!r}")
        if self.time != 0:
            positive_number(self.time, "time")
        if self.all_pairs and self.n_neighbors is not None:
            raise ValueError("give either n_neighbors or all_pairs, and not both")

    def _default_neighbors(self, points: np.ndarray) -> int:
        return len(points) - 1 if self.all_pairs else super()._default_neighbors(points)

    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        graph = self._graph(points, near)
        # The kernel's diagonal is 1. It adds to the density and the row sums, but not to L.
        scaling = (graph.degrees + 1) ** -self.alpha
        scaled = ScaledGraph(graph, scaling)
        values, vectors = self._coordinates_of(
            Laplacian(scaled, scaled.degrees, scaled.degrees + scaling**2, walk=True), near
        )
        return vectors * np.abs(1 - values) ** self.time
