"""Radial kernels K(x, y) = φ(‖x − y‖ / length), and their partial derivatives."""

import itertools
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial
from scipy import special

from eigensweep.checks import positive_number, whole_number


@dataclass(frozen=True)
class RadialKernel(ABC):
    length: float = 1.0

    def __post_init__(self) -> None:
        positive_number(self.length, "length")

    @property
    @abstractmethod
    def derivatives(self) -> float:
        """The highest order of derivative that is a bounded functional on this kernel's space."""

    @abstractmethod
    def profile(self, r: np.ndarray, n: int, dimension: int) -> np.ndarray:
        """(1/r d/dr)^n φ. At r = 0 it need only be right for n up to `derivatives`."""

    def partial(self, offsets: np.ndarray, orders: tuple[int, ...]) -> np.ndarray:
        """∂^orders of K in its first point, at the offsets x − y along the last axis."""
        z = offsets / self.length
        r = np.sqrt(np.vecdot(z, z))
        total = np.zeros(r.shape)
        # Each derivative either deepens φ and brings down a coordinate, or removes one: `pairs`
        # counts the removals along each axis.
        for pairs in itertools.product(*(range(order // 2 + 1) for order in orders)):
            with np.errstate(all="ignore"):
                term = self.profile(r, sum(orders) - sum(pairs), len(orders))
                for axis, (order, paired) in enumerate(zip(orders, pairs, strict=True)):
                    if order:
                        ways = math.perm(order, 2 * paired) / (2**paired * math.factorial(paired))
                        term = term * ways * z[..., axis] ** (order - 2 * paired)
            total += term if sum(orders) == 2 * sum(pairs) else np.where(r > 0, term, 0)
        return total / self.length ** sum(orders)


@dataclass(frozen=True)
class Gaussian(RadialKernel):
    """φ(r) = exp(−r²/2)"""

    @property
    def derivatives(self) -> float:
        return math.inf

    def profile(self, r: np.ndarray, n: int, dimension: int) -> np.ndarray:
        return (-1) ** n * np.exp(-(r**2) / 2)


@dataclass(frozen=True)
class Matern(RadialKernel):
    """φ(r) = 2^(1−ν)/Γ(ν) · s^ν K_ν(s), with s = √(2ν) r and ν the smoothness."""

    smoothness: float = 2.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if positive_number(self.smoothness, "smoothness") > 20:
            raise ValueError(f"smoothness is {self.smoothness}: above 20, use the Gaussian kernel")

    @property
    def derivatives(self) -> float:
        return math.ceil(self.smoothness) - 1

    def profile(self, r: np.ndarray, n: int, dimension: int) -> np.ndarray:
        nu, order = self.smoothness, self.smoothness - n
        s = math.sqrt(2 * nu) * np.maximum(r, 1e-12)
        if order % 1 == 0.5:
            # K of half an odd order is a finite sum, and ten times quicker so.
            k = int(abs(order))
            series = [math.perm(k + j, 2 * j) / math.factorial(j) for j in range(k + 1)]
            bessel = np.sqrt(np.pi / 2 / s) * np.exp(-s) * Polynomial(series)(0.5 / s)
        else:
            bessel = special.kv(order, s)
        limit = 2 ** (order - 1) * math.gamma(order) if order > 0 else 0
        values = np.where(r > 0, s**order * bessel, limit)
        return (-2 * nu) ** n * 2 ** (1 - nu) / math.gamma(nu) * values


@dataclass(frozen=True)
class Wendland(RadialKernel):
    """Wendland's polynomial with 2 · smoothness continuous derivatives; zero beyond `length`."""

    smoothness: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number(self.smoothness, "smoothness", 0, 6)

    @property
    def derivatives(self) -> float:
        return self.smoothness

    def profile(self, r: np.ndarray, n: int, dimension: int) -> np.ndarray:
        # In powers of t = 1 − r every coefficient is exact enough, and the edge is exactly zero.
        radius, t = Polynomial([1, -1]), (1 - r).clip(0)
        stages = [Polynomial.basis(max(dimension, 2) // 2 + self.smoothness + 1)]
        for _ in range(self.smoothness):
            stages.append((radius * stages[-1]).integ())
        # Each integral is undone by −1/r d/dr; further steps leave polynomial / r^power.
        polynomial, power = stages[max(self.smoothness - n, 0)], 0
        for _ in range(n - self.smoothness):
            polynomial, power = radius * polynomial.deriv() + power * polynomial, power + 2
        return (-1) ** n * polynomial(t) / r**power / stages[-1](1)
