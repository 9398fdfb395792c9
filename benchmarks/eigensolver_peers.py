"""Other ways to the lowest eigenpairs of a graph's Laplacian, each set up to be quick."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh, lobpcg, splu
from scipy.spatial import KDTree

Pairs = tuple[np.ndarray, np.ndarray]


@dataclass
class Problem:
    points: np.ndarray
    k: int
    radius: float | None = None
    neighbors: int | None = None
    kernel: str = "indicator"

    def weights(self) -> sparse.csr_array:
        """With a largest weight of 1. Numbering the points by place speeds every peer up."""
        size, points = len(self.points), self.points
        if size > 2000:
            points = points[KDTree(points, balanced_tree=False).indices]
        tree = KDTree(points, balanced_tree=False)
        if self.neighbors:
            columns = tree.query(points, self.neighbors + 1)[1][:, 1:].ravel().astype(np.int32)
            pointers = np.arange(size + 1, dtype=np.int32) * self.neighbors
            directed = sparse.csr_array((np.ones(len(columns)), columns, pointers), (size, size))
            return directed.maximum(directed.T)
        i, j = tree.query_pairs(self.radius, output_type="ndarray").astype(np.int32).T
        values = np.ones(len(i))
        if self.kernel == "gaussian":
            values = np.exp(-2 * sum((x[i] - x[j]) ** 2 for x in points.T) / self.radius**2)
        half = sparse.csr_array((values, (i, j)), (size, size))
        return half + half.T

    def laplacian(self) -> sparse.csr_array:
        weights = self.weights()
        return sparse.diags_array(weights.sum(axis=1), format="csr") - weights

    def null_vector(self) -> np.ndarray:
        return np.ones((len(self.points), 1))


@dataclass
class GraphProblem:
    graph: sparse.csr_array
    k: int
    normalization: str

    def laplacian(self) -> sparse.csr_array:
        matrix = sparse.diags_array(self.graph.sum(axis=1), format="csr") - self.graph
        if self.normalization == "symmetric":
            scaling = matrix.diagonal() ** -0.5
            matrix.data *= scaling[matrix.indices] * scaling.repeat(np.diff(matrix.indptr))
        return matrix

    def null_vector(self) -> np.ndarray:
        return self.graph.sum(axis=1)[:, None] ** (0.5 * (self.normalization == "symmetric"))


def start(matrix: sparse.csr_array, count: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(matrix.shape[0], count))


def smallest(problem: Problem | GraphProblem, tolerance: float) -> Pairs:
    # The shift keeps ARPACK from passing over the zero eigenvalue at a loose tolerance.
    size, _ = (matrix := problem.laplacian()).shape
    shift = matrix[0, 0] / size
    matrix += shift * sparse.eye_array(size, format="csr")
    ncv = min(size, 20 + 2 * problem.k)
    options = {"which": "SA", "tol": tolerance, "ncv": ncv, "v0": start(matrix, 1)}
    values, vectors = eigsh(matrix, problem.k, **options)
    return values - shift, vectors


def shift_invert(problem: Problem | GraphProblem, tolerance: float) -> Pairs:
    matrix = problem.laplacian()
    shifted = (matrix + 1e-6 * sparse.eye_array(matrix.shape[0], format="csr")).T
    options = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    factors = splu(shifted, "MMD_AT_PLUS_A", relax=1, panel_size=4, **options)
    inverse = LinearOperator(matrix.shape, factors.solve, dtype=float)
    return eigsh(matrix, problem.k, sigma=-1e-6, OPinv=inverse, tol=tolerance, v0=start(matrix, 1))


def multigrid(problem: Problem | GraphProblem, tolerance: float) -> Pairs:
    import pyamg

    matrix = problem.laplacian()
    size = matrix.shape[0]
    hierarchy = pyamg.smoothed_aggregation_solver(
        matrix + 1e-7 * sparse.eye_array(size, format="csr"),
        B=problem.null_vector(),
        presmoother=("gauss_seidel", {"sweep": "forward"}),
        postsmoother=("gauss_seidel", {"sweep": "backward"}),
        improve_candidates=None,
    )
    # LOBPCG's tolerance is absolute; the eigenvalues are of about this size.
    scale = matrix.diagonal().mean() ** 2 / size
    with warnings.catch_warnings(action="ignore"):
        values, vectors = lobpcg(
            matrix, start(matrix, problem.k - 1), M=hierarchy.aspreconditioner(),
            Y=problem.null_vector(), largest=False, tol=tolerance * scale, maxiter=200,
        )  # fmt: skip
    return np.append(0, values), vectors


def graph_learning(problem: Problem, tolerance: float) -> Pairs:
    import graphlearning

    graph = graphlearning.graph(sparse.csr_matrix(problem.weights()))
    return graph.eigen_decomp(normalization="combinatorial", k=problem.k, tol=tolerance)


PEERS = {
    "PyAMG with LOBPCG": multigrid,
    "`eigsh`, smallest": smallest,
    "`eigsh`, shift-invert": shift_invert,
    "GraphLearning": graph_learning,
}
