"""What a domain is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


@dataclass(frozen=True)
class Spectrum:
    """The lowest eigenpairs of −Δ on a domain."""

    values: np.ndarray
    functions: Callable[[np.ndarray], np.ndarray]
    """From points (n, d) to the value of each eigenfunction there, (n, len(values))."""


class Domain(ABC):
    title: str
    dimension: int
    volume: float

    @abstractmethod
    def place(self, uniform: np.ndarray) -> np.ndarray:
        """Map points of the unit cube to the domain, keeping them uniform."""

    @abstractmethod
    def outline(self) -> list[np.ndarray]:
        """The closed rings that bound the domain's picture."""

    def spectrum(self, count: int) -> Spectrum | None:
        """The first `count` Neumann eigenpairs, where they have a closed form."""
        return None


def eigenspaces(values: np.ndarray) -> list[range]:
    """The runs of equal values in an ascending spectrum."""
    breaks = np.flatnonzero(np.diff(values) > 1e-9 * values[1:]) + 1
    return [range(first, last) for first, last in pairwise([0, *breaks.tolist(), len(values)])]


def whole_counts(domain: Domain, count: int) -> list[int]:
    """The numbers of eigenpairs that split no eigenspace, up to one beyond `count`."""
    spectrum = domain.spectrum(2 * count + 16)
    return [] if spectrum is None else [space.stop for space in eigenspaces(spectrum.values)[:-1]]
