"""Chebyshev polynomials that bring out the low end of a spectrum: in A, or in its inverse."""

from abc import ABC, abstractmethod

import numpy as np
from scipy import sparse

from eigensweep.graphs.lanes import Operator, empty_block
from eigensweep.graphs.laplacian import Laplacian
from eigensweep.solvers.algebraic import definite_matrix
from eigensweep.solvers.factors import Factors

Pair = tuple[np.ndarray, np.ndarray]
# The logarithm of the factor by which a first guess favours the smoothest vectors.
FIRST_GROWTH = 13


class Filter(ABC):
    """The polynomials in an increasing function f of A that stay within ±1 above `cutoff`.

    They act on blocks in single precision.
    """

    cutoff: float
    highest: float
    """No value of f(A) is larger."""

    @abstractmethod
    def mapped(self, values: np.ndarray) -> np.ndarray:
        """f"""

    @abstractmethod
    def smoothed(self, noise: np.ndarray) -> np.ndarray:
        """A first guess at low eigenvectors."""

    @abstractmethod
    def advance(
        self, blocks: Pair, factors: Pair, residuals: np.ndarray, values: np.ndarray
    ) -> Pair:
        """Steps of the recurrence for the correction to vectors with these residuals and values."""

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.mapped(np.array(self.cutoff))), self.highest

    def rates(self, values: np.ndarray) -> np.ndarray:
        """The polynomial of degree d is cosh(d · rate) at each value."""
        low, high = self.ends
        return 2 * np.arcsinh(np.sqrt((low - self.mapped(values)).clip(0) / (high - low)))

    def factors(self, values: np.ndarray, degree: int) -> Pair:
        """The gains and keeps of the recurrence, scaled in each lane to be 1 at its value."""
        rates, (low, high) = self.rates(values), self.ends
        tails = 1 + np.exp(np.arange(degree + 1)[:, None] * (-2 * rates))
        ratios = np.exp(-rates) * tails[:-1] / tails[1:]
        gains, keeps = ratios * (-4 / (high - low)), np.zeros(ratios.shape, np.float32)
        gains[0] /= 2
        keeps[1:] = -ratios[1:] * ratios[:-1]
        return gains.astype(np.float32), keeps


class Direct(Filter):
    """f(A) = A. A step is one product, and a solve takes about √(norm / gap) of them."""

    def __init__(self, operator: Operator, highest: float | None = None) -> None:
        self.operator, self.diagonal = operator.single(), operator.diagonal
        self.highest = highest or (1 + 1e-5) * operator.norm_bound()
        self.cutoff = 0.5 * float(self.diagonal.mean())

    def mapped(self, values: np.ndarray) -> np.ndarray:
        return values

    def _centred(self) -> Operator:
        return self.operator.with_diagonal(self.diagonal - sum(self.ends) / 2)

    def smoothed(self, noise: np.ndarray) -> np.ndarray:
        zeros = np.zeros(noise.shape[1])
        factors = self.factors(zeros, 1 + int(FIRST_GROWTH / self.rates(zeros)[0]))
        other = empty_block(len(noise), len(zeros), np.float32)
        return self._centred().advance(noise, other, *factors)[0]

    def advance(
        self, blocks: Pair, factors: Pair, residuals: np.ndarray, values: np.ndarray
    ) -> Pair:
        return self._centred().advance(*blocks, *factors, residuals)


class Inverse(Filter):
    """f(A) = −A⁺, by a sparse factorisation. A solve takes about ten steps, whatever the gap."""

    highest = 0.0

    @np.errstate(over="ignore")  # the iteration then gives up
    def __init__(self, laplacian: Laplacian) -> None:
        self.null, size = laplacian.null_vectors.astype(np.float32), laplacian.size
        self.solve = Factors(definite_matrix(laplacian), np.float32).solve
        self.nothing = Operator(sparse.csr_array((size, size), dtype="f"), np.zeros(size, "f"))

    def mapped(self, values: np.ndarray) -> np.ndarray:
        return -1 / np.maximum(values, 1e-30 * self.cutoff)

    def smoothed(self, noise: np.ndarray) -> np.ndarray:
        for _ in range(2):
            for row in self.null:
                noise -= np.outer(row, row @ noise)
            noise = self.solve(noise)
        return noise

    def advance(
        self, blocks: Pair, factors: Pair, residuals: np.ndarray, values: np.ndarray
    ) -> Pair:
        # The residual of f(A) is A⁺r / λ.
        right = residuals / values.astype(np.float32)
        right -= blocks[0]
        centred = self.nothing.with_diagonal(np.full(len(right), -sum(self.ends) / 2))
        return centred.advance(*blocks, *factors, self.solve(right))
