"""Linear systems with a positive definite Laplacian, a block of them at a time."""

import numpy as np

from eigensweep.graphs.lanes import LANES, empty_block
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.algebraic import jacobi, preconditioner

TOLERANCE, MOST_STEPS = 1e-12, 5000


class ConjugateGradients:
    """For a connected graph that leaks, and about this many `solves` in all."""

    def __init__(self, laplacian: Laplacian, solves: int) -> None:
        self.operator = laplacian.operator()
        is_trivial = laplacian.size == 1
        self.precondition = jacobi(laplacian) if is_trivial else preconditioner(laplacian, solves)

    def __call__(self, right: np.ndarray) -> np.ndarray:
        """A solution for each of up to `LANES` columns."""
        size, count = right.shape
        direction, image = empty_block(size, LANES), empty_block(size, LANES)
        solution, residual, earlier = np.zeros(right.shape), right.copy(), np.ones(count)
        allowed, ones = TOLERANCE**2 * _inner(right, right), np.ones((1, LANES))
        for _ in range(MOST_STEPS):
            if not (unsolved := _inner(residual, residual) > allowed).any():
                return solution
            self.precondition((smooth := residual.copy()).T)
            energy = np.where(unsolved, _inner(residual, smooth), 1)
            used, imaged = direction[:, :count], image[:, :count]
            used *= unsolved * energy / earlier
            used += smooth
            self.operator.advance(direction, image, ones, 0 * ones)
            lengths = unsolved * energy / np.where(unsolved, _inner(used, imaged), 1)
            solution += lengths * used
            residual -= lengths * imaged
            earlier = energy
        raise np.linalg.LinAlgError("the sparse solve did not converge")


def _inner(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
