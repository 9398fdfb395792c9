"""Preconditioners that need only the graph."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import splu

from eigensweep.graphs.lanes import GROUP, LANES
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.factors import Factors
from eigensweep.solvers.lobpcg import Preconditioner
from eigensweep.solvers.survey import survey
from eigensweep.threads import each, spans

# Up to this bandwidth, LAPACK's Cholesky beats SuperLU.
NARROW_BAND = 40
# From this many nodes, solving for a whole block at once repays the import of Numba.
COMPILED_SIZE = 6000
# A graph crossed in this few hops seldom has slow modes for multigrid to find.
SHALLOW_DEPTH = 5


def cholesky_solver(matrix: sparse.sparray) -> Callable[[np.ndarray], np.ndarray]:
    """A function that solves for columns, with a sparse positive definite matrix."""
    options = {"SymmetricMode": True}
    return splu(
        matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=4, options=options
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


def definite_matrix(laplacian: Laplacian) -> sparse.csr_array:
    return laplacian.matrix(_grounding(laplacian))


def factorization(laplacian: Laplacian) -> Preconditioner:
    matrix = definite_matrix(laplacian)
    if laplacian.size < COMPILED_SIZE:
        solve = cholesky_solver(matrix)
        return lambda block: np.copyto(block, solve(block.T).T)
    factors = Factors(matrix, np.float64)

    def precondition(block: np.ndarray) -> None:
        for rows in spans(len(block), LANES):
            count = rows.stop - rows.start
            columns = np.zeros((laplacian.size, GROUP if count <= GROUP else LANES))
            columns[:, :count] = block[rows].T
            block[rows] = factors.solve(columns)[:, :count].T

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
        definite_matrix(laplacian),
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


def preconditioner(laplacian: Laplacian, solves: int) -> Preconditioner:
    """The likely quickest for this many linear systems on a connected graph."""
    if bandwidth(laplacian) <= NARROW_BAND:
        return banded_factorization(laplacian)
    found = survey(laplacian.graph.adjacency())
    # Elimination costs about the cube of a separator; iteration, passes over the entries.
    if found.can_factorize and found.separator**3 <= 300 * found.entries * solves:
        return factorization(laplacian)
    return (jacobi if found.depth <= SHALLOW_DEPTH else multigrid)(laplacian)
