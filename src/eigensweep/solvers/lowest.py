"""The one eigensolver: split a graph into components, pick a method for each, check the answer."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from eigensweep.checks import require_memory
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.chebyshev import filter_width
from eigensweep.solvers.lobpcg import RESIDUAL_TOLERANCE
from eigensweep.solvers.methods import iterate

# Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it returns
# them to the system, and a small solve spends a fifth of its time on page faults.
np.empty(2**21)

DENSE_SIZE = 160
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
    needed = 8 * size * min(max(32, 10 * count), 3 * size)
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
    is_small = laplacian.size <= max(DENSE_SIZE, 4 * filter_width(count))
    if not is_small and (estimate := iterate(laplacian, count)):
        values, block = estimate.values, estimate.vectors
    elif is_small or laplacian.size <= DENSE_RESCUE_SIZE:
        values, block = _dense(laplacian, count)
    else:
        raise np.linalg.LinAlgError(
            f"no method converged on the lowest {count} nonzero eigenvalues of a component with "
            f"{laplacian.size:,} nodes: they lie too close to the ones that follow"
        )
    if values[0] < TINY_EIGENVALUE * laplacian.norm_bound:
        values, block = _sharpened(laplacian, block[: count + 2])
    return values[:count], block[:count]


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


def _sharpened(laplacian: Laplacian, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ritz pairs from singular values of differences along edges, right even when tiny."""
    triangle = np.zeros((len(block), len(block)))
    for differences in laplacian.edge_differences(block):
        triangle = linalg.qr(np.vstack([triangle, differences]), mode="r")[0][: len(block)]
    _, singular_values, rotation = np.linalg.svd(triangle)
    return singular_values[::-1] ** 2, rotation[::-1] @ block
