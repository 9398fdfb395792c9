"""The diagonal scaling that makes a symmetric matrix doubly stochastic."""

from collections.abc import Callable

import numpy as np

TOLERANCE = 1e-12
MOST_STEPS = 20_000


def sinkhorn_scaling(multiply: Callable[[np.ndarray], np.ndarray], size: int) -> np.ndarray:
    """The s for which diag(s) K diag(s) has unit row sums, given the product with K."""
    scaling = np.ones(size)
    for _ in range(MOST_STEPS):
        sums = scaling * multiply(scaling)
        if np.abs(sums - 1).max() <= TOLERANCE:
            return scaling
        # The geometric mean of a row step and a column step keeps the scaling symmetric.
        scaling /= np.sqrt(sums)
    raise ValueError(f"the Sinkhorn scaling did not converge in {MOST_STEPS:,} steps")
