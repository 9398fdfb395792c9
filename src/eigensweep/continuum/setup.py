"""The choices that turn a domain into a random graph, and the limit that they lead to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from eigensweep.geometry.domain import Domain, Spectrum, eigenspace_of
from eigensweep.geometry.domains import domain
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS, log_ball_volume

# Computed beyond the last eigenpair that is asked for, to see where its eigenspace ends.
SPARE_PAIRS = 4


@dataclass(frozen=True)
class Setup:
    """The defaults are those of the config too."""

    m: int
    domain: str = "box"
    """A built-in name, or the WKT of a polygon."""
    seed: int = 0
    sampler: str = "uniform"
    bandwidth_factor: float = 1.0
    bandwidth_exponent: float = 1.0
    connect: str = "radius"
    kernel: str = "indicator"
    normalization: str = "unnormalized"
    boundary: str = "neumann"

    @classmethod
    def of(cls, choices: Mapping[str, Any]) -> Self:
        return cls(**{field.name: choices[field.name] for field in fields(cls)})

    @property
    def shape(self) -> Domain:
        return domain(self.domain)

    @property
    def dirichlet(self) -> bool:
        return self.boundary == "dirichlet"

    @property
    def _rule(self) -> float:
        power = self.bandwidth_exponent / self.shape.dimension
        return (
            self.bandwidth_factor * self.shape.length * (math.log(self.m) ** 1.5 / self.m) ** power
        )

    def _points_within(self, radius: float) -> float:
        ball = math.exp(log_ball_volume(self.shape.dimension)) * radius**self.shape.dimension
        return self.m * ball / self.shape.volume

    @property
    def neighbors(self) -> int:
        """As many as the rule's radius holds on average."""
        return min(max(round(self._points_within(self._rule)), 1), self.m - 1)

    @property
    def epsilon(self) -> float:
        """The radius; for a neighbour graph, the one that holds its neighbours on average."""
        if self.connect == "radius":
            return self._rule
        return (self.neighbors / self._points_within(1)) ** (1 / self.shape.dimension)

    @property
    def degree(self) -> float:
        """The number of neighbours to expect, away from the boundary."""
        return self._points_within(self.epsilon)

    @property
    def weight_unit(self) -> float:
        """From eigenvalues with a largest weight of 1 to those of the Laplacian as defined."""
        if (self.connect, self.normalization) != ("radius", "unnormalized"):
            return 1
        return math.exp(-KERNELS[self.kernel].log_mass(self.shape.dimension, self.epsilon))

    @property
    def continuum_unit(self) -> float:
        """From eigenvalues with a largest weight of 1 to those of the continuum."""
        kernel, dimension = KERNELS[self.kernel], self.shape.dimension
        unit = 2 * dimension / (self.epsilon**2 * kernel.spread(dimension))
        if self.normalization == "unnormalized":
            unit /= self.degree * kernel.moment(dimension, 0)
        return unit

    @property
    def density_powers(self) -> tuple[float, float]:
        """(p, q) of this graph's limit; (0, 0) is −Δ."""
        if self.sampler != "nonuniform":
            return 0, 0
        if self.connect == "neighbors":
            # Degrees are all alike, so no normalisation changes the limit.
            return 1 - 2 / self.shape.dimension, 1
        return NORMALIZATIONS[self.normalization].density_powers

    def closed_form(self, count: int) -> Spectrum | None:
        """The limit's eigenpairs, if formulas give them."""
        return None if any(self.density_powers) else self.shape.spectrum(count, self.dirichlet)

    def whole_closed_form(self, count: int) -> Spectrum | None:
        """The same, carried on to the end of the last eigenspace."""
        ample = self.closed_form(2 * count + 16)
        return ample and self.closed_form(eigenspace_of(ample.values, count).stop)

    def limit(self, count: int, mesh: Mapping[str, np.ndarray] | None = None) -> Spectrum | None:
        """At least `count` eigenpairs in whole eigenspaces, from a formula or a `MeshSpectrum`."""
        if mesh is None:
            return self.whole_closed_form(count)
        from eigensweep.geometry.piecewise import MeshSpectrum

        return MeshSpectrum(**mesh).spectrum(eigenspace_of(mesh["values"], count).stop)


@dataclass(frozen=True)
class Problem(Setup):
    """A random graph, and how many eigenpairs are asked of it."""

    count: int = 4


@dataclass(frozen=True)
class LimitProblem:
    """−div(ρ^p ∇u) = λ ρ^q u for `powers` (p, q), where no formula solves it."""

    domain: str
    dirichlet: bool
    powers: tuple[float, float]
    count: int
    whole: bool
    """Whether to refuse a count that splits an eigenspace, so that no trial starts."""
