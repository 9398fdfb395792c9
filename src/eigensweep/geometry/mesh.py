"""A first triangulation of a polygon."""

import numpy as np
import shapely
from scipy.spatial import Delaunay


def triangulate(rings: list[np.ndarray], spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Points and triangles, with sides of about `spacing` or as short as the boundary's.

    It is the Delaunay triangulation of a lattice and the boundary, whose segments are halved
    until each is an edge.
    """
    shape = shapely.Polygon(rings[0], rings[1:])
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shape.segmentize(spacing))]
    points, numbers = np.unique(np.vstack(rings), axis=0, return_inverse=True)
    chains = np.split(numbers, np.cumsum([len(ring) for ring in rings])[:-1])
    segments = np.vstack([np.column_stack([chain[:-1], chain[1:]]) for chain in chains])

    left, bottom, right, top = shape.bounds
    x, y = np.meshgrid(np.arange(left, right, spacing), np.arange(bottom, top, 0.866 * spacing))
    x[::2] += spacing / 2
    inner = shapely.contains_xy(shape.buffer(-0.6 * spacing), x, y)
    # Far corners keep the boundary off the hull, where Qhull makes triangles with no area.
    frame = shapely.get_coordinates(shape.envelope.buffer(right - left + top - bottom).envelope)[:4]
    points = np.vstack([points, np.column_stack([x[inner], y[inner]]), frame])
    for _ in range(40):
        triangles = Delaunay(points).simplices.astype(np.int64)
        edges = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)) @ [len(points), 1]
        missing = ~np.isin(np.sort(segments) @ [len(points), 1], edges)
        if not missing.any():
            triangles = triangles[shapely.contains_xy(shape, *points[triangles].mean(axis=1).T)]
            used, triangles = np.unique(triangles, return_inverse=True)
            return points[used], triangles
        starts, ends = segments[missing].T
        middles = len(points) + np.arange(len(starts))
        points = np.vstack([points, (points[starts] + points[ends]) / 2])
        halves = np.column_stack([np.append(starts, middles), np.append(middles, ends)])
        segments = np.vstack([segments[~missing], halves])
        if len(segments) > 500_000:
            break
    raise ValueError("the polygon has details too fine to mesh. Simplify it")
