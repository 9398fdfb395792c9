"""The config of a modes study, and what it computes."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from eigensweep.cache.blocks import Computation
from eigensweep.config.fields import LIST, SWEPT
from eigensweep.continuum.limit import SPARE_PAIRS
from eigensweep.continuum.setup import Problem
from eigensweep.studies.base import Variant
from eigensweep.studies.domain_checks import require_meshable
from eigensweep.studies.domain_jobs import (
    mesh_references,
    on_domain,
    solve_cost,
)
from eigensweep.studies.domain_study import DomainStudy, Index, Size

if TYPE_CHECKING:
    import pandas as pd

MOST_PANELS = 120


def has_functions(values: "pd.DataFrame") -> bool:
    """Whether a variant's rows compare eigenvectors too, and not only published eigenvalues."""
    return "cosine" in values and bool(values["cosine"].notna().any())


class Modes(DomainStudy):
    """Draw eigenvectors of one random graph, beside the exact ones where those are known."""

    kind: Literal["modes"]
    size: Annotated[list[Size], *SWEPT] = Field([8192], description="The number of points, m.")
    show: Annotated[list[Index], *LIST] = Field(
        [1, 2, 3, 4], description="The eigenvectors to draw, counted from 1."
    )
    finite_elements: bool = Field(
        False, description="Where no formula gives the eigenfunctions, compare with a mesh's."
    )

    def problems(self, variant: Variant) -> Iterator[Problem]:
        yield self.problem_of(variant, variant["size"], max(self.show))

    def check(self, setup: Problem) -> None:
        count = setup.count
        # Alignment needs the whole of the last eigenspace shown.
        if spectrum := setup.limit.whole_closed_form(count):
            count = len(spectrum.values)
        elif self.finite_elements:
            require_meshable(setup, count)
            count += SPARE_PAIRS
        if setup.m < count:
            raise ValueError(
                f"size is {setup.m}, too few points to show eigenvector {max(self.show)}. "
                f"The least size is {count}"
            )
        panels = len(self.show) * len(list(self.variants()))
        if panels > MOST_PANELS:
            raise ValueError(
                f"show and the swept keys ask for {panels} panels, and a figure holds "
                f"{MOST_PANELS}. Split them among several studies"
            )

    def references(self, variant: Variant) -> list[Computation]:
        problem = next(self.problems(variant))
        return mesh_references(problem, whole=False) if self.finite_elements else []

    def solve(self, variant: Variant) -> Computation:
        problem = next(self.problems(variant))
        cost = solve_cost(problem, threads=min(8, math.ceil(problem.m / 2**16)))
        cost = cost._replace(disk_mb=1.6e-5 * problem.m * (problem.count + problem.coordinates))
        return on_domain("modes_solve", problem, cost, self.references(variant))

    def computations(self) -> Iterator[Computation]:
        for variant in self.variants():
            yield from [*self.references(variant), self.solve(variant)]

    def figure_scripts(self) -> list[str]:
        problems = (next(self.problems(variant)) for variant in self.variants())
        compared = self.finite_elements or any(problem.limit.closed_form(1) for problem in problems)
        return ["modes_plot", "modes_exact_plot"] if compared else ["modes_plot"]
