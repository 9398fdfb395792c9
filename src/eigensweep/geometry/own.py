"""A manifold of the user's own: the class that they extend, and how the workflow sees it."""

import json
import math
from abc import ABC, abstractmethod
from functools import cached_property
from numbers import Real

import numpy as np

from eigensweep.geometry import domain
from eigensweep.geometry.domain import Spectrum, eigenspaces
from eigensweep.metrics import unit_columns
from eigensweep.user_code import user_code

# Among this many points, orthogonal functions have inner products of about 0.01.
PROBES, LEAST_OVERLAP = 10_000, 0.15


class Domain(ABC):
    """A shape to draw points from. Name a subclass in a config, as `domain: my.py:Ring`.

    Attributes
    ----------
    dimension : int
        Of the shape itself, not of the space that it lies in.
    volume : float
        Its length, area or volume.
    has_boundary : bool
        True unless you set it. Without a boundary, extrapolation needs fewer terms.
    title : str
        What the report calls it; by default the name of the class.

    Examples
    --------
    >>> class Ring(Domain):
    ...     dimension, volume, has_boundary = 1, 2 * np.pi, False
    ...     def sample(self, count, rng):
    ...         angles = rng.uniform(0, 2 * np.pi, count)
    ...         return np.column_stack([np.cos(angles), np.sin(angles)])
    >>> Ring().sample(5, np.random.default_rng(0)).shape
    (5, 2)
    """

    dimension: int
    volume: float
    has_boundary = True
    title = ""

    @abstractmethod
    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Independent points, uniform by volume, drawn with `rng` alone: shape (count, columns)."""

    def eigenpairs(self, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray] | None:
        """The lowest eigenpairs of −Δ, with Neumann conditions, if they are known.

        Parameters
        ----------
        points : ndarray, shape (n, columns)
        count : int
            Return more if that is simpler, or all that are known, in whole eigenspaces.

        Returns
        -------
        values : ndarray, shape (count,)
            Ascending from 0, each as often as it is repeated.
        vectors : ndarray, shape (n, count)
            Orthogonal eigenfunctions at the points, in any scale.
        """
        return None


class Described(domain.Domain):
    """All that figures need of a user's domain, so that opening results runs none of its code."""

    is_planar = is_mapped = has_depth = False
    picture, view = "cloud", "the points along their two principal axes"

    def __init__(self, title: str, dimension: int, volume: float) -> None:
        self.title, self.dimension, self.volume = title, dimension, volume

    def description(self) -> str:
        return json.dumps([self.title, self.dimension, self.volume])


class OwnDomain(Described):
    def __init__(self, definition: str) -> None:
        self.code = code = user_code(definition)
        if not (isinstance(code.object, type) and issubclass(code.object, Domain)):
            raise ValueError(f"{code} should be a subclass of eigensweep.Domain")
        with code.reported():
            self.own = own = code.object()
            dimension, volume, self.has_boundary = own.dimension, own.volume, bool(own.has_boundary)
        if not isinstance(volume, Real) or not 0 < float(volume) < math.inf:
            raise ValueError(f"{code}: volume is {volume!r}, and should be a positive number")
        self.probes: np.ndarray = self.draw(PROBES, np.random.default_rng(0))
        if dimension not in range(1, self.coordinates + 1):
            raise ValueError(
                f"{code}: dimension is {dimension!r}, and should be a whole number from 1 to "
                f"the {self.coordinates} columns of its points"
            )
        if not np.array_equal(self.probes, self.draw(PROBES, np.random.default_rng(0))):
            raise ValueError(
                f"{code}: sample should draw with its rng alone, so that trials repeat"
            )
        super().__init__(str(own.title or code.name), int(dimension), float(volume))

    @cached_property
    def coordinates(self) -> int:
        return self.probes.shape[1]

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        with self.code.reported():
            drawn = self.own.sample(count, rng)
        points = self.code.checked(drawn, "the result of sample")
        if points.ndim not in (1, 2) or len(points) != count:
            raise ValueError(
                f"{self.code}: sample should return a row for each of {count} points, "
                f"not an array of shape {points.shape}"
            )
        return points.reshape(count, -1)

    def _eigenpairs(self, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Both are empty if they are not known."""
        with self.code.reported():
            pairs = self.own.eigenpairs(points.copy(), count)
        if not isinstance(pairs, tuple | list | None) or (pairs and len(pairs) != 2):
            raise ValueError(f"{self.code}: eigenpairs should return values and vectors")
        pairs = pairs or (np.empty(0), np.empty((len(points), 0)))
        values, vectors = (self.code.checked(part, "the result of eigenpairs") for part in pairs)
        if values.ndim != 1 or vectors.shape != (len(points), len(values)):
            raise ValueError(
                f"{self.code}: eigenpairs should return arrays of shape (k,) and "
                f"({len(points)}, k), not {values.shape} and {vectors.shape}"
            )
        return values[:count], vectors[:, :count]

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum | None:
        values, vectors = self._eigenpairs(self.probes, count)
        if not len(values):
            return None
        if values[0] != 0 or (np.diff(values) < -1e-12 * values[1:]).any():
            raise ValueError(f"{self.code}: the eigenvalues should ascend from 0")
        if not vectors.any(axis=0).all():
            raise ValueError(f"{self.code}: eigenpairs gives a function that is zero everywhere")
        for space in eigenspaces(values):
            block = unit_columns(vectors[:, space])
            if np.abs(block.T @ block - np.eye(len(space))).max() > LEAST_OVERLAP:
                raise ValueError(
                    f"{self.code}: eigenfunctions {space.start + 1} to {space.stop} are not "
                    "orthogonal, or sample is not uniform"
                )
        return Spectrum(values, lambda points: self._eigenpairs(points, count)[1])
