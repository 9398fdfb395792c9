"""The choices that turn a domain into a random graph."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self

from eigensweep.continuum.connections import CONNECTIONS
from eigensweep.continuum.connections.radius import Connection
from eigensweep.continuum.limit import Limit
from eigensweep.formulas import evaluate
from eigensweep.geometry.densities import LINEAR
from eigensweep.geometry.domain import Domain
from eigensweep.geometry.domains import domain
from eigensweep.graphs.weights import CUTOFF, Kernel, find_kernel, log_ball_volume

# The config keys that may be formulas in m, and the fields that get their values.
FORMULAS = {"epsilon": "given_radius", "degree": "given_degree", "ambient_noise": "ambient_noise"}


@cache
def _at_size(key: str, formula: float | str, m: int) -> float:
    try:
        value = float(evaluate(formula, m=float(m)) if isinstance(formula, str) else formula)
    except ValueError as error:
        raise ValueError(f"{key} is {formula!r}: {error}") from None
    if not 1e-30 < value < 1e30:
        raise ValueError(
            f"{key} is {formula!r}, which gives {value:.3g} at m = {m:,}. "
            "It should lie between 1e-30 and 1e30"
        )
    return value


@dataclass(frozen=True)
class Setup:
    """The defaults are those of the config too."""

    m: int
    domain: str = "box"
    """A built-in name, the WKT of a polygon, or the definition of a user's class."""
    seed: int = 0
    sampler: str = "uniform"
    bandwidth_factor: float = 1.0
    bandwidth_exponent: float = 1.0
    connect: str = "radius"
    kernel: str = "indicator"
    normalization: str = "unnormalized"
    boundary: str = "neumann"
    cutoff: float = CUTOFF
    given_radius: float = 0.0
    given_degree: float = 0.0
    """Either takes the place of the rule for ε, unless it is 0."""
    density: str = ""
    """A formula, or the definition of a user's function."""
    ambient_dimension: int = 0
    ambient_noise: float = 0.0
    own_errors: tuple[str, ...] = ()
    """The definitions of the user's error functions."""

    @classmethod
    def of(cls, choices: Mapping[str, Any]) -> Self:
        """From config keys and `m`. A key that is missing or None has its default."""
        given = {field.name: choices.get(field.name) for field in fields(cls)}
        for key, name in FORMULAS.items():
            given[name] = _at_size(key, choices[key], choices["m"]) if choices.get(key) else None
        return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def shape(self) -> Domain:
        return domain(self.domain)

    @property
    def connection(self) -> Connection:
        return CONNECTIONS[self.connect]

    @property
    def weights(self) -> Kernel:
        return find_kernel(self.kernel, self.cutoff)

    @property
    def dirichlet(self) -> bool:
        return self.boundary == "dirichlet"

    @property
    def uneven(self) -> str:
        """The definition of the points' density; empty if they are uniform."""
        return LINEAR if self.sampler == LINEAR else self.density

    @property
    def coordinates(self) -> int:
        """Of the points that the graph joins."""
        return self.ambient_dimension or self.shape.coordinates

    @property
    def asked_radius(self) -> float:
        if self.given_degree:
            return self.bandwidth_factor * self.radius_holding(self.given_degree)
        if self.given_radius:
            return self.bandwidth_factor * self.given_radius
        power = self.bandwidth_exponent / self.shape.dimension
        return (
            self.bandwidth_factor * self.shape.length * (math.log(self.m) ** 1.5 / self.m) ** power
        )

    def points_within(self, radius: float) -> float:
        ball = math.exp(log_ball_volume(self.shape.dimension)) * radius**self.shape.dimension
        return self.m * ball / self.shape.volume

    def radius_holding(self, points: float) -> float:
        return (points / self.points_within(1)) ** (1 / self.shape.dimension)

    @property
    def neighbors(self) -> int:
        """As many as the asked radius holds on average."""
        return min(max(round(self.points_within(self.asked_radius)), 1), self.m - 1)

    @property
    def epsilon(self) -> float:
        return self.connection.epsilon(self)

    @property
    def degree(self) -> float:
        """The number of neighbours to expect, away from the boundary."""
        return self.points_within(self.epsilon)

    @property
    def weight_unit(self) -> float:
        return self.connection.weight_unit(self)

    @property
    def continuum_unit(self) -> float:
        return self.connection.continuum_unit(self)

    @property
    def density_powers(self) -> tuple[float, float]:
        """(p, q) of this graph's limit; (0, 0) is −Δ."""
        return self.connection.density_powers(self) if self.uneven else (0, 0)

    @property
    def limit(self) -> Limit:
        return Limit(self.domain, self.dirichlet, self.density_powers, self.uneven)


@dataclass(frozen=True)
class Problem(Setup):
    """A random graph, and how many eigenpairs are asked of it."""

    count: int = 4
