"""The config of a convergence study, and the jobs that it asks for."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from eigensweep.geometry.domain import require_whole_eigenspaces
from eigensweep.studies.convergence.enough import missing_for_extrapolation
from eigensweep.studies.domain_study import (
    DomainStudy,
    Index,
    Size,
    make_setup,
    reference_steps,
    require_meshable,
    solve_cost,
)
from eigensweep.studies.fields import LIST, NUMBER, SWEPT
from eigensweep.studies.setup import Setup
from eigensweep.studies.steps import Step, cached_steps, limit_jobs, study_step

MOST_TRIALS = 2_000_000


class Convergence(DomainStudy):
    """Measure how the graph's eigenvectors approach the continuum's as the sample grows."""

    kind: Literal["convergence"]
    eigenvectors: Annotated[list[Index], *SWEPT] = Field(
        [4], description="How many to compare. It may not split a repeated eigenvalue."
    )
    sizes: Annotated[list[Size], *LIST, AfterValidator(sorted)] = Field(
        [32, 64, 128, 256, 512, 1024], description="The numbers of points, m."
    )
    trials: Annotated[int, Field(ge=1, le=10**6), NUMBER] = Field(
        30, description="Random graphs at each size."
    )

    def graphs(self, variant: dict[str, Any]) -> Iterator[tuple[Setup, int]]:
        return ((make_setup(variant, m), variant["eigenvectors"]) for m in self.sizes)

    def check(self, setup: Setup, count: int) -> None:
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

    def steps(self, name: str) -> list[Step]:
        references: list[Step] = []
        blocks: list[Step] = []
        cells = []
        for variant in self.variants():
            reference = reference_steps(*next(self.graphs(variant)), whole=True)
            references += reference
            keys = []
            for setup, count in self.graphs(variant):
                parameters, cost = vars(setup) | {"eigenvectors": count}, solve_cost(setup, count)
                source = "studies/convergence/trial.py"
                blocks += cached_steps(
                    "convergence_trials", source, parameters, cost, self.trials, reference
                )
                keys.append(blocks[-1].key)
                limit_jobs(len(blocks))
            cells.append({"trials": keys, "reference": [step.key for step in reference]})
        spec = self.table_spec()
        tables = study_step(
            "convergence_tables", name, spec | {"cells": cells}, references + blocks
        )
        figures = ["convergence_plot"]
        bandwidths = len(self.bandwidth_factor) * len(self.bandwidth_exponent)
        if not missing_for_extrapolation(len(self.sizes), bandwidths, self.trials):
            figures.append("extrapolation_plot")
        drawn = [study_step(rule, name, spec, [tables]) for rule in figures]
        return [*references, *blocks, tables, *drawn]
