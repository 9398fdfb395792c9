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
from eigensweep.manifold.neighborhoods import SURE, Neighborhoods, Patches
from eigensweep.solvers.lowest import lowest_eigenpairs

# Eigenvectors to choose each coordinate from.
CHOICES = 10
MOST_NEIGHBORS = 120
# Of a self-tuned graph, unless that is over a tenth of the points. A picture needs its groups well
# tied together; further coordinates resolve finer ones, which so many neighbours would blur.
PICTURE_NEIGHBORS, FINE_NEIGHBORS = 30, 15
# On a sheet, a point's width is at least this share of the distance to its tenth neighbour.
LEAST_WIDTH = 0.7


class _Spectral(Embedding):
    """Gaussian weights exp(−d² / 2 width²) on the neighbours."""

    width: float | None
    textbook: bool

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.width is not None:
            positive_number(self.width, "width")

    @property
    def _is_pruned(self) -> bool:
        return super()._is_pruned and not self.textbook

    @property
    def _is_self_tuned(self) -> bool:
        return not (self._is_pruned or self.textbook or self.width)

    def _default_neighbors(self, patches: Patches) -> int:
        if self._is_self_tuned:
            most = PICTURE_NEIGHBORS if self.n_components <= 3 else FINE_NEIGHBORS
            return int(np.clip(len(patches.points) // 10, 10, most))
        # Enough that the width, which is nearly the same everywhere, limits the kernel.
        return int(np.clip(len(patches.points) // 5, 10, MOST_NEIGHBORS))

    def _strays(self, near: Neighborhoods) -> np.ndarray:
        return super()._strays(near) & (not self.textbook)

    def _embed_components(self, points: np.ndarray, near: Neighborhoods) -> tuple[np.ndarray, ...]:
        self.width_ = float(np.median(self._widths(near)))
        return super()._embed_components(points, near)

    def _widths(self, near: Neighborhoods) -> np.ndarray:
        """A column with each point's own, or one for the whole component."""
        if self._is_self_tuned:
            return near.distances[:, -1:]
        reach = near.distances[:, :10][:, -1:]
        if self._is_pruned and not self.width:
            # At the usual width, a thinly sampled part would hang loose and take the axes.
            return (LEAST_WIDTH * reach).clip(np.median(reach))
        return np.array([[self.width or np.median(reach)]])

    def _graph(self, points: np.ndarray, near: Neighborhoods) -> StoredGraph:
        widths = self._widths(near)
        squares = (near.distances / widths) ** 2
        # A stray point keeps some hold on its nearest, or it would get an eigenvector to itself.
        is_held = (np.arange(squares.shape[1]) < SURE) & (not self.textbook)
        weights = np.exp(-squares / 2).clip(np.where(is_held, 1e-2, 1e-12))
        lengths = np.sqrt(np.vecdot(weights, squares) / weights.sum(axis=1)) * widths[:, 0]
        dimension = min(self.n_components, points.shape[1])
        layout = Layout(points, lengths, self.dimension_ or dimension)
        return StoredGraph(near.graph(weights), layout if self.dimension_ else None)

    def _coordinates_of(
        self, laplacian: Laplacian, near: Neighborhoods
    ) -> tuple[np.ndarray, np.ndarray]:
        """Eigenvalues, and vectors of mean square one under the walk's stationary distribution."""
        count = self.n_components
        free = min(count, self.dimension_ or 1) if self._is_pruned else 1
        if free > 1:
            count = min(CHOICES * free + count - free, laplacian.size - 1)
        pairs, mass = lowest_eigenpairs(laplacian, count + 1), laplacian.root_mass**2
        values, vectors = pairs.values[1:], pairs.vectors[:, 1:]
        vectors = vectors / np.sqrt(mass @ vectors**2 / mass.sum())
        guide = cache(lambda: near.landmark_isomap(free))
        values, mixing = independent_coordinates(values, vectors, self.n_components, free, guide)
        return values, vectors @ mixing


class LaplacianEigenmaps(_Spectral):
    """The lowest nonconstant solutions of L u = λ D u, for Gaussian weights on neighbours.

    If the points lie on a sheet, neighbours across a fold are dropped and harmonics of earlier
    coordinates are skipped. Otherwise the graph is self-tuned: each point's width is the distance
    to its last neighbour, and an edge takes the greater of its ends' weights.

    Parameters
    ----------
    n_components : int
    n_neighbors : int, optional
        By default up to 120 on a sheet; otherwise up to 30, or 15 for over three components.
    width : float, optional
        One standard deviation for all points.
    textbook : bool
        Keep harmonics and all neighbours, and use one width, whatever the data.
    metric : str
        "euclidean", "cosine", or "precomputed" for an (n, n) matrix of distances.
    standardize : bool
        Give each column mean 0 and variance 1 first.

    Examples
    --------
    >>> turns = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    >>> ring = LaplacianEigenmaps().fit_transform(np.c_[np.cos(turns), np.sin(turns)])
    >>> ring.shape, float(np.square(ring).sum(axis=1).mean().round(6))
    ((100, 2), 2.0)
    """

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int | None = None,
        *,
        width: float | None = None,
        textbook: bool = False,
        metric: str = "euclidean",
        standardize: bool = False,
    ) -> None:
        super().__init__(n_components, n_neighbors, metric=metric, standardize=standardize)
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
        metric: str = "euclidean",
        standardize: bool = False,
    ) -> None:
        super().__init__(n_components, n_neighbors, metric=metric, standardize=standardize)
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

    @property
    def _is_self_tuned(self) -> bool:
        return super()._is_self_tuned and not self.all_pairs

    def _default_neighbors(self, patches: Patches) -> int:
        return len(patches.points) - 1 if self.all_pairs else super()._default_neighbors(patches)

    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        graph = self._graph(points, near)
        # The kernel's diagonal is 1. It adds to the density and the row sums, but not to L.
        scaling = (graph.degrees + 1) ** -self.alpha
        scaled = ScaledGraph(graph, scaling)
        values, vectors = self._coordinates_of(
            Laplacian(scaled, scaled.degrees, scaled.degrees + scaling**2, walk=True), near
        )
        return vectors * np.abs(1 - values) ** self.time
