"""Random points in a domain."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from eigensweep.geometry.densities import DENSITY_RATIO, LINEAR, density
from eigensweep.geometry.domain import Domain
from eigensweep.user_code import is_python, user_code

SAMPLERS = ("uniform", "sobol", LINEAR)
# Points are kept in proportion to their density, and this share of them must be.
LEAST_KEPT = 1e-3
# How far a density is taken to rise above the highest value seen.
HEADROOM = 1.25


def sample(
    domain: Domain, sampler: str, count: int, rng: np.random.Generator, uneven: str = ""
) -> np.ndarray:
    """`uneven` is the definition of a density, for independent or Sobol points."""
    uneven = LINEAR if sampler == LINEAR else uneven
    ceiling = density_ceiling(domain, uneven) if uneven else 0
    draw = _draws(domain, sampler, bool(uneven), rng)
    batches: list[np.ndarray] = []
    while sum(map(len, batches)) < count:
        # Sobol points are balanced in powers of two.
        points, chances = draw(2 ** min(math.ceil(math.log2(count)), 18))
        if uneven:
            values = density(domain, uneven)(points)
            if values.max(initial=0) > ceiling:  # a peak that the probes missed: start again
                batches, ceiling = [], HEADROOM * values.max()
                _require_kept(_probed(domain, uneven).mean() / ceiling)
                continue
            points = points[ceiling * chances < values]
        batches.append(points)
    return np.concatenate(batches)[:count]


def _draws(
    domain: Domain, sampler: str, thinned: bool, rng: np.random.Generator
) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
    """A source of uniform points, each with a uniform number by which to keep it, if `thinned`."""
    if sampler != "sobol":
        return lambda n: (points := domain.draw(n, rng), rng.random(len(points) * thinned))
    from scipy.stats.qmc import Sobol

    # A domain that drops points does not say which, so only the others can thin evenly too.
    spare = thinned and not domain.drops_points
    sobol = Sobol(domain.dimension + spare, bits=48, rng=rng)

    def draw(count: int) -> tuple[np.ndarray, np.ndarray]:
        points = domain.place((cube := sobol.random(count))[:, : domain.dimension])
        return points, cube[:, -1] if spare else rng.random(len(points) * thinned)

    return draw


@cache
def _probed(domain: Domain, definition: str) -> np.ndarray:
    points = sample(domain, "uniform", 2**15, np.random.default_rng(0))
    if is_python(definition):
        user_code(definition).require_pointwise(points)
    return density(domain, definition)(points)


def density_ceiling(domain: Domain, definition: str) -> float:
    if definition == LINEAR:
        return DENSITY_RATIO
    values = _probed(domain, definition)
    _require_kept(values.mean() / values.max())
    return HEADROOM * values.max()


def _require_kept(share: float) -> None:
    if share < LEAST_KEPT:
        raise ValueError(
            f"its peak is over {1 / LEAST_KEPT:,.0f} times its mean, too high to sample"
        )


def mean_density(domain: Domain, definition: str) -> float:
    if definition == LINEAR:
        return density(domain, LINEAR)(np.array([[domain.mean_x]]))[0]
    points = sample(domain, "sobol", 2**18, np.random.default_rng(0))
    return density(domain, definition)(points).mean()
