"""From the shapes in a file to one valid polygon in the plane."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

MOST_VERTICES = 20_000
# Points are drawn in the least rectangle around a polygon, and must hit it this often.
LEAST_FILL = 1e-3
# Of the whole extent: polygons this close are meant to adjoin, and miss only by rounding.
SEAM = 1e-6


def polygons_in(shapes: Sequence[shapely.Geometry]) -> tuple[list[shapely.Polygon], int]:
    """The polygons among these shapes and their parts, and the number of points and lines."""
    parts = shapely.force_2d(np.array(shapes, dtype=object))
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts = shapely.get_parts(parts)
    parts = parts[~shapely.is_empty(parts)]
    polygons = [part for part in parts if isinstance(part, shapely.Polygon)]
    return polygons, len(parts) - len(polygons)


def mended(parts: Sequence[shapely.Polygon]) -> tuple[list[shapely.Polygon], int]:
    """Valid polygons, and how many were not. No repair may change an area."""
    if not parts:
        raise ValueError("it holds no polygon")
    if not np.isfinite(shapely.get_coordinates(parts)).all():
        raise ValueError("it has a coordinate that is not a finite number")
    valid, slack = [], SEAM * sum(shapely.area(parts))
    for number, part in enumerate(parts, start=1):
        repaired = [part] if part.is_valid else polygons_in([shapely.make_valid(part)])[0]
        if not repaired or not abs(sum(shapely.area(repaired)) - part.area) <= slack:
            reason = re.sub(r"\[(\S+) (\S+)]", r" at (\1, \2)", shapely.is_valid_reason(part))
            which = f"polygon {number}" if len(parts) > 1 else "the polygon"
            raise ValueError(f"{which} is not valid: {reason.lower()}")
        valid += repaired
    return valid, int((~shapely.is_valid(parts)).sum())


def pieces(parts: Sequence[shapely.Polygon]) -> list[shapely.Polygon]:
    """What is left when those that adjoin are united."""
    whole = shapely.union_all(parts)
    if len(parts) > 1:
        seam = SEAM * max(np.ptp(np.reshape(whole.bounds, (2, 2)), axis=0))
        closed = whole.buffer(seam, join_style="mitre").buffer(-seam, join_style="mitre")
        rings = [len(shapely.get_rings(shapely.get_parts(shape))) for shape in (closed, whole)]
        # Closing moves vertices by a rounding error, so keep it only if it closed something.
        if rings[0] < rings[1] or closed.length < whole.length * (1 - 1e-4):
            whole = closed.simplify(seam)
    return list(shapely.get_parts(whole))


def equal_area(polygon: shapely.Polygon) -> shapely.Polygon:
    """Lambert's azimuthal projection of longitudes and latitudes, about the polygon's centre.

    It keeps areas on the sphere, and its unit is a degree of arc.
    """
    polygon = polygon.normalize()
    east, north = np.radians(polygon.centroid.coords[0])

    def project(degrees: np.ndarray) -> np.ndarray:
        longitude, latitude = (np.radians(degrees) - [east, 0]).T
        across, along = np.cos(latitude) * np.sin(longitude), np.cos(latitude) * np.cos(longitude)
        up = np.cos(north) * np.sin(latitude) - np.sin(north) * along
        cosine = np.sin(north) * np.sin(latitude) + np.cos(north) * along
        return np.degrees(np.column_stack([across, up]) * np.sqrt(2 / (1 + cosine))[:, None])

    # A side is straight in degrees, so a long one must bend.
    projected = shapely.transform(polygon.segmentize(1), project)
    if projected.is_valid:
        return projected
    # Round a pole, the two sides of the cut at 180° meet.
    return max(polygons_in([shapely.make_valid(projected)])[0], key=shapely.area)


def as_domain(polygon: shapely.Polygon) -> shapely.Polygon:
    """The same however it was written, and within the limits."""
    polygon = polygon.normalize().simplify(0).normalize()
    count = shapely.get_num_coordinates(polygon) - len(polygon.interiors) - 1
    if count > MOST_VERTICES:
        raise ValueError(
            f"it has {count:,} vertices, and the limit is {MOST_VERTICES:,}. Simplify it"
        )
    if polygon.area < LEAST_FILL * shapely.oriented_envelope(polygon).area:
        raise ValueError(
            f"it fills under {LEAST_FILL:.1%} of its bounding rectangle, too thin to sample"
        )
    return polygon
