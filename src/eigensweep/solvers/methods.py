"""The iterative methods in turn. One that is going slowly hands its block on to the next."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from eigensweep.graphs.graph import DenseGraph
from eigensweep.graphs.lanes import CACHED_ROWS, LANES, LEAST_SHARE, Operator
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.algebraic import factorization, multigrid
from eigensweep.solvers.chebyshev import chebyshev, filter_width
from eigensweep.solvers.filters import Direct, Inverse
from eigensweep.solvers.lanczos import lanczos
from eigensweep.solvers.lobpcg import Estimate, Preconditioner, lobpcg
from eigensweep.solvers.survey import Survey, sampled, survey
from eigensweep.solvers.two_level import TwoLevel, two_level

logger = logging.getLogger(__name__)

Method = Callable[[np.ndarray], Estimate]
"""It starts from the rows of the last method's block."""
# A grid pays from this many nodes, or as many entries of W as repay a thread, provided that there
# are this many entries for the square of the pairs wanted.
GRID_SIZE, GRID_ENTRIES = 3000, 2500
# Any graph is worth this many products, and none more than this many: multigrid would be quicker.
LEAST_PRODUCTS, MOST_PRODUCTS = 600, 10_000
INVERSE_STEPS = 10
USEFUL_VALUE = 1e-11


def iterate(laplacian: Laplacian, count: int) -> Estimate | None:
    """The lowest `count` nonzero eigenpairs of a connected graph, if any method finds them."""
    block = nothing = np.empty((0, laplacian.size))
    for method in methods(laplacian, count):
        if (estimate := method(block)).converged:
            return estimate
        logger.info(
            "A block of %d vectors stalled; going on by another method.", len(estimate.values)
        )
        # Ritz values at the level of rounding could not steer the next method.
        is_useful = (estimate.values > USEFUL_VALUE * laplacian.norm_bound).all()
        block = estimate.vectors if is_useful and np.isfinite(estimate.vectors).all() else nothing
    return None


def methods(laplacian: Laplacian, count: int) -> Iterator[Method]:
    size, width = laplacian.size, max(4, count + max(1, count // 4))
    if isinstance(laplacian.graph, DenseGraph):
        yield partial(lanczos, laplacian, laplacian.graph.weights, count)
        operator, null = laplacian.operator(), laplacian.null_vectors
        polynomial = Direct(operator, _highest_eigenvalue(operator) if size > 500 else None)
        yield partial(chebyshev, operator, null, polynomial, count, LEAST_PRODUCTS)
        return  # LAPACK is next
    entries = laplacian.graph.entries
    if (size > GRID_SIZE or entries > LEAST_SHARE) and entries > GRID_ENTRIES * count**2:
        for wider in (width, 2 * width + 2):
            if 6 * wider > size or not (grid := two_level(laplacian, wider)):
                break
            yield partial(_preconditioned, laplacian, count, grid, wider, 6)

    found = sampled(survey(weights := laplacian.graph.adjacency()), weights)
    panels = filter_width(count) // LANES
    by_inverse = found.factorization_time / panels + INVERSE_STEPS * found.substitution_time
    budget = (
        min(by_inverse / found.product_time, MOST_PRODUCTS)
        if found.can_factorize
        else MOST_PRODUCTS
    )
    # A product carries a mode one hop further, or less if a few nodes widen the spectrum.
    slowing = max(1, laplacian.diagonal.max() / laplacian.diagonal.mean() / 2) ** 0.5
    products = found.depth * slowing * (3 + 9 / count**0.5)
    if products < max(budget, LEAST_PRODUCTS * (size <= GRID_SIZE)):
        yield partial(_by_products, laplacian, count, found, max(1.5 * budget, LEAST_PRODUCTS))
    if found.can_factorize and budget < MOST_PRODUCTS:
        operator, null = laplacian.operator(), laplacian.null_vectors
        yield partial(chebyshev, operator, null, Inverse(laplacian), count, 10 * INVERSE_STEPS)

    # These work in double precision, and a wider block steps over a cluster of eigenvalues.
    slow = [multigrid] * (budget == MOST_PRODUCTS) + [factorization] * found.can_factorize
    for make in slow:
        yield partial(_preconditioned, laplacian, count, solve := make(laplacian), width + 2, 40)
    for wider in (2 * width + 8, 4 * width + 24):
        if 12 * wider <= size:
            yield partial(_preconditioned, laplacian, count, solve, wider, 200)


def _highest_eigenvalue(operator: Operator) -> float:
    """With a margin. A wide kernel's is half the bound, and barely above those that are wanted."""
    single, size = operator.single(), len(operator.diagonal)
    product = LinearOperator(
        (size, size), lambda v: single.diagonal * v - single.weights @ v, dtype="f"
    )
    start = np.random.default_rng(0).standard_normal(size, np.float32)
    found = eigsh(product, 1, which="LA", ncv=8, tol=0.01, v0=start, return_eigenvectors=False)
    return 1.03 * max(float(found[0]), operator.diagonal.max())


def _by_products(
    laplacian: Laplacian, count: int, found: Survey, most_steps: float, start: np.ndarray
) -> Estimate:
    """A graph too large for the cache is first put in the order of its survey."""
    operator, null = laplacian.operator(), laplacian.null_vectors
    if laplacian.size <= CACHED_ROWS:
        return chebyshev(operator, null, Direct(operator), count, most_steps, start)
    operator, order = operator.renumbered(found.order, found.band)
    null, start = null[:, order], start[:, order]
    estimate = chebyshev(operator, null, Direct(operator), count, most_steps, start)
    return replace(estimate, vectors=estimate.vectors.T.take(np.argsort(order), axis=0).T)


def _preconditioned(
    laplacian: Laplacian,
    count: int,
    precondition: Preconditioner,
    width: int,
    patience: int,
    block: np.ndarray,
) -> Estimate:
    start = np.random.default_rng(0).random((width, laplacian.size))
    start -= 0.5
    start[: len(block)] = block[:width]
    if isinstance(precondition, TwoLevel):
        precondition.guess(start)
    return lobpcg(laplacian, start, count, precondition, patience)
