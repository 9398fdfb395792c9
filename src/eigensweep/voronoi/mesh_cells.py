"""Voronoi cells on the surface that a triangle mesh describes, however coarse or thin its faces.

The faces are split until they are small, which leaves the surface as it is. Edges are then flipped
within the surface until the mesh is Delaunay (Bobenko and Springborn), so that its cotangent
weights are the cells' and none is negative. Each face is taken twice, as a front and a back, which
closes every border and every edge of more than two faces (Sharp and Crane).
"""

import numpy as np

from eigensweep.compiling import compiled
from eigensweep.graphs.search import spatial_order
from eigensweep.voronoi.cells import Cells, Sides, joined_cells
from eigensweep.voronoi.distinct import distinct_points

# Faces with less area than this share of their longest edge's square are lines, up to rounding.
DEGENERATE = 1e-9


def mesh_cells(points: np.ndarray, faces: np.ndarray, least: int) -> tuple[np.ndarray, Cells]:
    """The vertices and cells of the surface, split into at least about `least` triangles."""
    triangles = points[faces]
    lengths = _lengths(triangles)
    triangles = triangles[_areas(lengths) > DEGENERATE * lengths.max(axis=1) ** 2]
    if not len(triangles):
        raise ValueError("no face has any area")
    vertices, corners = _welded(triangles)
    # A face listed twice, as for a sheet with two sides, is one piece of the surface.
    corners = corners[np.unique(np.sort(corners), axis=0, return_index=True)[1]]
    corners = corners[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]
    vertices, corners = _welded(_refined(vertices[corners], least))
    order = spatial_order(vertices)
    corners = np.argsort(order)[corners]
    ordered = vertices[order]

    corners = np.vstack([corners, corners[:, ::-1]])
    lengths = _lengths(ordered[corners])
    # The same small length on every edge keeps the thinnest triangles from collapsing.
    lengths += max(0, (2 * lengths.max(axis=1) - lengths.sum(axis=1)).max() + 1e-7 * lengths.mean())
    starts, lengths = corners.ravel(), lengths.ravel()
    twins = _twins(corners)
    cotangents = _flip_to_delaunay(starts, twins, lengths)
    # Half for the cotangent formula, and half because the surface is there twice.
    weights = (cotangents + cotangents[twins]).clip(0) / 4
    volumes = np.bincount(starts, weights * lengths**2 / 4)
    kept = (weights > 1e-9) & (starts != starts[twins])
    sides = Sides(starts[kept], starts[twins][kept], weights[kept], lengths[kept])
    return vertices, joined_cells(order, [sides], volumes, 2)


def _lengths(triangles: np.ndarray) -> np.ndarray:
    """Edge e of a triangle runs from its corner e to the next."""
    return np.linalg.norm(np.roll(triangles, -1, axis=1) - triangles, axis=2)


def _areas(lengths: np.ndarray) -> np.ndarray:
    half = lengths.sum(axis=1) / 2
    return np.sqrt(half * (half[:, None] - lengths).clip(0).prod(axis=1))


def _welded(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = triangles.reshape(-1, triangles.shape[2])
    first, numbers = distinct_points(places)
    corners = numbers.reshape(-1, 3)
    return places[first], corners


def _refined(triangles: np.ndarray, least: int) -> np.ndarray:
    """Halve every edge above a falling limit. The faces on both sides of it do so alike."""
    lengths = _lengths(triangles)
    finest = 2 * (_areas(lengths).sum() / least) ** 0.5
    # Long thin faces would otherwise multiply far beyond need.
    limit, most = lengths.max(), len(triangles) + 4 * least
    while limit > finest and len(triangles) < most:
        limit = max(limit / 1.3, finest)
        while (long := lengths.max(axis=1) > limit).any():
            turns = (lengths[long].argmax(axis=1)[:, None] + np.arange(3)) % 3
            a, b, c = np.take_along_axis(triangles[long], turns[..., None], axis=1).swapaxes(0, 1)
            halves = np.stack(
                [np.vstack([a, b]), np.tile((a + b) / 2, (2, 1)), np.vstack([c, c])], 1
            )
            triangles = np.vstack([triangles[~long], halves])
            lengths = np.vstack([lengths[~long], _lengths(halves)])
    return triangles


def _twins(corners: np.ndarray) -> np.ndarray:
    """Glue each half-edge to the opposite one of the next face around the same edge."""
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    edges = np.minimum(starts, ends) * (starts.max() + 1) + np.maximum(starts, ends)
    faces = np.arange(len(starts)) // 3 % (len(corners) // 2)
    ranked = np.lexsort([faces, edges])
    up, down = ranked[(starts < ends)[ranked]], ranked[(starts > ends)[ranked]]
    following = np.arange(1, len(up) + 1)
    firsts = np.flatnonzero(np.diff(edges[up], prepend=-1))
    following[np.roll(firsts, -1) - 1] = firsts
    twins = np.empty_like(starts)
    twins[up], twins[down[following]] = down[following], up
    return twins


@compiled
def _following(edge: int) -> int:
    return edge - edge % 3 + (edge + 1) % 3


@compiled
def _apex(lengths: np.ndarray, edge: int) -> tuple[float, float, float]:
    """The corner that faces a half-edge: how far along it and above it, and its cotangent."""
    a, b, c = lengths[edge], lengths[_following(edge)], lengths[_following(_following(edge))]
    area = np.sqrt(max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 1e-300)) / 4
    return (a * a + c * c - b * b) / (2 * a), 2 * area / a, (b * b + c * c - a * a) / (4 * area)


@compiled
def _flip_to_delaunay(starts: np.ndarray, twins: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Flip edges in place, until no two facing angles pass π. Returns the angles' cotangents."""
    stack, budget = list(range(len(starts))), 200 * len(starts)
    while stack and budget:
        edge = stack.pop()
        twin = twins[edge]
        x, y, cotangent = _apex(lengths, edge)
        u, v, other = _apex(lengths, twin)
        if cotangent + other > -1e-9 or edge // 3 == twin // 3:
            continue
        budget -= 1
        # The four outer half-edges each move on one place around the quadrilateral.
        a, c = _following(edge), _following(twin)
        b, d = _following(a), _following(c)
        old, new = (b, c, d, a), (a, b, c, d)
        moved = [(starts[e], twins[e], lengths[e]) for e in old]
        starts[edge], starts[twin] = starts[d], starts[b]
        lengths[edge] = lengths[twin] = np.hypot(lengths[edge] - u - x, y + v)
        for i in range(4):
            start, partner, length = moved[i]
            for j in range(4):
                if moved[i][1] == old[j]:
                    partner = new[j]
            starts[new[i]], lengths[new[i]] = start, length
            twins[new[i]], twins[partner] = partner, new[i]
            stack.append(new[i])
    cotangents = np.empty(len(starts))
    for edge in range(len(starts)):
        cotangents[edge] = _apex(lengths, edge)[2]
    return cotangents
