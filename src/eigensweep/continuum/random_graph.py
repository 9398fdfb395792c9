"""Draw one random graph on a domain and find its eigenpairs."""

import hashlib
from dataclasses import dataclass

import numpy as np

from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domain import Spectrum
from eigensweep.geometry.sampling import nonuniform_density, sample
from eigensweep.graphs.neighbors import NeighborGraph, nearest_graph, radius_graph
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.walls import confined
from eigensweep.graphs.weights import KERNELS
from eigensweep.metrics import unit_columns
from eigensweep.solvers.lowest import lowest_eigenpairs
from eigensweep.threads import own_threads

# Nodes this many ε from a Dirichlet boundary are deleted. A thicker layer shrinks the domain more.
DIRICHLET_LAYER = 0.5


@dataclass(frozen=True)
class SampledGraph:
    points: np.ndarray
    vectors: np.ndarray
    """Unit columns, zero on deleted nodes."""
    graph_values: np.ndarray
    """Eigenvalues of the Laplacian as defined."""
    estimates: np.ndarray
    """The same, scaled to those of the continuum."""
    residuals: np.ndarray
    spikes: np.ndarray
    """Whether each eigenvalue reaches the least degree, where vectors gather on single nodes."""
    components: int
    mean_degree: float


def draw_points(setup: Setup, trial: int) -> np.ndarray:
    """The stream ignores how the graph is built, so that sweeps compare the same points."""
    stream = f"{setup.seed} {setup.domain} {setup.sampler} {setup.m} {trial}".encode()
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(stream).digest()))
    return sample(setup.shape, setup.sampler, setup.m, rng)


def build_graph(setup: Setup, points: np.ndarray) -> NeighborGraph:
    kernel, shape = KERNELS[setup.kernel], setup.shape
    if setup.connect == "radius":
        built = radius_graph(points, setup.epsilon, kernel, shape.dimension)
    else:
        built = nearest_graph(points, setup.neighbors, kernel, shape.dimension)
    if not shape.blocks_edges:
        return built
    graph = confined(built.graph, points[built.order], shape, built.longest)
    return NeighborGraph(graph, built.order, built.longest)


@own_threads()
def sample_graph(setup: Setup, trial: int, count: int) -> SampledGraph:
    points = draw_points(setup, trial)
    built = build_graph(setup, points)
    laplacian, order = NORMALIZATIONS[setup.normalization](built.graph), built.order
    if setup.dirichlet:
        depths = setup.shape.depth(points[order], DIRICHLET_LAYER * setup.epsilon)
        # A tiny sample keeps its deepest nodes, so that it has enough eigenvectors.
        layer = min(DIRICHLET_LAYER * setup.epsilon, np.partition(depths, -count)[-count])
        kept = np.flatnonzero(depths >= layer)
        laplacian, order = laplacian.held_at_zero_outside(kept), order[kept]
    pairs = lowest_eigenpairs(laplacian, count, order, rows=setup.m)
    return SampledGraph(
        points,
        pairs.vectors,
        graph_values=pairs.values * setup.weight_unit,
        estimates=pairs.values * setup.continuum_unit,
        residuals=pairs.residuals * setup.weight_unit,
        spikes=pairs.values >= laplacian.diagonal.min(),
        components=pairs.components,
        mean_degree=float(built.graph.degrees.mean()),
    )


def limit_vectors(setup: Setup, spectrum: Spectrum, points: np.ndarray) -> np.ndarray:
    """What the graph's unit eigenvectors tend to at these points."""
    vectors = spectrum.functions(points)
    if (setup.sampler, setup.connect, setup.normalization) == ("nonuniform", "radius", "symmetric"):
        vectors *= np.sqrt(nonuniform_density(setup.shape, points[:, :1]))
    return unit_columns(vectors)
