"""The preconditioner for graphs on points: the inverse diagonal plus a solve on a coarse grid.

On waves shorter than an edge the Laplacian is nearly its diagonal. On longer ones it is nearly a
diffusion, which a grid about one edge wide resolves with far fewer unknowns. The grid covers only
the cells that hold points and takes its conductances from their degrees, so it fits any shape and
density. It only steers the iteration: every residual is the true graph's.
"""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import sparse

from eigensweep.graphs.adjacency import from_edges
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.lanes import multiply
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.graphs.normalizations import unnormalized
from eigensweep.solvers.algebraic import preconditioner
from eigensweep.solvers.lobpcg import eigh
from eigensweep.threads import each, spans

MOST_DIMENSIONS = 4
# The grid's spacing in typical edge lengths.
SPACING = 1.4
# One spacing cannot serve edges whose lengths differ by more than this factor.
WIDEST_LENGTH_RATIO = 4


@dataclass(frozen=True)
class _Transfer:
    """Interpolation to one span of nodes from the range of grid nodes around them."""

    span: slice
    reached: slice
    up: sparse.csr_array
    down: sparse.csc_array


class TwoLevel:
    def __init__(
        self, laplacian: Laplacian, grid: StoredGraph, transfers: list[_Transfer], width: int
    ) -> None:
        self.laplacian, self.grid, self.transfers = laplacian, unnormalized(grid), transfers
        if laplacian.leak is not None:
            leak = self._restrict((laplacian.leak / laplacian.root_mass)[None])[0]
            self.grid = Laplacian(grid, grid.degrees + leak, leak=leak)
        self.solve = preconditioner(self.grid, width)
        self.values, self.modes = self._grid_modes(2 * width + 2)
        # The ideal step for eigenvalue j divides mode i by λ_i − λ_j rather than by λ_i.
        # That matters only for the modes just beyond the block, which are known on the grid.
        ratios = np.resize(self.values, width)[:, None] / self.values[width:]
        self.boosts = (1 / (1 - ratios.clip(0, 0.7)) - 1) / self.values[width:]

    def __call__(self, block: np.ndarray) -> None:
        """The rows are the residuals of the block's last vectors."""
        coarse, beyond = self._restrict(block), self.modes[len(self.boosts) :]
        boosted = (coarse @ beyond.T * self.boosts[-len(block) :]) @ beyond
        self.solve(coarse)
        self._smooth_and_add(block, coarse + boosted)

    def guess(self, block: np.ndarray) -> None:
        """Turn rows of noise into the grid's lowest modes, with a trace of the noise left.

        The trace lets the iteration find a mode that the grid cannot see.
        """
        coarse = np.zeros((len(block), self.grid.size))
        coarse[: len(self.modes)] = self.modes[: len(block)]
        # Noise with this amplitude adds about a percent to the lowest mode's energy.
        block *= np.sqrt(0.1 * self.values[0] * self.laplacian.diagonal / self.laplacian.size)
        self._smooth_and_add(block, coarse)

    def _grid_modes(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Rough lowest eigenpairs of the grid, by inverse iteration."""
        mass = self._restrict(self.laplacian.root_mass[None])[0]
        mass += 1e-6 * mass.max()  # points may all lie on one side of their cells
        centering = mass / mass.sum() * len(self.laplacian.null_vectors)
        modes = np.random.default_rng(1).random((min(count, len(mass) - 1), len(mass))) - 0.5
        modes -= (modes @ centering)[:, None]
        for _ in range(3):
            modes *= mass
            self.solve(modes)
            modes -= (modes @ centering)[:, None]
            sizes, axes = eigh((modes * mass) @ modes.T)
            kept = sizes > 1e-13 * sizes[-1]
            modes = (axes[:, kept] / np.sqrt(sizes[kept])).T @ modes
        values, ritz = eigh(self.grid.apply(modes) @ modes.T)
        return np.maximum(values, 1e-15 * self.laplacian.norm_bound), ritz.T @ modes

    def _restrict(self, block: np.ndarray) -> np.ndarray:
        coarse = np.zeros((len(block), self.grid.size))
        parts = each(lambda transfer: transfer.down @ block[:, transfer.span].T, self.transfers)
        for transfer, part in zip(self.transfers, parts, strict=True):
            coarse[:, transfer.reached] += part.T
        return coarse

    def _smooth_and_add(self, block: np.ndarray, coarse: np.ndarray) -> None:
        columns, diagonal = np.ascontiguousarray(coarse.T), self.laplacian.diagonal

        def update(transfer: _Transfer) -> None:
            part = block[:, transfer.span]
            part *= 1 / diagonal[transfer.span]
            part += multiply(transfer.up, columns[transfer.reached])

        each(update, self.transfers)


def _joined(grid: StoredGraph) -> StoredGraph:
    """Bridge the islands that edges longer than a cell leave in the grid."""
    steps = np.flatnonzero(np.diff(grid.components()))
    if not len(steps):
        return grid
    weights = np.minimum(grid.degrees[steps], grid.degrees[steps + 1]) / 8
    return StoredGraph(grid.weights + from_edges(steps, steps + 1, weights, grid.size))


def two_level(laplacian: Laplacian, width: int) -> TwoLevel | None:
    """The preconditioner for blocks of `width` vectors, if one grid suits the graph."""
    layout = laplacian.graph.layout
    if layout is None or (dimension := layout.points.shape[1]) > MOST_DIMENSIONS:
        return None
    lengths, spacing = layout.lengths, SPACING * layout.lengths
    if lengths.ndim:
        short, long = np.quantile(lengths, [0.02, 0.9])
        if not 0 < long <= WIDEST_LENGTH_RATIO * short:
            return None
        # Such graphs have few neighbours: a finer grid would cost more than it saves.
        lengths, spacing = np.maximum(lengths, short), 1.4 * SPACING * long
    places = np.array(layout.points.T, order="C")
    places -= places.min(axis=1, keepdims=True)
    places /= spacing
    shape = [int(extent) + 2 for extent in places.max(axis=1)]
    if math.prod(shape) > 2**62:
        return None

    strides = np.cumprod([1, *shape[:-1]])
    floors = places.astype(np.int64)
    places -= floors
    numbers = reduce(np.add, map(np.multiply, floors, strides))
    # Points come in spatial order, so most are in the cell of the one before.
    starts = np.flatnonzero(np.diff(numbers, prepend=-1))
    cells, cell_of = np.unique(numbers[starts], return_inverse=True)
    cell_of = cell_of.repeat(np.diff(starts, append=len(numbers)))
    # Corner c of a cell lies one step up each axis whose bit is set in c.
    bits = np.arange(2**dimension)[:, None] >> np.arange(dimension) & 1
    nodes, corners = np.unique(cells[:, None] + bits @ strides, return_inverse=True)
    corners = corners.astype(np.int32)

    stiffness = laplacian.degrees * ((lengths / spacing) ** 2 / (2 * layout.dimension))
    lower, axis = np.nonzero(1 - bits)
    ends = corners[:, lower].ravel(), corners[:, lower + 2**axis].ravel()
    weights = (np.bincount(cell_of, stiffness) / 2 ** (dimension - 1)).repeat(len(lower))
    conductances = from_edges(*ends, weights, len(nodes))
    conductances.sum_duplicates()
    grid = _joined(StoredGraph(conductances))

    def transfer(span: slice) -> _Transfer:
        hats = laplacian.root_mass[None, span]
        for fractions in places[:, span]:
            hats = np.concatenate([hats * (1 - fractions), hats * fractions])
        columns = corners.take(cell_of[span], axis=0)
        reached = slice(int(columns[:, 0].min()), int(columns[:, -1].max()) + 1)
        pointers = np.arange(0, columns.size + 1, len(hats), dtype=np.int32)
        entries = hats.T.ravel(), (columns - reached.start).ravel(), pointers
        up = sparse.csr_array(entries, shape=(len(columns), reached.stop - reached.start))
        return _Transfer(span, reached, up, up.T)

    return TwoLevel(laplacian, grid, each(transfer, spans(laplacian.size)), width)
