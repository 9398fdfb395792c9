"""Lanczos iteration on a dense graph, where one vector costs a tenth of a block of 16."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, eigh_tridiagonal

from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.lobpcg import Estimate, tolerances

# Ritz pairs cost more than a step, so they are taken once in this many.
STRIDE = 6
# About the chance that a random start has so little of a lower eigenvector that it stays hidden.
UNSEEN = 1e-4


def lanczos(laplacian: Laplacian, weights: np.ndarray, count: int, _: np.ndarray) -> Estimate:
    """The lowest `count` nonzero eigenpairs, given the graph's full matrix of `weights`.

    One run sees a repeated eigenvalue once. So a second, beside the vectors found, must show that
    the rest of the spectrum lies above them. Otherwise the graph is left to a block method.
    """
    rng, null, norm = np.random.default_rng(0), laplacian.null_vectors, laplacian.norm_bound
    for values, residuals, ritz, basis in _ritz_pairs(laplacian, weights, null, count + 1, rng):
        if (residuals <= tolerances(values, residuals, norm))[:count].all():
            vectors = ritz[:, :count].T @ basis
            known = np.vstack([null, vectors])
            for rest, residual, *_ritz in _ritz_pairs(laplacian, weights, known, 1, rng):
                values[count:], residuals[count:] = rest, residual
                if (gap := values[count] - values[count - 1]) <= 0:
                    break
                is_accurate = (residuals <= tolerances(values, residuals, norm))[:count].all()
                if is_accurate and residuals[count] < UNSEEN * gap:
                    return Estimate(values[:count], vectors, converged=True)
            break
    return Estimate(np.empty(0), np.empty((0, laplacian.size)), converged=False)


def _ritz_pairs(
    laplacian: Laplacian,
    weights: np.ndarray,
    known: np.ndarray,
    count: int,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """Ever better values beside the `known` rows, their residuals, coefficients and basis."""
    sides, first, size = 1 / laplacian.root_mass, len(known), laplacian.size
    most = min(100 + 4 * count, size // 2)
    basis, (diagonal, beside) = np.empty((first + most, size)), np.empty((2, most))
    basis[:first], vector = known, rng.standard_normal(size)
    vector -= (known @ vector) @ known
    length = np.linalg.norm(vector)
    for step in range(most):
        now, so_far = np.divide(vector, length, out=basis[first + step]), basis[: first + step + 1]
        vector = laplacian.diagonal * now - sides * blas.dsymv(1, weights.T, sides * now)
        diagonal[step] = (overlaps := so_far @ vector)[-1]
        vector -= overlaps @ so_far
        vector -= (so_far @ vector) @ so_far
        beside[step] = length = np.linalg.norm(vector)
        if length < 1e-10 * laplacian.norm_bound:  # so few distinct eigenvalues must repeat
            return
        if step >= 2 * count and (step + 1) % STRIDE == 0:
            values, ritz = eigh_tridiagonal(diagonal[: step + 1], beside[:step], check_finite=False)
            yield values[:count], length * np.abs(ritz[-1, :count]), ritz, so_far[first:]
