"""A radius graph in up to three dimensions that stores no edges.

Points are sorted into thin strips, and along each strip. A point's neighbours are then a few runs
of consecutive numbers, and the sum of a vector over a run is a difference of two running sums.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from eigensweep.graphs import run_loops
from eigensweep.graphs.graph import Layout, require_edges
from eigensweep.graphs.lane_loops import row_sums
from eigensweep.graphs.lanes import GROUP, empty_block
from eigensweep.graphs.run_loops import STRETCH, WINDOW
from eigensweep.threads import SPAN, each, spans


@dataclass(frozen=True)
class Strips:
    """Sorted points, and the strip that each lies in."""

    axes: np.ndarray
    """Shape (3, n): the coordinate along the strips, then the two across, or zeros."""
    numbers: np.ndarray
    steps: np.ndarray
    """What to add to a strip's number to reach each strip that may hold neighbours."""


def sort_into_strips(points: np.ndarray, reach: float, degree: float) -> tuple[Strips, np.ndarray]:
    """The strips and the order of the points in them."""
    size, dimension = points.shape
    # Thin strips mean more runs to start with, thick ones more runs broken at their ragged ends.
    per_reach = max(1, round(degree**0.5 / 3.2 if dimension < 3 else degree ** (1 / 3) / 2.6))
    height = reach / per_reach * (1 + 1e-6)
    numbers, steps = np.zeros(size, np.int64), np.zeros(1, np.int64)
    for across in points.T[:0:-1]:
        cells = ((across - across.min()) / height).astype(np.int64)
        stride = int(cells.max()) + 2 * per_reach + 1
        numbers = numbers * stride + cells
        steps = np.add.outer(steps * stride, np.arange(-per_reach, per_reach + 1)).ravel()
    order = np.argsort(points[:, 0].copy())
    order = order[
        np.argsort(numbers.astype(np.min_scalar_type(numbers.max()))[order], kind="stable")
    ]
    axes = np.zeros((3, size))
    axes[:dimension] = points.take(order, axis=0).T
    return Strips(axes, numbers[order], steps), order


@dataclass(frozen=True)
class RunGraph:
    """Joins points at most `reach` apart, with weight 1."""

    strips: Strips
    reach: float
    layout: Layout

    @property
    def size(self) -> int:
        return len(self.strips.numbers)

    @property
    def entries(self) -> int:
        return int(self.degrees.sum())

    @cached_property
    def _runs(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The offsets and slots of each span's runs."""
        axes, numbers, steps = self.strips.axes, self.strips.numbers, self.strips.steps
        x, y, z = np.pad(axes, [(0, 0), (0, WINDOW)])
        padded = x, y, z if z.any() else None
        starts = np.flatnonzero(np.diff(numbers, prepend=-1))
        occupied = numbers[starts]
        sought = occupied[:, None] + steps
        found = occupied.searchsorted(sought).clip(max=len(occupied) - 1)
        strip, step = np.nonzero(occupied[found] == sought)
        near = found[strip, step]
        lows, highs = (
            bound.reduceat(axes[1:], starts, axis=1) for bound in (np.minimum, np.maximum)
        )
        gaps = np.maximum(lows[:, near] - highs[:, strip], lows[:, strip] - highs[:, near]).clip(0)
        room = self.reach**2 * (1 + 1e-9) - (gaps**2).sum(axis=0)
        strip, near, widths = strip[room >= 0], near[room >= 0], np.sqrt(room[room >= 0])
        tables = np.append(starts, self.size), strip.searchsorted(np.arange(len(starts) + 1))

        def find(span: slice) -> tuple[np.ndarray, np.ndarray]:
            limit = self.reach * self.reach
            return run_loops.find_runs(*padded, *tables, near, widths, limit, span.start, span.stop)

        return each(find, spans(self.size))

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.concatenate(each(lambda runs: run_loops.neighbor_counts(*runs), self._runs))

    @property
    def _slots(self) -> int:
        return self.size + self.size // STRETCH + 1

    def product(self, block: np.ndarray) -> Callable[[slice], np.ndarray]:
        runs, sums = self._runs, empty_block(self._slots, max(len(block), GROUP), make=np.empty)
        each(
            lambda span: run_loops.running_sums(block, sums, span.start, span.stop),
            spans(self.size),
        )

        def neighbor_sums(span: slice) -> np.ndarray:
            totals = row_sums(*runs[span.start // SPAN], None, sums)[: len(block)]
            return np.subtract(totals, block[:, span], out=totals)  # a node lies in its own runs

        return neighbor_sums

    def components(self) -> np.ndarray:
        marks = np.zeros(self._slots, np.int32)
        for runs in self._runs:
            run_loops.mark_chains(*runs, marks)
        # A chain is a stretch of nodes that overlapping runs tie together.
        is_last = marks.cumsum() == 0
        chains = is_last.cumsum() - is_last
        parents = np.arange(chains[-1] + 1)
        for span, runs in zip(spans(self.size), self._runs, strict=True):
            run_loops.join_chains(*runs, span.start, chains, parents)
        while not np.array_equal(parents, grandparents := parents[parents]):
            parents = grandparents
        nodes = np.arange(self.size)
        roots = parents[chains[nodes + nodes // STRETCH]]
        return (np.cumsum(np.bincount(roots) > 0) - 1)[roots]

    def subgraph(self, nodes: np.ndarray) -> "RunGraph":
        axes, numbers = self.strips.axes.take(nodes, axis=1), self.strips.numbers[nodes]
        strips = replace(self.strips, axes=axes, numbers=numbers)
        return RunGraph(strips, self.reach, self.layout.restricted(nodes))

    def weighted(self, weigh: Callable[[np.ndarray], np.ndarray]) -> sparse.csr_array:
        """The edges written out, with weights from their squared lengths."""
        pointers = np.append(0, self.degrees.cumsum()).astype(np.int64)
        require_edges(pointers[-1], bytes_each=12)
        index = np.int32 if pointers[-1] < 2**31 else np.int64
        columns, values = np.empty(pointers[-1], index), np.empty(pointers[-1])
        runs = self._runs

        def fill(span: slice) -> None:
            offsets, slots = runs[span.start // SPAN]
            # In pieces that stay in the cache between the loop and NumPy.
            for piece in spans(span.stop - span.start, 256):
                first, last = span.start + piece.start, span.start + piece.stop
                entries = slice(pointers[first], pointers[last])
                bounds, out = offsets[piece.start : piece.stop + 1], values[entries]
                run_loops.list_neighbors(
                    bounds, slots, first, self.strips.axes, columns[entries], out
                )
                out[:] = weigh(out)

        each(fill, spans(self.size))
        return sparse.csr_array((values, columns, pointers.astype(index)), shape=(self.size,) * 2)

    @cached_property
    def _adjacency(self) -> sparse.csr_array:
        return self.weighted(np.ones_like)

    def adjacency(self) -> sparse.csr_array:
        return self._adjacency
