"""What a domain is."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

# Eigenvalues this close, relatively, count as one: finite elements cannot tell them apart.
REPEATED = 2e-4


@dataclass(frozen=True)
class Spectrum:
    """The lowest eigenpairs of a continuous operator on a domain."""

    values: np.ndarray
    functions: Callable[[np.ndarray], np.ndarray]
    """From points (n, d) to the value of each eigenfunction there, (n, len(values))."""


class Domain:
    title: str
    dimension = 2
    volume: float
    x_range: tuple[float, float]
    """The least and greatest first coordinate."""
    has_boundary = True
    is_planar = True
    """Whether `outline` is the domain itself, which finite elements can then mesh."""
    is_mapped = True
    """Whether it has `place`, which Sobol points need, and `x_range`."""
    drops_points = True
    """Whether `place` may drop some."""
    has_depth = True
    """Whether `depth` knows its boundary, which Dirichlet conditions need."""
    picture = "map"
    """A "map" by `outline` and `chart`, a "curve" by `along`, a "cloud" or a "shadow"."""
    view = ""
    """What a picture shows, if not the domain as it lies in the plane."""
    blocks_edges = False
    """Whether edges must stay inside."""
    corner_power = 2.0
    """The sharpest inward corner makes errors of the order of a length to this power."""

    @property
    def length(self) -> float:
        """The unit in which edges are measured, so that the units of coordinates do not matter."""
        return self.volume ** (1 / self.dimension)

    @property
    def coordinates(self) -> int:
        """The number of columns of its points."""
        return self.dimension

    @property
    def mean_x(self) -> float:
        return sum(self.x_range) / 2

    def place(self, uniform: np.ndarray) -> np.ndarray:
        """Map points of the unit cube to the domain, keeping them uniform. Some may be dropped."""
        raise NotImplementedError

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Up to `count` independent uniform points."""
        return self.place(rng.random((count, self.dimension)))

    def outline(self) -> list[np.ndarray]:
        """The closed rings that bound the picture: the outer one anticlockwise, then holes."""
        return []

    def along(self, points: np.ndarray) -> np.ndarray:
        """On a curve, the arc length from its start."""
        return points[:, 0]

    def chart(self, places: np.ndarray) -> np.ndarray:
        """The points of the domain that these places in its picture show."""
        return places

    def depth(self, points: np.ndarray, limit: float) -> np.ndarray:
        """The distance to the boundary; beyond `limit`, any number that is also beyond it."""
        return np.full(len(points), np.inf)

    def holds(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Whether each segment stays inside."""
        return np.ones(len(starts), dtype=bool)

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum | None:
        """The first `count` eigenpairs of −Δ, where they have a closed form."""
        return None


def rectangle_ring(left: float, bottom: float, right: float, top: float) -> np.ndarray:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


def eigenspaces(values: np.ndarray) -> list[range]:
    """The runs of equal values in an ascending spectrum."""
    breaks = np.flatnonzero(np.diff(values) > REPEATED * values[1:]) + 1
    return [range(first, last) for first, last in pairwise([0, *breaks.tolist(), len(values)])]


def eigenspace_of(values: np.ndarray, index: int) -> range:
    """The eigenspace that holds eigenvalue number `index`, counted from 1."""
    return next(space for space in eigenspaces(values) if space.stop >= index)


def require_whole_eigenspaces(values: np.ndarray, count: int, title: str) -> None:
    space = eigenspace_of(values, count)
    if space.stop != count:
        counts = " or ".join(str(end) for end in (space.start, space.stop) if end)
        raise ValueError(
            f"eigenvectors is {count}, which cuts through a repeated eigenvalue of the {title}, "
            f"so their span is not defined. Use {counts}"
        )
