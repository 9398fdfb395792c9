"""The product of a stored graph with a block of vectors, fused with a three-term recurrence.

A block has a row per node and a lane per vector, so an edge costs one operation on a whole row.
"""

import itertools
import math
import sys
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from eigensweep.threads import each, thread_count

LANES = 16
# A block of any other width goes by groups of this many lanes.
GROUP = 4
# This many rows of a recurrence's blocks stay in the cache.
CACHED_ROWS = 12_000
SORTED_ROWS = 256
# Until this many multiplications are done, SciPy is quicker than importing Numba. The two round
# alike, operation for operation, so a result does not depend on what ran before it.
COMPILED_FROM = 4 * 10**9
# A thread's share of a step has at least this many entries, to repay its hand-over.
LEAST_SHARE = 100_000
_multiplications = 0


def empty_block(size: int, lanes: int, kind: type = np.float64, make: Any = np.zeros) -> np.ndarray:
    """Zeros, or what `make` gives, in rows that start on cache lines."""
    spare = 64 // np.dtype(kind).itemsize
    memory: np.ndarray = make(size * lanes + spare, kind)
    start = -(memory.ctypes.data // memory.itemsize) % spare
    return memory[start : start + size * lanes].reshape(size, lanes)


def _repays_numba(matrix: sparse.csr_array, products: int) -> bool:
    """Whether it does so by now, with this many more products with a vector."""
    global _multiplications
    _multiplications += products * (matrix.nnz + 8 * matrix.shape[0])
    return "numba" in sys.modules or _multiplications >= COMPILED_FROM


def multiply(matrix: sparse.csr_array, block: np.ndarray) -> np.ndarray:
    """(matrix block)ᵀ, for any number of lanes in double precision."""
    lanes = block.shape[1]
    if lanes < GROUP or matrix.nnz < LEAST_SHARE or not _repays_numba(matrix, lanes):
        return (matrix @ block).T
    from eigensweep.graphs.lane_loops import row_sums

    return row_sums(matrix.indptr, matrix.indices, matrix.data, np.ascontiguousarray(block))


@dataclass(frozen=True)
class Operator:
    """A = diag(`diagonal`) − `weights`, in the precision of both."""

    weights: Any
    """In compressed rows, or for a nearly complete graph a dense array."""
    diagonal: np.ndarray
    band: int = 0
    """If known, a length of stretches of rows such that no edge passes over a whole one."""

    def single(self) -> "Operator":
        if sparse.issparse(weights := self.weights):  # SciPy's own cast would copy the indices
            arrays = weights.data.astype(np.float32), weights.indices, weights.indptr
            weights = sparse.csr_array(arrays, weights.shape)
        else:
            weights = weights.astype(np.float32)
        return Operator(weights, self.diagonal.astype(np.float32), self.band)

    def with_diagonal(self, diagonal: np.ndarray) -> "Operator":
        return replace(self, diagonal=diagonal.astype(self.diagonal.dtype))

    def renumbered(self, order: np.ndarray, band: int) -> tuple["Operator", np.ndarray]:
        """In about this order, which has this band; and the order taken.

        Nearby rows are sorted by length, so that the processor foresees where each one ends.
        """
        lengths = np.diff(self.weights.indptr)[order]
        order = order[np.lexsort((lengths, np.arange(len(order)) // SORTED_ROWS))]
        stretch = SORTED_ROWS * math.ceil(band / SORTED_ROWS)
        return Operator(self.weights[order][:, order], self.diagonal[order], stretch), order

    def norm_bound(self) -> float:
        """No eigenvalue of a Laplacian is larger. The second bound (Merris) is for its hubs."""
        diagonal = self.diagonal
        return min(2 * diagonal.max(), (diagonal + self.weights @ diagonal / diagonal).max())

    def substitute(self, block: np.ndarray) -> None:
        """block = diagonal · block − weights block, row by row, for strictly lower weights."""
        ones, whole = np.ones((1, block.shape[1]), block.dtype), np.array([0, len(block)])
        self._loop()(block, block, None, ones, 0 * ones, (0,) * block.shape[1], whole, 1)

    def _loop(self) -> partial:
        from eigensweep.graphs.lane_loops import advance

        weights = self.weights
        return partial(advance, weights.indptr, weights.indices, weights.data, self.diagonal)

    def advance(
        self,
        now: np.ndarray,
        other: np.ndarray,
        gains: np.ndarray,
        keeps: np.ndarray,
        source: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `gains` and `keeps`, with a number for each lane, take the step

            other = gain · (A now + source) + keep · other

        and swap the two blocks. Gives them after the last swap. The blocks may be columns of a
        wider one. Each new number of lanes is compiled anew, so keep to a few.
        """
        weights, (steps, lanes) = self.weights, gains.shape
        if isinstance(weights, np.ndarray) or not _repays_numba(weights, steps * lanes):
            for gain, keep in zip(gains, keeps, strict=True):
                image = self.diagonal[:, None] * now - weights @ now
                other[:] = gain * (image if source is None else image + source) + keep * other
                now, other = other, now
            return now, other

        loop, width, size = self._loop(), (0,) * lanes, len(now)
        depth = CACHED_ROWS * LANES // lanes // self.band - 2 if self.band else 0
        shares = min(thread_count(), weights.nnz // LEAST_SHARE)
        if depth > shares:
            bounds = np.append(np.arange(0, size, self.band), size)
            loop(now, other, source, gains, keeps, width, bounds, depth)
        elif shares < 2:
            loop(now, other, source, gains, keeps, width, np.array([0, size]), 1)
        else:
            cuts = weights.indptr.searchsorted(np.arange(shares) * (weights.nnz // shares))
            rows = list(map(np.array, itertools.pairwise([*cuts.tolist(), size])))
            blocks = now, other
            for gain, keep in zip(gains[:, None], keeps[:, None], strict=True):
                each(partial(loop, *blocks, source, gain, keep, width, depth=1), rows, least=2)
                blocks = blocks[::-1]
        return (other, now) if steps % 2 else (now, other)
