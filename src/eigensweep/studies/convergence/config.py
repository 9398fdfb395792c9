"""The config of a convergence study, and what it computes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from eigensweep.cache.blocks import Computation
from eigensweep.config.fields import LIST, NUMBER, SWEPT
from eigensweep.continuum.setup import Problem
from eigensweep.geometry.domain import require_whole_eigenspaces
from eigensweep.studies.base import Variant
from eigensweep.studies.domain_study import (
    DomainStudy,
    Index,
    Size,
    mesh_references,
    on_domain,
    require_meshable,
    solve_cost,
)

MOST_TRIALS = 2_000_000
# Extrapolation merges the values of these keys, and needs this many of each.
BANDWIDTH_KEYS = ("bandwidth_factor", "bandwidth_exponent")
LEAST_SIZES, LEAST_BANDWIDTHS, LEAST_TRIALS = 4, 3, 4


def missing_for_extrapolation(sizes: int, bandwidths: int, trials: int) -> str:
    """What to add, or nothing."""
    lacks = [
        f"{least - count} more {what}"
        for count, least, what in [
            (sizes, LEAST_SIZES, "sizes"),
            (bandwidths, LEAST_BANDWIDTHS, "values of bandwidth_factor (such as [1.5, 2.2, 3.2])"),
            (trials, LEAST_TRIALS, "trials"),
        ]
        if count < least
    ]
    return f"For an estimate add {' and '.join(lacks)}." if lacks else ""


class Convergence(DomainStudy):
    """Measure how the graph's eigenvectors approach the continuum's as the sample grows."""

    kind: Literal["convergence"]
    eigenvectors: Annotated[list[Index], *SWEPT] = Field(
        [Problem.count], description="How many to compare. It may not split a repeated eigenvalue."
    )
    sizes: Annotated[list[Size], *LIST, AfterValidator(sorted)] = Field(
        [32, 64, 128, 256, 512, 1024], description="The numbers of points, m."
    )
    trials: Annotated[int, Field(ge=1, le=10**6), NUMBER] = Field(
        30, description="Random graphs at each size."
    )

    def problems(self, variant: Variant) -> Iterator[Problem]:
        return (self.problem_of(variant, m, variant["eigenvectors"]) for m in self.sizes)

    def check(self, setup: Problem) -> None:
        count = setup.count
        if spectrum := setup.whole_closed_form(count):
            require_whole_eigenspaces(spectrum.values, count, setup.shape.title)
        else:
            require_meshable(setup, count)
        if setup.m <= count:
            raise ValueError(
                f"sizes has {setup.m}, too few points for {count} eigenvectors. "
                f"The least size is {count + 1}"
            )
        total = self.trials * len(self.sizes) * math.prod(map(len, self.choices().values()))
        if total > MOST_TRIALS:
            raise ValueError(
                f"it asks for {total:,} trials in all, and the limit is {MOST_TRIALS:,}"
            )

    def references(self, variant: Variant) -> list[Computation]:
        return mesh_references(next(self.problems(variant)), whole=True)

    def trials_at(self, variant: Variant, m: int) -> Computation:
        problem = self.problem_of(variant, m, variant["eigenvectors"])
        one = on_domain(
            "convergence_trials", problem, solve_cost(problem), self.references(variant)
        )
        return replace(one, count=self.trials, place=f"m={m}/{{key}}/seeds={{first}}-{{last}}")

    def computations(self) -> Iterator[Computation]:
        for variant in self.variants():
            yield from self.references(variant)
            yield from (self.trials_at(variant, m) for m in self.sizes)

    def figure_scripts(self) -> list[str]:
        bandwidths = math.prod(len(getattr(self, key)) for key in BANDWIDTH_KEYS)
        is_poor = missing_for_extrapolation(len(self.sizes), bandwidths, self.trials)
        return ["convergence_plot"] if is_poor else ["convergence_plot", "extrapolation_plot"]
