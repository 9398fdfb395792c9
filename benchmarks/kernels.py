"""Kernels at 2,000 nodes on one thread, against affinis and bare LAPACK."""

from collections.abc import Callable, Iterator

import affinis.filter
import affinis.proximity
import networkx as nx
import numpy as np
from scipy.linalg import lapack
from scipy.sparse.linalg import splu
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row, best_time, duration, faster, fresh_process, overhead
from eigensweep import kernels


def in_turn(ours: Callable[[], np.ndarray], theirs: Callable[[], np.ndarray]) -> list[float]:
    """Alternately, once they are seen to agree."""
    # The search in affinis can stop one edge short of the highest threshold.
    assert (np.abs(ours() - theirs()) > 1e-12).sum() <= 2
    times = [[best_time(work, budget=0.5) for work in (ours, theirs)] for _ in range(4)]
    return np.min(times, axis=0).tolist()


def bare_inverse(laplacian: np.ndarray) -> np.ndarray:
    matrix = laplacian.copy()
    matrix.flat[:: len(matrix) + 1] += 1
    return lapack.dpotri(lapack.dpotrf(matrix.T, overwrite_a=True)[0], overwrite_c=True)[0]


def kernels_suite() -> Iterator[Row]:
    weights = np.triu(np.random.default_rng(0).random((2000, 2000)), 1)
    dense = np.diag((weights + weights.T).sum(axis=1)) - weights - weights.T
    mesh = nx.laplacian_matrix(nx.grid_2d_graph(40, 50)).toarray().astype(float)
    with threadpool_limits(1):
        correlation = kernels.forest_correlation(dense)
        ours, theirs = in_turn(
            lambda: kernels.threshold_connected(correlation),
            lambda: affinis.filter.threshold_connected(correlation),
        )
        yield faster("`threshold_connected`, 2,000 nodes", ours, "affinis", theirs)
        ours, theirs = in_turn(lambda: kernels.forest(dense)[0], lambda: bare_inverse(dense)[0])
        yield overhead("`forest`, dense graph", ours, "bare `dpotrf` and `dpotri`", theirs)
        for name, matrix in {"dense graph": dense, "40 × 50 mesh": mesh}.items():
            ours, theirs = in_turn(
                lambda matrix=matrix: kernels.forest(matrix),
                lambda matrix=matrix: affinis.proximity.forest(matrix),
            )
            yield faster(f"`forest`, {name}", ours, "affinis", theirs)

    setup = """
import numpy as np, eigensweep as es
from scipy import sparse
def path(n): return sparse.diags_array([[-1.] * (n - 1), [1.] + [2.] * (n - 2) + [1.], [-1.] * (n - 1)], offsets=[-1, 0, 1])
mesh = sparse.kronsum(path(250), path(400), format="csc")
pairs = np.random.default_rng(0).integers(100_000, size=(100, 2))"""  # noqa: E501
    seconds, memory = fresh_process(setup, "es.kernels.resistance(mesh, pairs=pairs)")
    exec(setup, made := {})
    mesh, pairs = made["mesh"], made["pairs"]
    currents = np.zeros((mesh.shape[0], len(pairs)))
    currents[pairs.T, np.arange(len(pairs))] = [[1], [-1]]
    direct = (currents[1:] * splu(mesh[1:, 1:]).solve(currents[1:])).sum(axis=0)
    error = np.abs(kernels.resistance(mesh, pairs=pairs) / direct - 1).max()
    case = f"100 resistances on a mesh of 100,000 nodes, in {memory:.2f} GB"
    yield case, duration(seconds), "a direct solve", f"equal to {error:.0e}"
