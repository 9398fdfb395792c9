"""Connected graphs of many kinds, each from a size and a random stream."""

from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial import Delaunay

from eigensweep.graphs.search import nearest_neighbors, spatial_order

Edges = tuple[np.ndarray, np.ndarray]


def largest_component(weights: sparse.csr_array) -> sparse.csr_array:
    labels = connected_components(weights, directed=False)[1]
    nodes = np.flatnonzero(labels == np.bincount(labels).argmax())
    return weights[nodes][:, nodes]


def of_networkx(graph: nx.Graph) -> Edges:
    return tuple(np.array(graph.edges).T)


def social(size: int, rng: np.random.Generator) -> Edges:
    """Hubs, and friends of friends (Holme and Kim)."""
    return of_networkx(nx.powerlaw_cluster_graph(size, 4, 0.6, seed=int(rng.integers(2**31))))


def citation(size: int, rng: np.random.Generator) -> Edges:
    """A paper cites a recent one, and copies some of its references."""
    cited: list[list[int]] = [[]]
    for paper, back in enumerate(rng.exponential(0.1, size - 1), start=1):
        model = int((paper - 1) * max(0, 1 - back))
        copied = [other for other in cited[model] if rng.random() < 0.5]
        cited.append([model, *copied, *[int(rng.integers(paper))] * (rng.random() < 0.4)])
    return np.arange(size).repeat(list(map(len, cited))), np.concatenate(cited).astype(int)


def _triangles(size: int, rng: np.random.Generator) -> tuple[np.ndarray, Edges]:
    points = rng.random((size, 2))
    triangles = Delaunay(points := points[spatial_order(points)]).simplices
    return points, (triangles.ravel(), np.roll(triangles, 1, axis=1).ravel())


def mesh(size: int, rng: np.random.Generator) -> Edges:
    return _triangles(size, rng)[1]


def road(size: int, rng: np.random.Generator) -> Edges:
    """The shortest network that joins all places, and a few more short links: 2.6 at a node."""
    points, (first, second) = _triangles(size, rng)
    lengths = np.linalg.norm(points[first] - points[second], axis=1)
    tree = minimum_spanning_tree(sparse.csr_array((lengths, (first, second)), (size, size)))
    extra = (lengths < 1.5 * np.median(lengths)) & (rng.random(len(first)) < 0.12)
    return np.append(tree.nonzero()[0], first[extra]), np.append(tree.nonzero()[1], second[extra])


def small_world(size: int, rng: np.random.Generator) -> Edges:
    return of_networkx(nx.watts_strogatz_graph(size, 10, 0.05, seed=int(rng.integers(2**31))))


def block_model(size: int, rng: np.random.Generator) -> Edges:
    """Twelve groups; a node has about 14 edges, a tenth of them to anywhere."""
    first, second = rng.integers(size, size=(2, 7 * size))
    inside = (second - second % 12 + first % 12) % size
    return first, np.where(rng.random(len(first)) < 0.9, inside, second)


def grid(size: int, rng: np.random.Generator) -> Edges:
    side = round(size ** (1 / 3))
    nodes = np.arange((side - 1) * side * (side + 1)).reshape(side - 1, side, side + 1)
    turned = [np.moveaxis(nodes, axis, 0) for axis in range(3)]
    return tuple(np.concatenate([t[end].ravel() for t in turned]) for end in np.s_[:-1, 1:])


def neighbors(dimension: int, size: int, rng: np.random.Generator) -> Edges:
    """Twelve for each point: uniform in a cube, or in 50 dimensions a mixture of Gaussians."""
    points = rng.random((size, dimension))
    if dimension > 10:
        points = rng.normal(size=(size, dimension)) * 0.85 ** np.arange(dimension)
        points += 0.25 * rng.normal(size=(10, dimension))[rng.integers(10, size=size)]
    near = nearest_neighbors(points[spatial_order(points)], 12)[1]
    return np.arange(size).repeat(12), near.ravel()


FAMILIES: dict[str, Callable[[int, np.random.Generator], Edges]] = {
    "social": social,
    "road": road,
    "block model": block_model,
    "3-D grid": grid,
    "neighbours, 2-D": partial(neighbors, 2),
    "neighbours, 6-D": partial(neighbors, 6),
    "mesh": mesh,
    "citation": citation,
    "small world": small_world,
    "neighbours, 3-D": partial(neighbors, 3),
    "neighbours, 50-D": partial(neighbors, 50),
}
# The solver's constants were chosen without these.
HELD_OUT = list(FAMILIES)[7:]


def generate(family: str, size: int) -> sparse.csr_array:
    first, second = FAMILIES[family](size, np.random.default_rng(size))
    ends = first[first != second].astype(np.int32), second[first != second].astype(np.int32)
    directed = sparse.csr_array((np.ones(len(ends[0])), ends), (max(map(np.max, ends)) + 1,) * 2)
    return largest_component(((directed + directed.T) > 0).astype(float))
