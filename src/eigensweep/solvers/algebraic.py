"""Preconditioners that need only the graph."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import splu

from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.lobpcg import Preconditioner
from eigensweep.threads import each

# A separator of this many nodes makes a dense block that takes SuperLU minutes.
WIDEST_FACTORIZATION = 8000
# Up to this bandwidth, LAPACK's Cholesky beats SuperLU.
NARROW_BAND = 40
# A graph crossed in this few hops seldom has slow modes for multigrid to find.
SHALLOW_DEPTH = 12


def cholesky_solver(matrix: sparse.sparray) -> Callable[[np.ndarray], np.ndarray]:
    """Factorise a sparse positive definite matrix; the result solves for columns."""
    options = {"SymmetricMode": True}
    return splu(
        matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, options=options
    ).solve


def _grounding(laplacian: Laplacian) -> np.ndarray:
    """A diagonal that grounds one node, which changes a solution only by the null vector.

    The slight shift keeps pivots positive behind edges so weak that they round away.
    """
    shift = 1e-14 * laplacian.diagonal
    if len(laplacian.null_vectors):
        ground = laplacian.degrees.argmax()
        shift[ground] = laplacian.diagonal[ground]
    return shift


def _definite(laplacian: Laplacian) -> sparse.csr_array:
    return laplacian.matrix() + sparse.diags_array(_grounding(laplacian), format="csr")


def factorization(laplacian: Laplacian) -> Preconditioner:
    solve = cholesky_solver(_definite(laplacian))

    def precondition(block: np.ndarray) -> None:
        block[:] = solve(block.T).T

    return precondition


def bandwidth(laplacian: Laplacian) -> int:
    """The farthest that an edge reaches in the numbering of a connected graph's nodes."""
    weights = laplacian.graph.adjacency()
    farthest = np.maximum.reduceat(weights.indices, weights.indptr[:-1])
    return int((farthest - np.arange(laplacian.size)).max())


def banded_factorization(laplacian: Laplacian) -> Preconditioner:
    weights, size, width = laplacian.matrix_of_weights(), laplacian.size, bandwidth(laplacian) + 1
    rows = np.arange(size).repeat(np.diff(weights.indptr))
    band = np.zeros((size, width))
    # Entries left of the diagonal all land on it, and are then overwritten.
    band.ravel()[rows * width + np.maximum(weights.indices - rows, 0)] = -weights.data
    band[:, 0] = laplacian.diagonal + _grounding(laplacian)
    factor = lapack.dpbtrf(band.T, lower=True, overwrite_ab=True)[0]

    def precondition(block: np.ndarray) -> None:
        block[:] = lapack.dpbtrs(factor, block.T, lower=True)[0].T

    return precondition


def multigrid(laplacian: Laplacian) -> Preconditioner:
    import pyamg

    hierarchy = pyamg.smoothed_aggregation_solver(
        _definite(laplacian),
        B=laplacian.root_mass[:, None].copy(),
        # Row-wise weights need no estimate of a spectral radius, which PyAMG makes at random.
        smooth=("jacobi", {"weighting": "local"}),
        presmoother=("gauss_seidel", {"sweep": "forward"}),
        postsmoother=("gauss_seidel", {"sweep": "backward"}),
        improve_candidates=None,
        max_coarse=300,
        coarse_solver="splu",
    )
    cycle = hierarchy.aspreconditioner()
    cycle @ laplacian.root_mass  # the first cycle factorises: do it before threads share it

    def precondition(block: np.ndarray) -> None:
        block[:] = each(cycle.matvec, list(block))

    return precondition


def jacobi(laplacian: Laplacian) -> Preconditioner:
    def precondition(block: np.ndarray) -> None:
        block /= laplacian.diagonal

    return precondition


def algebraic_methods(
    laplacian: Laplacian, vectors: int
) -> Iterator[Callable[[Laplacian], Preconditioner]]:
    """The methods worth trying for a block of this many vectors, the likely quickest first."""
    if bandwidth(laplacian) <= NARROW_BAND:
        yield banded_factorization
        return
    adjacency = laplacian.graph.adjacency()
    width, depth = breadth_and_depth(adjacency)
    if not factorization_pays(adjacency, width, vectors):
        if depth <= SHALLOW_DEPTH:
            yield jacobi
        yield multigrid
    if width <= WIDEST_FACTORIZATION:
        yield factorization


def factorization_pays(adjacency: sparse.csr_array, width: int, solves: int) -> bool:
    """Elimination costs about the cube of a separator; iteration, passes over the entries."""
    return width <= WIDEST_FACTORIZATION and width**3 <= 300 * adjacency.nnz * solves


def breadth_and_depth(adjacency: sparse.csr_array) -> tuple[int, int]:
    """The size of a separator, and the hops across the graph, from one breadth-first search."""
    hops = dijkstra(adjacency, indices=0, unweighted=True)
    levels = np.bincount(hops[np.isfinite(hops)].astype(int))
    # Trees and chains are eliminated for free, however wide: only independent cycles fill in.
    cycles = adjacency.nnz // 2 - adjacency.shape[0] + 1
    return int(min(levels.max(), max(2 * cycles, 1))), len(levels)
