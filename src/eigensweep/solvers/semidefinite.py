"""The lowest eigenvectors of a sparse quadratic form that, like a Laplacian, ignores constants."""

import numpy as np
from scipy import linalg, sparse

from eigensweep.graphs.adjacency import narrow_indices
from eigensweep.solvers.algebraic import cholesky_solver
from eigensweep.solvers.lobpcg import lobpcg
from eigensweep.solvers.lowest import DENSE_SIZE


class _Form:
    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix, self.size = matrix, matrix.shape[0]
        self.null_vectors = np.full((1, self.size), self.size**-0.5)
        self.norm_bound = float(abs(matrix).sum(axis=1).max()) or 1.0

    def apply(self, block: np.ndarray, out: np.ndarray) -> np.ndarray:
        out[:] = (self.matrix @ block.T).T
        return out


def lowest_nonconstant(matrix: sparse.csr_array, count: int) -> np.ndarray:
    """Unit columns, orthogonal to the constants."""
    form, width = _Form(matrix), count + 2
    if form.size <= max(DENSE_SIZE, 12 * width):
        lifted = matrix.toarray() + 2 * form.norm_bound / form.size
        return linalg.eigh(lifted, subset_by_index=(0, count - 1))[1]
    shift = 1e-13 * form.norm_bound * sparse.eye_array(form.size, format="csr")
    solve = cholesky_solver(narrow_indices(matrix + shift))

    def precondition(block: np.ndarray) -> None:
        block[:] = solve((block - block.mean(axis=1, keepdims=True)).T).T

    precondition(start := np.random.default_rng(0).random((width, form.size)))
    estimate = lobpcg(form, start, count, precondition, patience=200)
    if not estimate.converged:
        raise np.linalg.LinAlgError("the lowest eigenvectors did not converge")
    return estimate.vectors[:count].T
