"""What a breadth-first search says about the cost of factorising a connected graph."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

# A separator of this many nodes makes a dense block that takes minutes to factorise.
WIDEST_FACTORIZATION = 8000


@dataclass(frozen=True)
class Survey:
    order: np.ndarray
    band: int
    """The farthest that an edge reaches, with the nodes in that order."""
    entries: int

    @property
    def depth(self) -> float:
        """About the number of hops across the graph."""
        return len(self.order) / self.band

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
        return float(self.separator) ** 3 + 200 * (self.entries + len(self.order))

    @property
    def substitution_time(self) -> float:
        """Of one solve with the factors, for 16 vectors."""
        return 4 * self.entries + 25 * len(self.order) + 6 * self.separator**2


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
