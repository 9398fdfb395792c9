"""The choices that turn a domain into a random graph."""

import math
from dataclasses import dataclass

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.domains import DOMAINS


@dataclass(frozen=True)
class Setup:
    domain: str
    seed: int
    bandwidth_factor: float
    m: int

    @property
    def shape(self) -> Domain:
        return DOMAINS[self.domain]

    @property
    def epsilon(self) -> float:
        return self.bandwidth_factor * math.log(self.m) ** 0.75 / math.sqrt(self.m)

    @property
    def degree(self) -> float:
        """The number of neighbours to expect, away from the boundary."""
        return self.m * min(1, math.pi * self.epsilon**2 / self.shape.volume)
