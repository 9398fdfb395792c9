"""What a breadth-first search and a sample say about the cost of factorising a connected graph."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from eigensweep.solvers.factors import elimination_work

# A separator of this many nodes makes a dense block that takes minutes to factorise.
WIDEST_FACTORIZATION = 8000


@dataclass(frozen=True)
class Survey:
    order: np.ndarray
    band: int
    """The farthest that an edge reaches, with the nodes in that order."""
    entries: int
    shrinkage: float = 1
    """By which elimination's dense blocks are narrower than the separator."""

    @property
    def depth(self) -> float:
        """About the number of hops across the graph, without its few long edges."""
        return len(self.order) / self.band / self.shrinkage**0.5

    @property
    def separator(self) -> int:
        # Trees and chains are eliminated for free, however wide: only independent cycles fill in.
        return min(self.band, max(self.entries - 2 * len(self.order) + 2, 1))

    @property
    def can_factorize(self) -> bool:
        return self.separator <= WIDEST_FACTORIZATION

    @property
    def product_time(self) -> float:
        """In nanoseconds on one core, as are the others: of one product with 16 vectors."""
        return 0.45 * self.entries + 3 * len(self.order)

    @property
    def factorization_time(self) -> float:
        return (self.shrinkage * self.separator) ** 3 + 200 * (self.entries + len(self.order))

    @property
    def substitution_time(self) -> float:
        """Of one solve with the factors, for 16 vectors."""
        return 4 * self.entries + 25 * len(self.order) + 6 * (self.shrinkage * self.separator) ** 2


def survey(weights: sparse.csr_array) -> Survey:
    start, size = int(np.diff(weights.indptr).argmin()), weights.shape[0]
    for _ in range(2):
        order, parents = breadth_first_order(weights, start)
        places = np.empty(size, np.int32)
        places[order] = np.arange(size, dtype=np.int32)
        band = int((np.arange(1, size) - places[parents[order[1:]]]).max(initial=1))
        if size < 20 * band:
            break
        start = order[-1]  # a long graph is narrower when seen from one of its ends
    return Survey(order, band, weights.nnz)


def sampled(found: Survey, weights: sparse.csr_array) -> Survey:
    """A few long edges widen a deep graph's search: extrapolate from eliminating two balls."""
    if found.depth < 20 or found.separator < 500:
        return found
    balls = (found.order[: len(found.order) // part] for part in (128, 32))
    small, large = (1 + elimination_work(weights[ball][:, ball]) for ball in balls)
    # Four times the nodes take at least eight times the work on a surface.
    nanoseconds = 0.25 * large * max(large / small, 8) ** 2.5
    # A ball may miss the graph's tangles, so it is trusted only so far.
    return replace(found, shrinkage=np.clip(np.cbrt(nanoseconds) / found.separator, 0.3, 1))
