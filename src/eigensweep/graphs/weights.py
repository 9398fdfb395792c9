"""Weight functions: how strongly two points are joined, by their distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np


def log_ball_volume(dimension: int) -> float:
    return dimension / 2 * math.log(math.pi) - math.lgamma(dimension / 2 + 1)


@dataclass(frozen=True)
class Kernel:
    """A weight η(s) for s = (distance / radius)² up to 1, and none beyond."""

    profile: Callable[[np.ndarray], np.ndarray] | None
    """η; None stands for the constant 1, whose graphs need no stored weights."""

    def weights(self, squared_ratios: np.ndarray) -> np.ndarray:
        return self.profile(squared_ratios) if self.profile else np.ones(len(squared_ratios))

    @cache  # noqa: B019  (kernels live as long as the program)
    def moment(self, dimension: int, order: int, power: int = 1) -> float:
        """The mean of η^power · |x|^order over the unit ball."""
        if self.profile is None:
            return dimension / (dimension + order)
        nodes, weights = np.polynomial.legendre.leggauss(64 + dimension // 2)
        radii = (nodes + 1) / 2
        shell = weights / 2 * dimension * radii ** (dimension - 1 + order)
        return float(shell @ self.profile(radii**2) ** power)

    def spread(self, dimension: int) -> float:
        """The mean of |x|², weighted by η."""
        return self.moment(dimension, 2) / self.moment(dimension, 0)

    def log_mass(self, dimension: int, radius: float) -> float:
        """The logarithm of ∫η. A radius graph's weights are η / ∫η: 1/(πε²) for the indicator."""
        volume = log_ball_volume(dimension) + dimension * math.log(radius)
        return volume + math.log(self.moment(dimension, 0))


KERNELS = {
    "indicator": Kernel(None),
    # The standard deviation is half the radius, like the indicator's in the plane.
    "gaussian": Kernel(lambda squared_ratios: np.exp(-2 * squared_ratios)),
}
