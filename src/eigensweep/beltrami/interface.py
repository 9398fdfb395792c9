"""`es.spectrum`: choose the cells that suit the points, and solve."""

import logging
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from eigensweep.beltrami.balls import ball_cells
from eigensweep.beltrami.patches import Patches
from eigensweep.beltrami.strays import LEAST_POINTS, stray_points
from eigensweep.checks import point_array, whole_number
from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.graphs.search import nearest_points
from eigensweep.projections import principal_axes
from eigensweep.threads import own_threads
from eigensweep.voronoi.cells import Cells
from eigensweep.voronoi.cloud_cells import cloud_cells
from eigensweep.voronoi.distinct import distinct_points
from eigensweep.voronoi.mesh_cells import mesh_cells

logger = logging.getLogger(__name__)

# A mesh is split into this many triangles, and this many more for each eigenpair.
TRIANGLES, TRIANGLES_EACH = 20_000, 500
# Of a volume, as a power of ten.
MOST_DIGITS = 250
# Strays hide one another, so the cells are cut up to this many times.
ROUNDS = 4


@dataclass(frozen=True)
class ShapeSpectrum:
    """The lowest eigenpairs of −Δ on a shape, with free (Neumann) edges."""

    values: np.ndarray
    """Shape (k,), ascending, in the unit of the coordinates to the power −2."""
    vectors: np.ndarray
    """Shape (n, k): each eigenfunction at each point, scaled so that its square integrates to 1."""
    dimension: int
    volume: float
    """The length, area or volume of the shape."""
    method: str
    """One of "voronoi", "mesh" and "density_corrected"."""
    noise: float
    """The root mean square distance by which the points were moved onto the shape."""
    strays: int
    """How many points were left out as lying off the shape."""
    resolved: bool
    """False if no patch is flat or over a tenth are strays: the points show no clear shape."""
    components: int
    laplacian: sparse.csr_array
    """L = D − W, with a row for each node of the graph."""
    masses: np.ndarray
    """The volume that each node stands for: the diagonal of M in L u = μ M u."""
    graph_values: np.ndarray
    """Shape (k,): those μ, before the correction that gives `values`."""
    nodes: np.ndarray
    """Shape (n,): each point's node. It is 0, 1, 2, … unless there are copies, strays or faces."""
    node_points: np.ndarray
    """A row for each node: its point, or a vertex that splitting the faces added."""
    node_vectors: np.ndarray
    """A row for each node, such that `vectors` is `node_vectors[nodes]`."""


class _Shape(NamedTuple):
    cells: Cells
    nodes: np.ndarray
    """Of each point."""
    noise: float = 0
    strays: int = 0
    resolved: bool = True


def spectrum(
    points: Any, k: int, *, dimension: int | None = None, faces: Any = None
) -> ShapeSpectrum:
    """The `k` lowest Laplace–Beltrami eigenpairs of the shape that points lie on.

    On a curve or surface it solves (D − W) u = λ V u, where V_i is the size of point i's Voronoi
    cell and w_ij that of the side between two cells, over ‖x_i − x_j‖. In more dimensions it uses
    a density-corrected neighbour graph. The density of the points does not change the limit.

    Parameters
    ----------
    points : array of shape (n, D), or what `read_points` gives
        Copies of a point count once. Noise is smoothed away, and strays are left out.
    k : int
    dimension : int, optional
        Of the shape. By default it is found from the points.
    faces : integer array of shape (f, 3), optional
        Triangles, by the rows of their corners. The shape is then their surface. By default those
        of the file that `read_points` read.

    Returns
    -------
    ShapeSpectrum
        `values` of shape (k,) and `vectors` of shape (n, k); the shape's `dimension` and `volume`;
        the `method` used; and the graph's `laplacian` and `masses`.

    Examples
    --------
    >>> angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 2000)
    >>> found = spectrum(np.column_stack([np.cos(angles), np.sin(angles)]), 5)
    >>> found.values.round(3), found.dimension, round(found.volume, 3)
    (array([0., 1., 1., 4., 4.]), 1, 6.283)
    """
    faces = getattr(points, "faces", None) if faces is None else faces
    given = point_array(points)
    k = whole_number(k, "k", 1)
    if dimension is not None:
        dimension = whole_number(dimension, "dimension", 1, given.shape[1])
    # At unit size no power of a length can overflow.
    points = given - given[0]
    points /= (unit := float(np.abs(points).max()) or 1.0)
    with own_threads():
        if faces is None:
            shape, rows = _on_cloud(points, dimension)
            cells = shape.cells
            node_points = given[rows]
            method = "voronoi" if cells.dimension <= 2 else "density_corrected"
        elif dimension in (None, 2):
            vertices, cells = mesh_cells(
                points, _checked_faces(faces, len(points)), TRIANGLES + TRIANGLES_EACH * k
            )
            shape, method = _Shape(cells, nearest_points(vertices, points, 1)[1][:, 0]), "mesh"
            node_points = given[0] + unit * vertices
        else:
            raise ValueError(f"dimension is {dimension}, but faces make a surface")
        if k > len(cells.order):
            raise ValueError(f"k is {k}, but there are only {len(cells.order)} distinct points")
        pairs, values = cells.eigenpairs(k)
    logger.info("Found a shape of dimension %d, and used the %s method.", cells.dimension, method)
    if shape.strays:
        logger.warning("Left out %d stray point(s), which take the nearest values.", shape.strays)
    if not shape.resolved:
        logger.warning("The points show no clear shape, so the eigenvalues are only rough.")

    if abs(max(2, cells.dimension) * np.log10(unit)) > MOST_DIGITS:
        raise ValueError(
            f"the points span {unit:.3g} in {cells.dimension} dimensions, so their volume is out "
            "of a float's range. Rescale them to a span nearer 1"
        )
    nodes, places, scale = shape.nodes, np.argsort(cells.order), unit**cells.dimension
    masses, weights = cells.volumes[places] * scale, cells.graph.weights[places][:, places]
    laplacian = (sparse.diags_array(weights.sum(axis=1)) - weights).tocsr() * (scale / unit**2)
    vectors = pairs.vectors / np.sqrt([masses @ vector**2 for vector in pairs.vectors.T])
    return ShapeSpectrum(
        values=values / unit**2,
        vectors=vectors if np.array_equal(nodes, np.arange(len(masses))) else vectors[nodes],
        dimension=cells.dimension,
        volume=float(masses.sum()),
        method=method,
        noise=shape.noise * unit,
        strays=shape.strays,
        resolved=shape.resolved,
        components=pairs.components,
        laplacian=narrow_indices(laplacian),
        masses=masses,
        graph_values=pairs.values / unit**2,
        nodes=nodes,
        node_points=node_points,
        node_vectors=vectors,
    )


def _checked_faces(faces: Any, size: int) -> np.ndarray:
    faces = np.asarray(faces)
    if faces.ndim != 2 or faces.shape[1] != 3 or not len(faces) or faces.dtype.kind not in "iu":
        raise ValueError(f"faces must be whole numbers of shape (f, 3), not {faces.shape}")
    if faces.min() < 0 or faces.max() >= size:
        raise ValueError(f"faces must name rows of the points, from 0 to {size - 1}")
    return faces


def _on_cloud(points: np.ndarray, dimension: int | None) -> tuple[_Shape, np.ndarray]:
    """With the row of each node's point."""
    rows, nodes = distinct_points(points)
    if len(rows) < LEAST_POINTS:
        raise ValueError(f"a shape needs at least {LEAST_POINTS} distinct points, not {len(rows)}")
    points = _in_own_span(points[rows])
    if dimension and dimension > points.shape[1]:
        raise ValueError(f"dimension is {dimension}, but the points span only {points.shape[1]}")
    patches = Patches(points)
    dimension = dimension or patches.dimension()
    resolved = patches.flat_level(dimension) is not None
    if dimension > 2:
        return _Shape(ball_cells(points, dimension), nodes, resolved=resolved), rows
    given, kept = points, np.arange(len(points))
    for rounds_left in reversed(range(ROUNDS)):
        points, noise = patches.smoothed(dimension)
        if noise:
            first = distinct_points(points)[0]
            points, kept = points[first], kept[first]
        cells = cloud_cells(points, dimension)
        strays = stray_points(given[kept], cells, noise) if rounds_left else np.empty(0, int)
        if not 0 < len(strays) <= len(kept) - LEAST_POINTS:
            break
        kept = np.delete(kept, strays)
        patches = Patches(given[kept])
    if left := len(given) - len(kept):
        nodes = nearest_points(given[kept], given, 1)[1][nodes, 0]
    return _Shape(cells, nodes, noise, left, resolved and 10 * left <= len(given)), rows[kept]


def _in_own_span(points: np.ndarray) -> np.ndarray:
    """Without the directions in which they do not vary."""
    squares, axes = principal_axes(centred := points - points.mean(axis=0))
    spanned = squares > 1e-14 * squares[0]
    return points if spanned.sum() == points.shape[1] else centred @ axes[:, spanned]
