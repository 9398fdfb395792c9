"""A sparse factorisation that solves for all the lanes of a block at once."""

import numpy as np
import qdldl
from scipy import sparse

from eigensweep.graphs.lanes import Operator


class Factors:
    """A = (I + L) D (I + L)ᵀ for a positive definite A, kept in the precision `kind`."""

    def __init__(self, matrix: sparse.csr_array, kind: type) -> None:
        # It orders and factorises a planar graph in two thirds of SuperLU's time.
        lower, pivots, self.order = qdldl.Solver(_upper_triangle(matrix), upper=True).factors()
        size = len(pivots)
        self.places = np.empty_like(self.order)
        self.places[self.order] = np.arange(size)
        values, rows, pointers = lower.data.astype(kind), lower.indices, lower.indptr
        by_rows = sparse.csc_array((values, rows, pointers), lower.shape).tocsr()
        self.forward = Operator(by_rows, np.ones(size, kind))
        # The backward substitution runs down the rows of Lᵀ, flipped.
        flipped = values[::-1].copy(), size - 1 - rows[::-1], lower.nnz - pointers[::-1]
        inverses = (1 / pivots[::-1]).astype(kind)
        self.backward = Operator(sparse.csr_array(flipped, lower.shape), inverses)

    def solve(self, block: np.ndarray) -> np.ndarray:
        work = block.take(self.order, axis=0)
        self.forward.substitute(work)
        self.backward.substitute(work[::-1])
        return work.take(self.places, axis=0)


def elimination_work(weights: sparse.csr_array) -> float:
    """The multiplications in factorising a graph's Laplacian."""
    matrix = sparse.diags_array(2 * weights.sum(axis=1) + 1, format="csr") - weights
    lower = qdldl.Solver(_upper_triangle(matrix), upper=True).factors()[0]
    return float(np.square(np.diff(lower.indptr), dtype=float).sum())


def _upper_triangle(matrix: sparse.csr_array) -> sparse.csc_matrix:
    """Of a symmetric matrix: its columns are the rows of the lower triangle."""
    rows = np.arange(matrix.shape[0], dtype=np.int32).repeat(np.diff(matrix.indptr))
    kept = np.flatnonzero(matrix.indices <= rows)
    pointers = kept.searchsorted(matrix.indptr).astype(np.int32)
    return sparse.csc_matrix((matrix.data[kept], matrix.indices[kept], pointers), matrix.shape)
