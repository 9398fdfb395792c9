"""The public eigensolver: check the arguments, build the Laplacian, solve."""

import math
from dataclasses import replace
from typing import Any

from eigensweep.checks import choice, point_array, positive_number, whole_number
from eigensweep.graphs.adjacency import as_adjacency
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.neighbors import nearest_graph, radius_graph
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS
from eigensweep.solvers.lowest import Eigenpairs, lowest_eigenpairs
from eigensweep.threads import own_threads


def eigenpairs(
    points: Any,
    k: int,
    *,
    radius: float | None = None,
    neighbors: int | None = None,
    kernel: str = "indicator",
    normalization: str = "unnormalized",
    dimension: int | None = None,
) -> Eigenpairs:
    """The `k` lowest eigenpairs of the Laplacian L = D − W of a graph on points.

    Parameters
    ----------
    points : array of shape (n, d)
    k : int
    radius : float, optional
        Join points at most this far apart. The weight function integrates to one: it is 1/(π
        radius²) for the indicator in the plane.
    neighbors : int, optional
        Instead, join two points when either is among this many nearest the other. The largest
        weight is 1.
    kernel : str
        "indicator" or "gaussian".
    normalization : str
        "unnormalized", "symmetric", "random_walk", "density_corrected" or "sinkhorn".
    dimension : int, optional
        Of the shape that the points lie on, over which a radius graph's weight function integrates
        to one: 2 for a sphere in space. By default d.

    Returns
    -------
    Eigenpairs
        Ascending `values` of shape (k,), right to 1e-8 relative; unit `vectors` of shape (n, k);
        their `residuals`; and the number of `components`.

    Examples
    --------
    >>> eigenpairs([[0.0], [1.0], [2.0]], 3, radius=1).values.round(12)
    array([0. , 0.5, 1.5])
    """
    points = point_array(points)
    size, columns = points.shape
    dimension = columns if dimension is None else whole_number(dimension, "dimension", 1, columns)
    k = whole_number(k, "k", 1, size)
    weight = choice(kernel, "kernel", KERNELS)
    normalize = choice(normalization, "normalization", NORMALIZATIONS)
    if (radius is None) == (neighbors is None):
        raise ValueError("give either radius or neighbors, and not both")
    with own_threads():
        log_unit = 0.0
        if radius is None:
            built = nearest_graph(points, whole_number(neighbors, "neighbors", 1, size - 1), weight)
        else:
            radius = positive_number(radius, "radius")
            if normalization == "unnormalized":
                log_unit = -weight.log_mass(dimension, radius)
            if abs(log_unit) > 600:
                raise ValueError(
                    f"weights of 1 / (volume of a ball of radius {radius:g} in {dimension} "
                    "dimensions) are beyond floating point: use neighbors or a normalization"
                )
            built = radius_graph(points, radius, weight, dimension)
        pairs = lowest_eigenpairs(normalize(built.graph), k, built.order)
    return _scaled(pairs, math.exp(log_unit))


def graph_eigenpairs(graph: Any, k: int, *, normalization: str = "unnormalized") -> Eigenpairs:
    """The `k` lowest eigenpairs of a graph's Laplacian L = D − W.

    Parameters
    ----------
    graph : (n, n) array, sparse matrix or NetworkX graph
        Symmetric weights that are not negative. Loops are dropped.
    k : int
    normalization : str
        "unnormalized", "symmetric", "random_walk", "density_corrected" or "sinkhorn".

    Returns
    -------
    Eigenpairs
        Ascending `values` of shape (k,), right to 1e-8 relative; unit `vectors` of shape (n, k);
        their `residuals`; and the number of `components`.

    Examples
    --------
    >>> graph_eigenpairs([[0, 1, 0], [1, 0, 1], [0, 1, 0]], 3).values.round(12)
    array([0., 1., 3.])
    """
    normalize = choice(normalization, "normalization", NORMALIZATIONS)
    weights, nodes = as_adjacency(graph)
    k = whole_number(k, "k", 1, len(nodes))
    # With a largest weight of 1, as on points, no square can overflow.
    unit = weights.data.max(initial=0) or 1.0
    weights.data /= unit
    with own_threads():
        pairs = lowest_eigenpairs(normalize(StoredGraph(weights)), k)
    return _scaled(pairs, unit if normalization == "unnormalized" else 1)


def _scaled(pairs: Eigenpairs, unit: float) -> Eigenpairs:
    return replace(pairs, values=pairs.values * unit, residuals=pairs.residuals * unit)
