"""Find the nearest points: by a tree, or among all pairs where a tree would prune nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigensweep.graphs.graph import require_edges
from eigensweep.projections import principal_axes
from eigensweep.threads import each, spans, thread_count

# Up to this many coordinates, a tree always pays.
FEW_DIMENSIONS = 8
# A square under this fraction of its point's squared norm has lost digits in a matrix product.
CANCELLED = 1e-5
# From this many points, the compiled search repays loading Numba. Its tiles stay in the cache.
COMPILED_SIZE, TILE = 8000, 512


def search_tree(points: np.ndarray) -> Any:
    from scipy.spatial import KDTree  # small trials need no tree, and this import is slow

    return KDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)


def spatial_order(points: np.ndarray) -> np.ndarray:
    """An order in which near points mostly come together, which speeds up all that follows."""
    return search_tree(points).indices


def nearest_neighbors(
    points: np.ndarray, count: int, of: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The distances and indices of the nearest others to each point, or to those listed in `of`."""
    if of is None and len(points) >= COMPILED_SIZE and not _tree_pays(points, count):
        return _by_tiles(points, count)
    targets, own = (points, np.arange(len(points))) if of is None else (points[of], of)
    distances, found = nearest_points(points, targets, count + 1)
    others = found != own[:, None]
    # Among many copies of one point, the search may not return the point itself.
    others[others.all(axis=1), -1] = False
    return distances[others].reshape(-1, count), found[others].astype(np.int32).reshape(-1, count)


def nearest_points(
    points: np.ndarray, targets: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each target, the distances and indices of the nearest `points`, nearest first."""
    require_edges(2 * len(targets) * count)
    if _tree_pays(points, count):
        found = search_tree(points).query(targets, count, workers=thread_count())
        return found[0].reshape(-1, count), found[1].reshape(-1, count)
    return _among_all_pairs(points, targets, count)


def _tree_pays(points: np.ndarray, count: int) -> bool:
    """A search visits points exponentially many in the local dimension, found from a sample."""
    size, dimension = points.shape
    if dimension <= FEW_DIMENSIONS:
        return True
    if size < 200:
        return False
    sample = points[np.linspace(0, size - 1, 50).astype(int)]
    distances = _among_all_pairs(points, sample, 65)[0].clip(1e-300)
    doublings = np.median(np.log2(distances[:, 64]) - np.log2(distances[:, 16]))
    visited = min(size, (count + 30) * 2 ** (2 / max(doublings, 0.02)))
    # Nanoseconds for one target, measured.
    return visited * (4 + dimension) < size * (4 + 0.05 * dimension)


def _among_all_pairs(
    points: np.ndarray, targets: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    measure, stride = squared_distances_to(points), int((len(points) / count) ** 0.5)
    squares, found = np.empty((len(targets), count)), np.empty((len(targets), count), np.intp)

    def fill(span: slice) -> None:
        for target, row in enumerate(measure(targets[span]), start=span.start):
            # A bound from a few points leaves few to sort.
            near = np.flatnonzero(row <= np.partition(row[::stride], count - 1)[count - 1])
            found[target] = near = near[row[near].argsort()[:count]]
            squares[target] = row[near]

    each(fill, target_spans(len(targets), points))
    return np.sqrt(squares), found


def _by_tiles(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Exact, though nearly all pairs are ruled out in single precision, and each pair only once."""
    from eigensweep.graphs.search_loops import take_nearer

    size, dimension = points.shape
    require_edges(2 * size * count)
    rough = points - points.mean(axis=0)
    # A power of two changes no digit.
    unit = 2.0 ** np.frexp(np.abs(rough).max())[1]
    # Near points are met first, and then few others get past the bounds.
    order = spatial_order(rough @ principal_axes(rough[:: size // 2000 + 1])[1][:, :FEW_DIMENSIONS])
    exact, rough = points[order] / unit, rough[order] / unit
    # Less all that rounding can add, so that a product of two rows is a floor for their square.
    norms = np.vecdot(rough, rough) * (1 - 2 * (dimension + 8) * 2.0**-23) - 1e-30
    tiles, ones = -(-size // TILE), np.ones(size)
    left, right = np.zeros((2, tiles * TILE, dimension + 2), np.float32)
    left[:size], right[:size] = np.c_[-2 * rough, norms, ones], np.c_[rough, ones, norms]
    right[size:, -2:] = 1e30
    squares, found = np.full((size, count), np.inf), np.zeros((size, count), np.int32)
    bounds = np.where(np.arange(len(left)) < size, np.inf, -np.inf).astype(np.float32)

    def compare(pair: tuple[int, int]) -> None:
        first, second = (TILE * tile for tile in pair)
        floors = left[first : min(first + TILE, size)] @ right[second : second + TILE].T
        take_nearer(exact, floors, first, second, bounds, squares, found)

    for gap in range(tiles):
        # No two pairs of a round share a tile, so threads can take them at once.
        for parity in (0, 1):
            firsts = (a for a in range(tiles - gap) if a // max(gap, 1) % 2 == parity)
            each(compare, [(a, a + gap) for a in firsts])
    back = np.argsort(order)
    return np.sqrt(squares[back]) * unit, order.astype(np.int32)[found[back]]


def target_spans(count: int, points: np.ndarray) -> list[slice]:
    """Enough targets at a time for a matrix product to run at full speed."""
    return spans(count, max(2**18 // len(points), min(points.shape[1], 128)))


def squared_distances_to(points: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from some targets to their rows of squared distances."""
    from scipy.spatial.distance import cdist

    if points.shape[1] <= FEW_DIMENSIONS:
        return lambda targets: cdist(targets, points, "sqeuclidean")
    centre = points.mean(axis=0)
    norms = np.vecdot(centred := points - centre, centred)

    def measure(targets: np.ndarray) -> np.ndarray:
        own = np.vecdot(moved := targets - centre, moved)
        squares = (-2 * moved) @ centred.T
        for target, norm, row in zip(targets, own, squares, strict=True):
            row += norms + norm
            close = np.flatnonzero(row <= CANCELLED * norm)
            row[close] = np.square(points[close] - target).sum(axis=1)
        return squares

    return measure
