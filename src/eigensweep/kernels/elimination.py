"""Every column of (diag(excess) + L)⁻¹, a block at a time, without the whole matrix.

Nodes with few edges are eliminated, many at once, until a dense core is left to invert. A pivot is
the sum of what is left in its row, so nothing is subtracted and small entries keep their digits.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from eigensweep.checks import require_memory
from eigensweep.kernels.grounded import ground
from eigensweep.kernels.matrices import components
from eigensweep.threads import spans

# Elimination stops at this many nodes, or once this share of their pairs is joined.
CORE_SIZE, CORE_FILL = 100, 0.04
BLOCK = 64


class Inverse:
    """Each component must have some excess."""

    def __init__(self, weights: sparse.csr_array, excess: np.ndarray) -> None:
        self.size, rng = len(excess), np.random.default_rng(0)
        left, gone, pivots = np.arange(self.size), [], [np.empty(0)]
        entries = [(np.empty(0), np.empty(0, int), np.empty(0, int))]
        while len(left) > CORE_SIZE and weights.nnz < CORE_FILL * len(left) ** 2:
            going = _independent_nodes(weights, rng)
            links = weights[going][:, ~going]
            pivots.append(excess[going] + links.sum(axis=1))
            shares = (links / pivots[-1][:, None]).T.tocoo()
            entries.append((shares.data, left[~going][shares.row], left[going][shares.col]))
            excess = excess[~going] + shares @ excess[going]
            weights = sparse.csr_array(weights[~going][:, ~going] + shares @ links)
            weights -= sparse.diags_array(weights.diagonal())
            gone.append(left[going])
            left = left[~going]
        # From here on, nodes are numbered in the order of their elimination.
        self._places = np.argsort(np.concatenate([*gone, left]))
        values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        lower = sparse.csr_array((values, self._places[[rows, columns]]), (self.size,) * 2)
        bounds, upper = np.cumsum([0, *map(len, gone), len(left)]), lower.T.tocsr()
        self._rounds = [(slice(a, b), lower[a:b], upper[a:b]) for a, b in pairwise(bounds)]
        self._pivots = np.concatenate(pivots)[:, None]
        require_memory(16 * len(left) ** 2, f"the graph's core of {len(left):,} nodes", "Thin it")
        self._core = [
            (len(self._pivots) + nodes, _dense_inverse(part, excess[nodes]))
            for nodes, part in (components(weights) if len(left) else ())
        ]

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Some nodes, and their rows."""
        for span in spans(self.size, BLOCK):
            block = np.zeros((self.size, span.stop - span.start))
            block[self._places[span], np.arange(block.shape[1])] = 1
            for nodes, lower, _ in self._rounds[1:]:
                block[nodes] += lower @ block
            block[: len(self._pivots)] /= self._pivots
            for core, inverse in self._core:
                # On a network, little of a node's weight has spread when it reaches the core.
                right = block[core].T
                is_thin = np.count_nonzero(right) < CORE_FILL * right.size
                block[core] = ((sparse.csr_array(right) if is_thin else right) @ inverse).T
            for nodes, _, upper in reversed(self._rounds[:-1]):
                block[nodes] += upper @ block
            yield span, np.ascontiguousarray(block[self._places].T)


def _independent_nodes(weights: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    """Of the half with fewest edges, those with fewer than any neighbour. No two are joined."""
    counts = np.diff(weights.indptr)
    ranks = counts + rng.random(len(counts))
    going = counts <= np.median(counts)
    first, second = weights.nonzero()
    going[np.where(ranks[first] > ranks[second], first, second)] = False
    return going


def _dense_inverse(weights: sparse.csr_array | np.ndarray, excess: np.ndarray) -> np.ndarray:
    total, dense = excess.sum(), sparse.csr_array(weights).toarray()
    inverse = ground(dense, total, excess / total, overwrite=True).into_kernel()
    inverse /= total
    return inverse
