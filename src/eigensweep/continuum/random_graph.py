"""Draw one random graph on a domain and find its eigenpairs."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigensweep.continuum.setup import Setup
from eigensweep.geometry.densities import density
from eigensweep.geometry.domain import Spectrum, eigenspaces
from eigensweep.geometry.sampling import sample
from eigensweep.graphs.neighbors import NeighborGraph
from eigensweep.metrics import aligned, unit_columns
from eigensweep.threads import own_threads
from eigensweep.user_code import is_python, user_code
from eigensweep.voronoi.cells import Cells


@dataclass(frozen=True)
class SampledGraph:
    points: np.ndarray
    """On the domain, in its own coordinates."""
    ambient_points: np.ndarray
    """Those that the graph joins: the same, after any rotation and noise."""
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
    root_mass: np.ndarray | None
    """For a walk, one column: times this, with a mean square of 1, the vectors are orthogonal."""
    energies: Callable[[np.ndarray], np.ndarray]
    """From columns e to each eᵀL̂e, for the Laplacian scaled to the continuum."""

    def aligned_to(self, exact: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The vectors, rotated onto the `exact` ones within each eigenspace of these `values`."""
        if (root := self.root_mass) is None:
            return aligned(self.vectors, exact, eigenspaces(values))
        # No rotation takes one skew basis to another, so rotate where both are orthonormal.
        ours, theirs = unit_columns(self.vectors * root), unit_columns(exact * root)
        return unit_columns(aligned(ours, theirs, eigenspaces(values)) / root)


def _stream(*parts: object) -> np.random.Generator:
    text = " ".join(map(str, parts)).encode()
    return np.random.default_rng(int.from_bytes(hashlib.sha256(text).digest()))


def draw_points(setup: Setup, trial: int) -> np.ndarray:
    """The stream ignores how the graph is built, so that sweeps compare the same points."""
    name = user_code(setup.domain).name if is_python(setup.domain) else setup.domain
    rng = _stream(setup.seed, name, setup.sampler, setup.m, trial)
    return sample(setup.shape, setup.sampler, setup.m, rng, setup.density)


def in_ambient_space(setup: Setup, points: np.ndarray, trial: int) -> np.ndarray:
    if setup.coordinates > points.shape[1]:
        axes = _stream(setup.seed, "rotation").normal(size=(setup.coordinates, points.shape[1]))
        points = points @ np.linalg.qr(axes).Q.T
    if not setup.ambient_noise:
        return points
    return _stream(setup.seed, "noise", setup.m, trial).normal(points, setup.ambient_noise)


def build_graph(setup: Setup, points: np.ndarray) -> NeighborGraph | Cells:
    return setup.connection.build(setup, points)


@own_threads()
def sample_graph(setup: Setup, trial: int, count: int) -> SampledGraph:
    points = draw_points(setup, trial)
    ambient = in_ambient_space(setup, points, trial)
    # A rotation keeps every distance, and neighbours are found sooner in few coordinates.
    built = build_graph(setup, ambient if setup.ambient_noise else points)
    laplacian, order, pairs, estimates = setup.connection.solve(setup, built, points, count)
    root_mass, unit, weight_unit = None, setup.continuum_unit, setup.weight_unit
    if laplacian.walk:
        root_mass = np.ones((setup.m, 1))
        root_mass[order, 0] = laplacian.root_mass / np.sqrt(np.mean(laplacian.root_mass**2))

    def energies(columns: np.ndarray) -> np.ndarray:
        block = (columns if root_mass is None else columns * root_mass).T.take(order, axis=1)
        return np.vecdot(block, laplacian.apply(block)) * unit

    return SampledGraph(
        points,
        ambient,
        pairs.vectors,
        graph_values=pairs.values * weight_unit,
        estimates=estimates,
        residuals=pairs.residuals * weight_unit,
        spikes=pairs.values >= laplacian.diagonal.min(),
        components=pairs.components,
        mean_degree=float(built.graph.degrees.mean()),
        root_mass=root_mass,
        energies=energies,
    )


def limit_vectors(setup: Setup, spectrum: Spectrum, points: np.ndarray) -> np.ndarray:
    """What the graph's unit eigenvectors tend to at these points."""
    vectors = spectrum.functions(points)
    if setup.uneven and (power := setup.connection.vector_power(setup)):
        vectors = vectors * density(setup.shape, setup.uneven)(points)[:, None] ** power
    return unit_columns(vectors)
