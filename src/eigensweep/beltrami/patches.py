"""What patches of a cloud tell at growing sizes: its dimension, and the noise to take out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigensweep.graphs.search import nearest_neighbors, search_tree, spatial_order
from eigensweep.threads import each, spans
from eigensweep.voronoi.cell_loops import projected

PROBES = 256
# The points in the smallest patch. Patches of more than the most are thinned to that.
LEAST_POINTS, MOST_POINTS = 24, 192
# No patch holds more of the cloud than this. A long strip would pass for a curve.
LARGEST_SHARE = 1 / 8
# An axis with less than this share of the variance of the one before is across the shape.
GAP = 0.12
# Noise under this share of the points' spacing changes no eigenvalue by a part in 10⁴.
HARMLESS = 0.005
# A fit over this many times the noise leaves no roughness that matters.
WIDE_ENOUGH = 25
# The most that the residual of a fit may be, in units of the median that noise leaves.
POOR_FIT = 2


class Patch(NamedTuple):
    """The neighbours of each probe, among the first `support` of the shuffled points."""

    support: int
    distances: np.ndarray
    neighbors: np.ndarray


class Patches:
    """Patches around a few of the distinct `points`, each size holding twice the last."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.shuffled = points[np.random.default_rng(0).permutation(len(points))]
        self.levels = 1 + int(np.log2(max(1, LARGEST_SHARE * len(points) / LEAST_POINTS)))
        self.known: dict[int, Patch] = {}

    def patch(self, level: int) -> Patch:
        if level not in self.known:
            self.known[level] = self._patch(level)
        return self.known[level]

    def _patch(self, level: int) -> Patch:
        size, wanted = len(self.points), LEAST_POINTS * 2**level
        count = min(wanted, MOST_POINTS, size - 1)
        support = size if wanted <= MOST_POINTS else size * count // wanted
        probes = np.arange(min(PROBES, support))
        return Patch(support, *nearest_neighbors(self.shuffled[:support], count, probes))

    def _variances(self) -> Iterator[np.ndarray]:
        """At each size, the typical variance along each principal axis, as a share of the first."""
        for level in range(self.levels):
            patches = self.shuffled[self.patch(level).neighbors]
            squares = np.linalg.svdvals(patches - patches.mean(axis=1, keepdims=True)) ** 2
            # Few points in many dimensions leave the last axes short by chance.
            shown = max(3, patches.shape[1] // 4)
            yield np.median(squares / squares[:, :1], axis=0)[:shown]

    def dimension(self) -> int:
        """The number of axes along the smallest patches that are thin across the others."""
        thinnest = 1.0
        for variances in self._variances():
            if len(gaps := np.flatnonzero(variances[1:] < GAP * variances[:-1])):
                return int(gaps[0]) + 1
            thinnest = min(thinnest, variances[-1])
        ambient = self.points.shape[1]
        if len(variances) == ambient and thinnest > 2 * GAP:
            return ambient
        # Neither sheet nor solid: the likeliest power by which balls grow (Levina and Bickel).
        distances = self.patch(0).distances
        growth = 1 / np.log(distances[:, -1:] / distances[:, :-1]).mean().clip(1e-9)
        return int(np.clip(round(growth), 1, ambient))

    def flat_level(self, dimension: int) -> int | None:
        """The first size at which patches are thin across all but this many axes, if any is."""
        if dimension == self.points.shape[1]:
            return 0
        shares = ((i, v) for i, v in enumerate(self._variances()) if dimension < len(v))
        return next((i for i, v in shares if v[dimension] < GAP * v[dimension - 1]), None)

    def _misfit(self, level: int, dimension: int) -> float:
        """The typical distance of a probe from the quadratic through its neighbours."""
        _, distances, neighbors = self.patch(level)
        probes = self.shuffled[: len(neighbors)]
        fitted = projected(probes, self.shuffled, neighbors, distances, dimension)[0]
        return float(np.median(np.linalg.norm(fitted - probes, axis=1)))

    def smoothed(self, dimension: int) -> tuple[np.ndarray, float]:
        """The points moved onto their shape, and the noise: how far they moved, in mean square.

        The misfit that noise leaves is the same at every size, while that of curvature grows.
        """
        if dimension == self.points.shape[1]:
            return self.points, 0.0
        level = self.flat_level(dimension)
        # The next size tells noise from curvature, and must still be only a part of the shape.
        if level is None or len(self.points) < 4 * LEAST_POINTS:
            return self.points, 0.0
        noise = self._misfit(level, dimension)
        spacing = np.median(self.patch(0).distances[:, dimension])
        if noise <= HARMLESS * spacing or self._misfit(level + 1, dimension) > 1.5 * noise:
            return self.points, 0.0
        while (
            level + 2 < self.levels
            and np.median(self.patch(level).distances[:, -1]) < WIDE_ENOUGH * noise
            and self._misfit(level + 2, dimension) < 1.3 * noise
        ):
            level += 1
        support, _, neighbors = self.patch(level)
        moved = self.points
        for _ in range(2):
            moved = _onto_quadratics(moved, support, neighbors.shape[1], dimension, noise)
        return moved, float(np.sqrt(np.square(moved - self.points).sum(axis=1).mean()))


def _onto_quadratics(
    points: np.ndarray, support: int, count: int, dimension: int, noise: float
) -> np.ndarray:
    order, moved = spatial_order(points), np.empty_like(points)
    chosen = points[order[np.linspace(0, len(points) - 1, support).astype(int)]]
    tree = search_tree(chosen)

    def move(span: slice) -> None:
        rows = order[span]
        distances, neighbors = tree.query(points[rows], count)
        while len(rows):
            moved[rows], residuals = projected(
                points[rows], chosen, neighbors, distances, dimension
            )
            # A patch that fits worse than noise explains holds a crease or another fold.
            half = distances.shape[1] // 2
            poor = (residuals > POOR_FIT * noise) & (half >= LEAST_POINTS // 2)
            rows, distances, neighbors = rows[poor], distances[poor, :half], neighbors[poor, :half]

    each(move, spans(len(points), 1024))
    return moved
