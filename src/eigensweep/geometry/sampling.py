"""Random points in a domain."""

import math
from collections.abc import Callable

import numpy as np

from eigensweep.geometry.domain import Domain

SAMPLERS = ("uniform", "sobol", "nonuniform")
# The non-uniform density rises linearly with x, to this many times its least value.
DENSITY_RATIO = 3


def _slope(domain: Domain, x: np.ndarray | float) -> np.ndarray:
    low, high = domain.x_range
    return 1 + (DENSITY_RATIO - 1) * (np.asarray(x) - low) / (high - low)


def nonuniform_density(domain: Domain, x: np.ndarray) -> np.ndarray:
    """At these first coordinates, as a multiple of the uniform density."""
    return _slope(domain, x) / _slope(domain, domain.mean_x)


def sample(domain: Domain, sampler: str, count: int, rng: np.random.Generator) -> np.ndarray:
    draw: Callable[[int], np.ndarray] = lambda n: rng.random((n, domain.dimension))  # noqa: E731
    if sampler == "sobol":
        from scipy.stats.qmc import Sobol

        draw = Sobol(domain.dimension, bits=48, rng=rng).random
    batches: list[np.ndarray] = []
    while sum(map(len, batches)) < count:
        # Sobol points are balanced in powers of two.
        points = domain.place(draw(2 ** min(math.ceil(math.log2(count)), 18)))
        if sampler == "nonuniform":
            points = points[DENSITY_RATIO * rng.random(len(points)) < _slope(domain, points[:, 0])]
        batches.append(points)
    return np.concatenate(batches)[:count]
