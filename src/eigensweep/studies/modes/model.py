"""The config of a modes study, and the jobs that it asks for."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from eigensweep.studies.domain_study import (
    DomainStudy,
    Index,
    Size,
    make_setup,
    reference_steps,
    require_meshable,
    solve_cost,
)
from eigensweep.studies.fields import LIST, SWEPT
from eigensweep.studies.setup import SPARE_PAIRS, Setup
from eigensweep.studies.steps import Step, cached_steps, study_step

MOST_PANELS = 120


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

    def graphs(self, variant: dict[str, Any]) -> Iterator[tuple[Setup, int]]:
        yield make_setup(variant, variant["size"]), max(self.show)

    def check(self, setup: Setup, count: int) -> None:
        # Alignment needs the whole of the last eigenspace shown.
        if spectrum := setup.whole_closed_form(count):
            count = len(spectrum.values)
        elif self.finite_elements:
            require_meshable(setup, count)
            count += SPARE_PAIRS
        if setup.m < count:
            raise ValueError(
                f"size is {setup.m}, too few points to show eigenvector {max(self.show)}. "
                f"The least size is {count}"
            )
        panels = len(self.show) * math.prod(map(len, self.choices().values()))
        if panels > MOST_PANELS:
            raise ValueError(
                f"show and the swept keys ask for {panels} panels, and a figure holds "
                f"{MOST_PANELS}. Split them among several studies"
            )

    def steps(self, name: str) -> list[Step]:
        references: list[Step] = []
        solves: list[Step] = []
        compared = self.finite_elements
        for variant in self.variants():
            setup, count = next(self.graphs(variant))
            reference = reference_steps(setup, count, whole=False) if self.finite_elements else []
            compared |= setup.closed_form(1) is not None
            cost = solve_cost(setup, count, threads=min(8, math.ceil(setup.m / 2**16)))
            cost = replace(cost, disk_mb=1.6e-5 * setup.m * (count + 2))
            parameters = vars(setup) | {"count": count}
            references += reference
            solves += cached_steps(
                "modes_solve", "studies/modes/solve.py", parameters, cost, needs=reference
            )
        spec = self.table_spec()
        tables = study_step(
            "modes_tables", name, spec | {"cells": [step.key for step in solves]}, solves
        )
        figures = ["modes_plot", "modes_exact_plot"] if compared else ["modes_plot"]
        drawn = [study_step(rule, name, spec, [tables]) for rule in figures]
        return [*references, *solves, tables, *drawn]
