"""Weight functions: how strongly two points are joined, by their distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from eigensweep.user_code import is_python, user_code

# The Gaussian's standard deviation is then half the radius, like the indicator's in the plane.
CUTOFF = 2.0
# Four Gauss points in each of this many shells find the moments of a kernel with jumps to 1e-5.
SHELLS = 2**14
# Up to this many points, a graph that joins this share of its pairs has a full matrix of weights.
DENSE_SIZE, DENSE_FILL = 4000, 0.2


def log_ball_volume(dimension: int) -> float:
    return dimension / 2 * math.log(math.pi) - math.lgamma(dimension / 2 + 1)


@dataclass(frozen=True)
class Kernel:
    """A weight η(s) for s = (distance / radius)² up to 1, and none beyond."""

    profile: Callable[[np.ndarray], np.ndarray] | None
    """η; None stands for the constant 1, whose graphs need no stored weights."""
    vanishes: bool = False
    """Whether η may be zero within the radius."""

    def weights(self, squared_ratios: np.ndarray) -> np.ndarray:
        return self.profile(squared_ratios) if self.profile else np.ones(len(squared_ratios))

    @cache  # noqa: B019  (kernels live as long as the program)
    def moment(self, dimension: int, order: int, power: int = 1) -> float:
        """The mean of η^power · |x|^order over the unit ball."""
        if self.profile is None:
            return dimension / (dimension + order)
        radii, widths = _quadrature()
        shell = widths * dimension * radii ** (dimension - 1 + order)
        return float(shell @ self.profile(radii**2) ** power)

    def spread(self, dimension: int) -> float:
        """The mean of |x|², weighted by η."""
        return self.moment(dimension, 2) / self.moment(dimension, 0)

    def log_mass(self, dimension: int, radius: float) -> float:
        """The logarithm of ∫η. A radius graph's weights are η / ∫η: 1/(πε²) for the indicator."""
        volume = log_ball_volume(dimension) + dimension * math.log(radius)
        return volume + math.log(self.moment(dimension, 0))


def _quadrature() -> tuple[np.ndarray, np.ndarray]:
    nodes, weights = np.polynomial.legendre.leggauss(4)
    radii = np.add.outer(np.arange(SHELLS), (nodes + 1) / 2).ravel() / SHELLS
    return radii, np.tile(weights / 2 / SHELLS, SHELLS)


def _gaussian(cutoff: float) -> Kernel:
    def profile(squared_ratios: np.ndarray) -> np.ndarray:
        exponents = -(cutoff**2) / 2 * squared_ratios
        return np.exp(exponents, out=exponents)  # a fresh array costs more than the arithmetic

    return Kernel(profile)


KERNELS = {"indicator": Kernel(None), "gaussian": _gaussian(CUTOFF)}


@cache
def find_kernel(definition: str, cutoff: float = CUTOFF) -> Kernel:
    """A built-in kernel, or a user's function of distance / radius, scaled to a peak of 1."""
    if not is_python(definition):
        return _gaussian(cutoff) if definition == "gaussian" else KERNELS[definition]
    code = user_code(definition)

    def weights(squared_ratios: np.ndarray) -> np.ndarray:
        values = code.at_rows(np.sqrt(squared_ratios.clip(0, 1)).ravel())
        # Such as the cosine of a right angle, which rounding may leave just under zero.
        if values.min(initial=0) < -1e-12:
            raise ValueError(f"{code} gives {values.min():.3g}, and a weight cannot be negative")
        return values.clip(0).reshape(squared_ratios.shape)

    code.require_pointwise(ratios := np.linspace(0, 1, SHELLS))
    probed = weights(ratios**2)
    if not probed[1:].any():
        raise ValueError(f"{code} is zero at every distance, so it joins no points")
    peak = probed.max()
    return Kernel(lambda squared_ratios: weights(squared_ratios) / peak, not probed.all())
