"""Polygons with holes."""

import numpy as np
import shapely

from eigensweep.geometry.domain import Domain


class Polygon(Domain):
    def __init__(
        self, wkt: str, title: str, blocks_edges: bool, length: float | None = None
    ) -> None:
        self.shape = shapely.orient_polygons(shapely.from_wkt(wkt))
        shapely.prepare(self.shape)
        self.title, self.blocks_edges, self._length = title, blocks_edges, length
        self.volume, self.x_range = self.shape.area, self.shape.bounds[::2]
        sides = [np.diff(ring @ [1, 1j]) for ring in self.outline()]
        turns = np.concatenate([np.angle(side / np.roll(side, 1)) for side in sides])
        self.corner_power = min(2.0, 2 * np.pi / (np.pi - turns.min()))

    @property
    def length(self) -> float:
        return self._length or super().length

    @property
    def mean_x(self) -> float:
        return self.shape.centroid.x

    def place(self, uniform: np.ndarray) -> np.ndarray:
        corner, first, _, last, _ = shapely.get_coordinates(shapely.oriented_envelope(self.shape))
        points = corner + uniform[:, :1] * (first - corner) + uniform[:, 1:] * (last - corner)
        return points[shapely.contains_xy(self.shape, *points.T)]

    def outline(self) -> list[np.ndarray]:
        return [shapely.get_coordinates(ring) for ring in shapely.get_rings(self.shape)]

    def depth(self, points: np.ndarray, limit: float) -> np.ndarray:
        # Measuring is slow, so first set aside the points that are plainly deep.
        near = ~shapely.contains_xy(self.shape.buffer(-1.05 * limit), *points.T)
        sides = np.vstack([np.stack([ring[:-1], ring[1:]], axis=1) for ring in self.outline()])
        tree = shapely.STRtree(shapely.linestrings(sides))
        depths = np.full(len(points), np.inf)
        found = tree.query_nearest(
            shapely.points(points[near]), return_distance=True, all_matches=False
        )
        depths[near] = found[1]
        return depths

    def holds(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        border = self.shape.boundary
        shapely.prepare(border)
        return ~shapely.intersects(border, shapely.linestrings(np.stack([starts, ends], axis=1)))
