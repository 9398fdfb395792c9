"""The diagonal scaling that makes a symmetric matrix doubly stochastic."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

TOLERANCE = 1e-12
PLAIN_STEPS, NEWTON_STEPS = 100, 200
Product = Callable[[np.ndarray], np.ndarray]


def sinkhorn_scaling(multiply: Product, size: int) -> np.ndarray:
    """The s for which diag(s) K diag(s) has unit row sums, given the product with K."""
    scaling = np.ones(size)
    for step in range(PLAIN_STEPS + NEWTON_STEPS):
        sums = scaling * multiply(scaling)
        if np.abs(sums - 1).max() <= TOLERANCE:
            return scaling
        # The geometric mean of a row step and a column step keeps the scaling symmetric.
        scaling /= np.sqrt(sums)
        if step >= PLAIN_STEPS:
            scaling *= _newton_step(multiply, scaling)
    raise ValueError("the Sinkhorn scaling did not converge: the matrix is too near one with none")


def _newton_step(multiply: Product, scaling: np.ndarray) -> np.ndarray:
    """For nearly bipartite matrices, on which the plain steps crawl."""
    sums = scaling * multiply(scaling)
    diagonal = sums * (1 + 1e-12)  # an exactly bipartite one is singular
    hessian = LinearOperator(
        (len(sums),) * 2, lambda v: diagonal * v + scaling * multiply(scaling * v), dtype=float
    )
    step = cg(hessian, 1 - sums, rtol=1e-3, maxiter=1000)[0]
    return np.exp(step / max(1, np.abs(step).max() / 2))
