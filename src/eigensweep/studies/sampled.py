"""Draw one random graph on a domain and find its eigenpairs."""

import hashlib
from dataclasses import dataclass

import numpy as np

from eigensweep.graphs.laplacian import unnormalized
from eigensweep.graphs.neighbors import radius_graph
from eigensweep.graphs.weights import KERNELS
from eigensweep.solvers.lowest import Eigenpairs, lowest_eigenpairs
from eigensweep.studies.setup import Setup
from eigensweep.threads import own_threads


@dataclass(frozen=True)
class SampledGraph:
    points: np.ndarray
    pairs: Eigenpairs
    graph_values: np.ndarray
    """Eigenvalues of the Laplacian as defined."""
    estimates: np.ndarray
    """The same, scaled to those of the continuum."""
    spikes: np.ndarray
    """Whether each eigenvalue reaches the least degree, where vectors gather on single nodes."""
    mean_degree: float


def draw_points(setup: Setup, trial: int) -> np.ndarray:
    """The stream ignores how the graph is built, so that sweeps compare the same points."""
    stream = f"{setup.seed} {setup.domain} uniform {setup.m} {trial}".encode()
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(stream).digest()))
    return setup.shape.place(rng.random((setup.m, setup.shape.dimension)))


def sample_graph(setup: Setup, trial: int, count: int) -> SampledGraph:
    points, radius = draw_points(setup, trial), setup.epsilon
    with own_threads():
        built = radius_graph(points, radius, KERNELS["indicator"])
        laplacian = unnormalized(built.graph)
        pairs = lowest_eigenpairs(laplacian, count, built.order)
    graph_values = pairs.values / (np.pi * radius**2)
    return SampledGraph(
        points,
        pairs,
        graph_values,
        estimates=8 * setup.shape.volume * graph_values / (setup.m * radius**2),
        spikes=pairs.values >= laplacian.diagonal.min(),
        mean_degree=float(laplacian.degrees.mean()),
    )
