"""Each point's neighbours on the manifold, which need not be all those near it in space."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from eigensweep.graphs.search import nearest_neighbors
from eigensweep.manifold.cloud import Cloud
from eigensweep.projections import landmark_scaling
from eigensweep.threads import spans

# Points that are among each other's this many nearest almost never lie on different sheets.
SURE = 8
# An edge to one of this many nearest is along a plane that holds this share of its square.
SHORT, ALONG = 20, 0.8
# The most of a patch's variance that may lie off its plane.
THICKEST = 0.15
# A sheet's patches are round, with about 0.4 of their variance off their long axis. A curve's have
# at most this.
NARROWEST = 0.25
SIDE_BY_SIDE = 4
CANDIDATES = (16, 24, 36, 54)
LANDMARKS = 40


@dataclass(frozen=True)
class Neighborhoods:
    """Arrays of shape (points, neighbours), nearest first."""

    indices: np.ndarray
    distances: np.ndarray
    kept: np.ndarray

    def matrix(self, values: np.ndarray, kept: np.ndarray | None = None) -> sparse.csr_array:
        """Row i has the values of point i's kept neighbours."""
        kept = self.kept if kept is None else kept
        pointers = np.append(0, kept.sum(axis=1).cumsum()).astype(np.int32)
        return sparse.csr_array((values[kept], self.indices[kept], pointers), (len(kept),) * 2)

    def graph(self, values: np.ndarray, kept: np.ndarray | None = None) -> sparse.csr_array:
        # Transposing sorts the rows, and sorted rows merge several times as fast.
        inward = self.matrix(values, kept).T.tocsr()
        return inward.maximum(inward.T.tocsr())

    def restricted(self, nodes: np.ndarray) -> "Neighborhoods":
        """For a whole component."""
        places = np.zeros(len(self.indices), np.int32)
        places[nodes] = np.arange(len(nodes))
        return Neighborhoods(places[self.indices[nodes]], self.distances[nodes], self.kept[nodes])

    def landmark_isomap(self, dimension: int) -> np.ndarray:
        """Rough flat coordinates, from the lengths of the paths to a few landmarks."""
        size = len(self.indices)
        count = min(size, max(LANDMARKS, 4 * dimension))
        landmarks = np.linspace(0, size - 1, count).astype(int)  # the points are in spatial order
        lengths = dijkstra(self.graph(self.distances), indices=landmarks)
        return landmark_scaling(lengths, landmarks, dimension)

    def patches(self, span: slice) -> tuple[np.ndarray, np.ndarray]:
        """Each point followed by its neighbours, and 1 for those that count."""
        own = np.r_[span][:, None]
        return np.hstack([own, self.indices[span]]), np.hstack([own >= 0, self.kept[span]]) * 1.0


def nearest(cloud: Cloud, count: int) -> Neighborhoods:
    distances, indices = cloud.nearest(min(count, len(cloud) - 1))
    return Neighborhoods(indices, distances, np.ones(indices.shape, dtype=bool))


def without_shortcuts(points: np.ndarray, near: Neighborhoods, dimension: int) -> Neighborhoods:
    """Drop the neighbours that lie across a fold. What short edges connect stays connected.

    Start from edges that are surely on the manifold, joined up by a spanning tree, which can close
    no loop. Accept each neighbour to which a few accepted edges already lead. That leaves cracks
    where the sample is thin, so also accept short edges that run along the manifold.
    """
    ranks, ones = np.arange(near.indices.shape[1]), np.ones(near.indices.shape, np.float32)
    first = near.matrix(ones, near.kept & (ranks < SURE))
    mutual = first.multiply(first.T)
    # A lone edge between two sheets is in no triangle.
    sure = mutual.multiply(mutual @ mutual) > 0
    lengths = near.matrix(near.distances / near.distances.max() + 1e-9, ranks < SHORT * near.kept)
    tree = minimum_spanning_tree(lengths + (lengths > 0) - (lengths > 0).multiply(sure))
    accepted = sure + (tree + tree.T > 0)

    short = Neighborhoods(near.indices[:, :SHORT], near.distances[:, :SHORT], near.kept[:, :SHORT])
    accepted += _within_three_steps(short, accepted).graph(ones[:, :SHORT]) > 0
    along = short.graph(ones[:, :SHORT], _along(points, short, dimension))
    # A crack is crossed by many edges side by side; a stray point's edges all share one end.
    accepted += along.multiply(accepted @ along @ accepted) >= SIDE_BY_SIDE
    return _within_three_steps(near, accepted)


def _within_three_steps(near: Neighborhoods, edges: sparse.csr_array) -> Neighborhoods:
    size, count = near.indices.shape
    steps, kept = edges + sparse.eye_array(size, dtype=bool, format="csr"), np.zeros_like(near.kept)
    places = near.matrix(np.broadcast_to(np.arange(1, count + 1), (size, count)))
    for span in spans(size, 1024):
        reached = (steps[span] @ steps @ steps).multiply(places[span]).tocoo()
        kept[span.start + reached.row, reached.data - 1] = True
    return Neighborhoods(near.indices, near.distances, kept)


def _along(points: np.ndarray, near: Neighborhoods, dimension: int) -> np.ndarray:
    """Which edges run along the plane of a patch that is too thin to hold two sheets."""
    shares, thickness = [], []
    for span in patch_spans(points, near):
        flat, left_out = tangent_coordinates(points, *near.patches(span), dimension)
        shares.append(np.square(flat[:, 1:] - flat[:, :1]).sum(axis=2) / near.distances[span] ** 2)
        thickness.append(left_out)
    left_out = np.concatenate(thickness)
    is_thin = left_out <= min(THICKEST, 2 * np.median(left_out) + 0.02)
    return (np.concatenate(shares) > ALONG) & is_thin[:, None]


def tangent_coordinates(
    points: np.ndarray, members: np.ndarray, counted: np.ndarray, dimension: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each patch in its own principal axes, and the share of its variance that they leave out."""
    offsets = points[members]
    offsets -= np.vecmat(counted, offsets)[:, None] / counted.sum(axis=1)[:, None, None]
    offsets *= counted[..., None]
    if points.shape[1] <= members.shape[1]:
        variances, axes = np.linalg.eigh(offsets.mT @ offsets)
        coordinates = offsets @ axes[..., : -dimension - 1 : -1]
    else:
        variances, axes = np.linalg.eigh(offsets @ offsets.mT)
        coordinates = (axes * np.sqrt(variances.clip(0))[:, None])[..., : -dimension - 1 : -1]
    padding = [(0, 0), (0, 0), (0, dimension - coordinates.shape[2])]
    return np.pad(coordinates, padding), _left_out(variances, dimension)


def _variances(patches: np.ndarray) -> np.ndarray:
    """Of each patch along its principal axes, least first."""
    offsets = patches - patches.mean(axis=1, keepdims=True)
    wide = offsets if offsets.shape[1] < offsets.shape[2] else offsets.mT
    return np.linalg.eigvalsh(wide @ wide.mT)


def _left_out(variances: np.ndarray, dimension: int) -> np.ndarray:
    return variances[:, :-dimension].sum(axis=1) / variances.sum(axis=1).clip(1e-300)


def patch_spans(points: np.ndarray, near: Neighborhoods) -> list[slice]:
    width = near.indices.shape[1] + 1
    return spans(len(points), 1 + 2**21 // (width * max(width, points.shape[1])))


class Patches:
    """The neighbourhoods of a sample of the points, at several sizes."""

    def __init__(self, points: np.ndarray) -> None:
        self.points, size = points, len(points)
        self.counts = [count for count in CANDIDATES if count <= size // 8] or [CANDIDATES[0]]
        sample = np.random.default_rng(0).choice(size, min(size, 300), replace=False)
        members = nearest_neighbors(points, min(self.counts[-1], size - 1), sample)[1]
        # A few at a time, since the points may have thousands of coordinates.
        parts = [members[span] for span in spans(len(members), 20)]
        self._variances = [
            np.vstack([_variances(points[part[:, :count]]) for part in parts])
            for count in self.counts
        ]

    def thickness(self, dimension: int) -> np.ndarray:
        """For each size, the median share of a patch's variance off its best flat."""
        return np.array([np.median(_left_out(each, dimension)) for each in self._variances])

    def flattest_count(self, dimension: int) -> int:
        """The least neighbourhood size that is about as flat as any.

        Noise makes small patches look thick, and curvature large ones.
        """
        thickness = self.thickness(dimension)
        return self.counts[np.argmax(thickness <= 1.2 * thickness.min() + 0.01)]

    def thin_dimension(self, most: int) -> int | None:
        """1 for curves, 2 for sheets, and so on; none if the points fill more than `most`."""
        found = next((d for d in range(2, most + 1) if self.thickness(d).min() <= THICKEST), None)
        return 1 if found == 2 and self.thickness(1).min() <= NARROWEST else found
