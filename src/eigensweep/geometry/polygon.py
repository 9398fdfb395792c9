"""Polygons with holes."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from eigensweep.geometry.domain import Domain

MOST_VERTICES = 20_000
# Points are drawn in the least rectangle around a polygon, and must hit it this often.
LEAST_FILL = 1e-3
# Of the whole extent: polygons this close are meant to adjoin, and miss only by rounding.
SEAM = 1e-6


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


def united(shapes: Sequence[shapely.Geometry]) -> str:
    """The WKT of the one polygon that these make, the same however they were written."""
    parts = shapely.get_parts(shapely.get_parts(shapely.force_2d(shapes)))
    parts = [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]
    if not parts:
        raise ValueError("it holds no polygon")
    for number, part in enumerate(parts, start=1):
        if not part.is_valid:
            reason = re.sub(r"\[(\S+) (\S+)]", r" at (\1, \2)", shapely.is_valid_reason(part))
            which = f"polygon {number}" if len(parts) > 1 else "the polygon"
            raise ValueError(f"{which} is not valid: {reason.lower()}")
    whole = shapely.union_all(parts)
    if len(parts) > 1:
        seam = SEAM * max(np.ptp(np.reshape(whole.bounds, (2, 2)), axis=0))
        closed = whole.buffer(seam, join_style="mitre").buffer(-seam, join_style="mitre")
        rings = [len(shapely.get_rings(shapely.get_parts(shape))) for shape in (closed, whole)]
        # Closing moves vertices by a rounding error, so keep it only if it closed something.
        if rings[0] < rings[1] or closed.length < whole.length * (1 - 1e-4):
            whole = closed.simplify(seam)
    if not isinstance(whole, shapely.Polygon):
        smallest = min(whole.geoms, key=shapely.area).representative_point()
        raise ValueError(
            f"it falls into {len(whole.geoms)} separate parts, the smallest at "
            f"({smallest.x:.8g}, {smallest.y:.8g}), and a domain must be in one piece"
        )
    whole = shapely.normalize(whole).simplify(0).normalize()
    if (count := shapely.get_num_coordinates(whole)) > MOST_VERTICES:
        raise ValueError(
            f"it has {count:,} vertices, and the limit is {MOST_VERTICES:,}. Simplify it"
        )
    if whole.area < LEAST_FILL * shapely.oriented_envelope(whole).area:
        raise ValueError(
            f"it fills under {LEAST_FILL:.1%} of its bounding rectangle, too thin to sample"
        )
    return shapely.to_wkt(whole, rounding_precision=-1)
