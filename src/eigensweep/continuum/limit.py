"""The operator that a graph tends to, and its eigenpairs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from eigensweep.geometry.densities import LINEAR
from eigensweep.geometry.domain import Spectrum, eigenspace_of
from eigensweep.geometry.domains import domain
from eigensweep.geometry.published import published_values

# Computed beyond the last eigenpair that is asked for, to see where its eigenspace ends.
SPARE_PAIRS = 4


@dataclass(frozen=True)
class Limit:
    """−div(ρ^p ∇u) = λ ρ^q u, for `powers` (p, q) of a `density` ρ. (0, 0) is −Δ."""

    domain: str
    dirichlet: bool
    powers: tuple[float, float]
    density: str

    @cache  # noqa: B019  (a sweep has few limits, and asks for each at every size and bandwidth)
    def closed_form(self, count: int) -> Spectrum | None:
        """The eigenpairs, if they need no mesh. A user's domain may know fewer."""
        shape = domain(self.domain)
        if not any(self.powers):
            return shape.spectrum(count, self.dirichlet)
        if shape.picture != "curve":
            return None
        from eigensweep.continuum.curves import curve_spectrum

        return curve_spectrum(shape, self.density, self.powers, count, self.dirichlet)

    def whole_closed_form(self, count: int) -> Spectrum | None:
        """The same, carried on to the end of the last eigenspace."""
        asked = count + SPARE_PAIRS
        while ample := self.closed_form(asked):
            if len(ample.values) < count:
                title, known = domain(self.domain).title, len(ample.values)
                raise ValueError(f"it needs {count} eigenpairs, and {title} gives {known}")
            if (end := eigenspace_of(ample.values, count).stop) < asked:
                return self.closed_form(end)
            asked *= 2
        return None

    def spectrum(self, count: int, mesh: Mapping[str, np.ndarray] | None = None) -> Spectrum | None:
        """At least `count` eigenpairs in whole eigenspaces, from a formula or a `MeshSpectrum`."""
        if mesh is None:
            return self.whole_closed_form(count)
        from eigensweep.geometry.piecewise import MeshSpectrum

        found = MeshSpectrum(**mesh).spectrum(eigenspace_of(mesh["values"], count).stop)
        # A mesh's eigenvalues can be further from the truth than a Voronoi graph's.
        better = self.published(len(found.values))
        return replace(found, values=np.where(np.isnan(better), found.values, better))

    def published(self, count: int) -> np.ndarray:
        """The eigenvalues from the literature, or NaN."""
        name = "" if any(self.powers) else self.domain
        return published_values(name, self.dirichlet, count)


@dataclass(frozen=True)
class LimitProblem:
    """The settings of the finite-element job for a `Limit` that no formula solves."""

    domain: str
    dirichlet: bool
    powers: tuple[float, float]
    count: int
    whole: bool
    """Whether to refuse a count that splits an eigenspace, so that no trial starts."""
    density: str = LINEAR
