"""Unit spheres of dimension 3 and more, and their harmonics."""

import math
from collections.abc import Iterator
from itertools import count as counting
from itertools import islice

import numpy as np

from eigensweep.geometry.domain import Domain, Spectrum


class Hypersphere(Domain):
    has_boundary = is_planar = drops_points = False
    x_range = (-1, 1)
    picture, view = "shadow", "the points on the plane along which each vector varies most"

    def __init__(self, dimension: int) -> None:
        self.title, self.dimension = f"unit {dimension}-sphere", dimension
        self.volume = 2 * math.pi ** ((dimension + 1) / 2) / math.gamma((dimension + 1) / 2)

    @property
    def coordinates(self) -> int:
        return self.dimension + 1

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        points = rng.normal(size=(count, self.coordinates))
        return points / np.linalg.norm(points, axis=1, keepdims=True)

    def place(self, uniform: np.ndarray) -> np.ndarray:
        """From a circle upwards: the height on a sphere of dimension d has a beta distribution."""
        from scipy.special import betaincinv

        angles = 2 * np.pi * uniform[:, 0]
        points = np.column_stack([np.cos(angles), np.sin(angles)])
        for d, shares in enumerate(uniform.T[1:], start=2):
            heights = 2 * betaincinv(d / 2, d / 2, shares) - 1
            points = np.column_stack([points * np.sqrt(1 - heights**2)[:, None], heights])
        return points

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        every = (chain for degree in counting() for chain in _chains(degree, self.dimension))
        chains = list(islice(every, count))
        degrees = np.array([chain[-1] for chain in chains], dtype=float)
        return Spectrum(
            degrees * (degrees + self.dimension - 1),
            lambda points: np.column_stack([_harmonic(chain, points) for chain in chains]),
        )


def _chains(degree: int, dimension: int) -> Iterator[tuple[int, ...]]:
    """A harmonic's degree on each sphere from the circle upwards; a negative one is a sine."""
    if dimension == 1:
        yield from dict.fromkeys([(degree,), (-degree,)])
    else:
        for lower in range(degree, -1, -1):
            yield from ((*chain, degree) for chain in _chains(lower, dimension - 1))


def _harmonic(chain: tuple[int, ...], points: np.ndarray) -> np.ndarray:
    """A harmonic polynomial times a Gegenbauer polynomial in one more coordinate is another."""
    from scipy.special import eval_gegenbauer

    wave = (points[:, 0] + 1j * points[:, 1]) ** abs(chain[0])
    values = wave.imag if chain[0] < 0 else wave.real
    for d in range(2, len(chain) + 1):
        lower = abs(chain[d - 2])
        if rise := chain[d - 1] - lower:
            radii = np.linalg.norm(points[:, : d + 1], axis=1).clip(1e-300)
            polar = eval_gegenbauer(rise, lower + (d - 1) / 2, points[:, d] / radii)
            values = values * radii**rise * polar
    return values
