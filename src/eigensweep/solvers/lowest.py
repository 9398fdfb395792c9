"""The one eigensolver: split a graph into components, pick a method for each, check the answer."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from eigensweep.checks import require_memory
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.algebraic import algebraic_methods, banded_factorization
from eigensweep.solvers.lobpcg import RESIDUAL_TOLERANCE, Preconditioner, eigh, lobpcg
from eigensweep.solvers.two_level import TwoLevel, two_level

logger = logging.getLogger(__name__)

# Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it returns
# them to the system, and a small solve spends a fifth of its time on page faults.
np.empty(2**21)

DENSE_SIZE = 160
# Up to this size, factorising a band costs less than setting up a coarse grid.
BANDED_SIZE = 800
KRYLOV_STEPS = 8
# When iteration fails, LAPACK still finishes a graph of this size in about a minute.
DENSE_RESCUE_SIZE = 8000
# Below this fraction of the norm, a Rayleigh quotient loses too many digits to cancellation.
TINY_EIGENVALUE = 1e-6


@dataclass(frozen=True)
class Eigenpairs:
    """The lowest eigenpairs of a graph Laplacian L."""

    values: np.ndarray
    """Shape (k,), ascending."""
    vectors: np.ndarray
    """Shape (n, k), unit columns. The first of a column's largest entries is positive."""
    residuals: np.ndarray
    """Shape (k,): ‖L q − λ q‖ for each pair."""
    components: int
    """The number of connected components."""


def lowest_eigenpairs(
    laplacian: Laplacian, count: int, order: np.ndarray | None = None, rows: int | None = None
) -> Eigenpairs:
    """Solve for `count` pairs. Node i fills row `order[i]` of the vectors; other rows are zero."""
    size = laplacian.size
    order = np.arange(size) if order is None else order
    needed = 8 * size * min(8 * _block_width(count), 3 * size)
    require_memory(needed, f"{count:,} eigenvectors of {size:,} nodes", "Ask for fewer")
    labels = laplacian.graph.components()
    components = int(labels.max()) + 1
    if components == 1:
        null = laplacian.null_vectors
        values, block = _connected(laplacian, count - len(null))
        values, block = np.append(np.zeros(len(null)), values), np.vstack([null, block])
    else:
        values, block = _disconnected(laplacian, labels, order, count)

    errors = laplacian.apply(block)
    errors -= values[:, None] * block
    if not np.vecdot(errors, errors).max() <= (2 * RESIDUAL_TOLERANCE * laplacian.norm_bound) ** 2:
        raise np.linalg.LinAlgError("the eigenvectors failed the final check of their residuals")
    if laplacian.walk:
        block /= laplacian.root_mass
        errors /= laplacian.root_mass
    lengths = np.sqrt(np.vecdot(block, block))
    vectors = np.zeros((count, rows or size))
    for vector, row in zip(vectors, block, strict=True):
        vector[order] = row
    magnitudes = np.abs(vectors)
    # Not the largest entry itself: symmetry often gives two, and rounding would pick.
    leading = (magnitudes >= 0.99 * magnitudes.max(axis=1, keepdims=True)).argmax(axis=1)
    vectors *= (np.sign(vectors[np.arange(count), leading]) / lengths)[:, None]
    return Eigenpairs(values, vectors.T, np.sqrt(np.vecdot(errors, errors)) / lengths, components)


def _disconnected(
    laplacian: Laplacian, labels: np.ndarray, order: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Null vectors by each component's first row, then the lowest of all that remain."""
    first_rows = np.full(labels.max() + 1, order.max())
    np.minimum.at(first_rows, labels, order)
    ranked = np.argsort(first_rows)
    leaks = np.zeros(len(ranked)) if laplacian.leak is None else np.bincount(labels, laplacian.leak)
    sealed = ranked[leaks[ranked] == 0][:count]
    found = []
    for label in sealed:
        nodes = np.flatnonzero(labels == label)
        root_mass = laplacian.root_mass[nodes]
        found.append((0.0, nodes, root_mass / np.linalg.norm(root_mass)))
    for label in ranked if len(sealed) < count else ():
        nodes = np.flatnonzero(labels == label)
        if wanted := min(count - len(sealed), len(nodes) - int(leaks[label] == 0)):
            values, block = _connected(laplacian.restricted(nodes), wanted)
            found += [(value, nodes, row) for value, row in zip(values, block, strict=True)]
    found = sorted(found, key=lambda pair: pair[0])[:count]
    block = np.zeros((count, laplacian.size))
    for row, (_, nodes, vector) in zip(block, found, strict=True):
        row[nodes] = vector
    return np.array([value for value, *_ in found]), block


def _connected(laplacian: Laplacian, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The lowest `count` nonzero eigenpairs of a connected graph."""
    if count == 0:
        return np.empty(0), np.empty((0, laplacian.size))
    small = laplacian.size <= max(DENSE_SIZE, 12 * _block_width(count))
    values, block = _dense(laplacian, count) if small else _iterate(laplacian, count)
    if values[0] < TINY_EIGENVALUE * laplacian.norm_bound:
        values, block = _sharpened(laplacian, block)
    return values[:count], block[:count]


def _block_width(count: int) -> int:
    """Guard vectors keep the last wanted eigenvalue away from the edge of the block."""
    return max(4, count + max(1, count // 4))


def _dense(laplacian: Laplacian, count: int) -> tuple[np.ndarray, np.ndarray]:
    null = laplacian.null_vectors
    # Lift the null vector above the spectrum, so that no tiny eigenvalue can mix with it.
    matrix = laplacian.dense() + (2 * laplacian.norm_bound * null.T) @ null
    last = min(count + 1, laplacian.size - len(null) - 1)
    if last > laplacian.size // 4:
        values, vectors = linalg.eigh(matrix.T, driver="evd", overwrite_a=True, check_finite=False)
    else:
        values, vectors = linalg.eigh(
            matrix.T, subset_by_index=(0, last), driver="evx", overwrite_a=True, check_finite=False
        )
    return values[: last + 1], vectors.T[: last + 1]


def _iterate(laplacian: Laplacian, count: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    block = np.empty((0, laplacian.size))
    for precondition, width, patience in _attempts(laplacian, _block_width(count)):
        start = rng.random((width, laplacian.size))
        start -= 0.5
        start[: len(block)] = block
        if isinstance(precondition, TwoLevel):
            precondition.guess(start)
        elif laplacian.size <= BANDED_SIZE and not len(block):
            start = _krylov_guess(laplacian, start, precondition)
        estimate = lobpcg(laplacian, start, count, precondition, patience)
        if estimate.converged:
            return estimate.values, estimate.vectors
        logger.info("A block of %d vectors stalled; going on by another method.", width)
        block = estimate.vectors[np.isfinite(estimate.vectors).all(axis=1)]
    if laplacian.size <= DENSE_RESCUE_SIZE:
        return _dense(laplacian, count)
    raise np.linalg.LinAlgError(
        f"no method converged on the lowest {count} nonzero eigenvalues of a component with "
        f"{laplacian.size:,} nodes: they lie too close to the ones that follow"
    )


def _krylov_guess(laplacian: Laplacian, block: np.ndarray, solve: Preconditioner) -> np.ndarray:
    """Ritz vectors from powers of the inverse, which on a small graph seldom need improving.

    A step of LOBPCG would cost more in calls than in arithmetic there.
    """
    null, width = laplacian.null_vectors, len(block)
    powers, steps = [], KRYLOV_STEPS
    if (layout := laplacian.graph.layout) and width <= 2 * layout.points.shape[1]:
        # Coordinates and their products are near the few lowest modes, which saves two steps.
        axes = layout.points.T - layout.points.mean(axis=0)[:, None]
        axes /= np.abs(axes).max() or 1
        block = block + 5 * np.vstack([axes, axes[0] * axes[::-1]])[:width] * laplacian.root_mass
        steps -= 2
    for _ in range(steps):
        block = block - block @ null.T @ null
        block /= np.abs(block).max()
        solve(block)
        powers.append(block)
    basis = linalg.qr(np.vstack([null, *powers[::-1]]).T, mode="economic", check_finite=False)[0]
    basis = basis.T[len(null) :]
    ritz = eigh(laplacian.apply(basis) @ basis.T)[1]
    return ritz.T[:width] @ basis


def _attempts(laplacian: Laplacian, width: int) -> Iterator[tuple[Preconditioner, int, int]]:
    """Each method in turn, and then wider blocks, which step over a cluster of eigenvalues."""
    if laplacian.size <= BANDED_SIZE:
        yield banded_factorization(laplacian), width, 10
    for wider in (width, 2 * width + 2):
        if 6 * wider > laplacian.size or not (geometric := two_level(laplacian, wider)):
            break
        yield geometric, wider, 6
    width = wider + 2
    for method in algebraic_methods(laplacian, width):
        precondition = method(laplacian)
        yield precondition, width, 40
    for wider in (2 * width + 4, 4 * width + 16):
        if 12 * wider <= laplacian.size:
            yield precondition, wider, 200


def _sharpened(laplacian: Laplacian, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ritz pairs from singular values of differences along edges, right even when tiny."""
    triangle = np.zeros((len(block), len(block)))
    for differences in laplacian.edge_differences(block):
        triangle = linalg.qr(np.vstack([triangle, differences]), mode="r")[0][: len(block)]
    _, singular_values, rotation = np.linalg.svd(triangle)
    return singular_values[::-1] ** 2, rotation[::-1] @ block
