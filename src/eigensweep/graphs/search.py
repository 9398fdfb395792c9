"""Find the nearest points: by a tree, or among all pairs where a tree would prune nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigensweep.graphs.graph import require_edges
from eigensweep.projections import principal_axes
from eigensweep.threads import each, spans, thread_count

# Up to this many coordinates, a tree always pays.
FEW_DIMENSIONS = 8
# With more coordinates, so few targets do not repay building it.
FEW_TARGETS = 300
# A square under this fraction of its point's squared norm has lost digits in a matrix product.
CANCELLED = 1e-5
# From this many points, the compiled search repays loading Numba. Its tiles stay in the cache.
COMPILED_SIZE, TILE = 8000, 512
# It rounds points within a ball whose half squared diameter fits in 32 bits, and keeps so many
# spare candidates in case rounding changed their order.
RADIUS, SPARE = 32_000, 6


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
    is_large = of is None and len(points) >= max(COMPILED_SIZE, 4 * count)
    if is_large and not _tree_pays(points, count, len(points), is_compiled=True):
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
    if _tree_pays(points, count, len(targets)):
        found = search_tree(points).query(targets, count, workers=thread_count())
        return found[0].reshape(-1, count), found[1].reshape(-1, count)
    return _among_all_pairs(points, targets, count)


def _tree_pays(points: np.ndarray, count: int, targets: int, is_compiled: bool = False) -> bool:
    """A search visits points exponentially many in the local dimension, found from a sample."""
    size, dimension = points.shape
    if dimension <= FEW_DIMENSIONS:
        return True
    if size < 200 or targets <= FEW_TARGETS:
        return False
    sample = points[np.linspace(0, size - 1, 50).astype(int)]
    distances = _among_all_pairs(points, sample, 65)[0].clip(1e-300)
    doublings = np.median(np.log2(distances[:, 64]) - np.log2(distances[:, 16]))
    visited = min(size, (count + 30) * 2 ** (2 / max(doublings, 0.02)))
    # Nanoseconds for one target, measured. Numba takes half a second to load.
    pairs = size * (0.15 + 0.004 * dimension) + 5e8 / size
    return visited * (4 + dimension) < (pairs if is_compiled else size * (4 + 0.05 * dimension))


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
    """Exact, though the candidates come from rounded points, and each pair is met only once."""
    from eigensweep.graphs.search_loops import KEYS, LANES, measure_candidates, take_nearer

    size, width = len(points), KEYS * -(-(count + SPARE) // KEYS)
    require_edges(2 * size * width)
    sample = points[:: size // 2000 + 1]
    # Near points are met first, and then few others get past the bounds.
    order = spatial_order(points @ principal_axes(sample - sample.mean(axis=0))[1][:, :4])
    whole, unit, errors = _rounded(points, np.median(sample, axis=0))
    tiles = -(-size // TILE)
    padded = np.zeros((tiles * TILE, whole.shape[1] + whole.shape[1] % 2), np.int16)
    padded[:size, : whole.shape[1]] = whole[order]
    rows, halves = padded.view(np.int32), np.einsum("ij,ij->i", padded, padded, dtype=np.int32) // 2
    panels = np.ascontiguousarray(rows.reshape(len(rows) // LANES, LANES, -1).mT)
    keys = np.full((size, width), np.iinfo(np.int64).max)
    bounds = np.where(np.arange(len(rows)) < size, 2**31 - 1, -2).astype(np.int32)

    def compare(pair: tuple[int, int]) -> None:
        take_nearer(rows, panels, halves, TILE * pair[0], TILE * pair[1], TILE, bounds, keys)

    for gap in range(tiles):
        # No two pairs of a round share a tile, so threads can take them at once.
        for parity in (0, 1):
            firsts = (a for a in range(tiles - gap) if a // max(gap, 1) % 2 == parity)
            each(compare, [(a, a + gap) for a in firsts])
    found, squares = order.astype(np.int32)[keys.astype(np.int32)], np.empty(keys.shape)
    parts = spans(size, TILE)
    each(lambda part: measure_candidates(points, order[part], found[part], squares[part]), parts)
    back = np.argsort(order)
    distances, found = np.sqrt(squares[back, :count]), found[back, :count]
    # No point that is not a candidate can be nearer than this.
    floors = (np.sqrt(2.0 * bounds[back].clip(0)) - errors - errors.max()) * unit
    if len(unsure := np.flatnonzero(distances[:, -1] > floors.clip(0))):
        distances[unsure], found[unsure] = nearest_neighbors(points, count, unsure)
    return distances, found


def _rounded(points: np.ndarray, centre: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Whole coordinates within `RADIUS`, their unit, and how far rounding moved each point.

    Outliers are first drawn in to that ball, which lengthens no distance.
    """
    parts = spans(len(points), TILE)
    norms = np.concatenate([np.linalg.norm(points[part] - centre, axis=1) for part in parts])
    reach = min(norms.max(), 2 * np.quantile(norms, 0.99)) or 1.0
    whole, errors = np.empty(points.shape, np.int16), np.empty(len(points))
    for part in parts:
        scaled = (points[part] - centre) * (RADIUS / norms[part, None].clip(reach))
        whole[part] = rounded = np.rint(scaled)
        errors[part] = np.linalg.norm(scaled - rounded, axis=1) + 1e-6
    return whole, reach / RADIUS, errors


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
