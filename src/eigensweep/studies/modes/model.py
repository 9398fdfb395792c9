"""The config of a modes study, and the jobs that it asks for."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from eigensweep.geometry.domain import whole_counts
from eigensweep.geometry.domains import DOMAINS
from eigensweep.studies.domain_study import DomainStudy, Index, Size, solve_cost
from eigensweep.studies.fields import LIST, SWEPT
from eigensweep.studies.setup import Setup
from eigensweep.studies.steps import Step, cached_steps, study_step

MOST_PANELS = 120


class Modes(DomainStudy):
    """Draw eigenvectors of one random graph, beside the exact ones where those are known."""

    kind: Literal["modes"]
    size: Annotated[list[Size], *SWEPT] = Field([8192], description="The number of points, m.")
    show: Annotated[list[Index], *LIST] = Field(
        [1, 2, 3, 4], description="The eigenvectors to draw, counted from 1."
    )

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if min(self.size) < (count := max(map(self._count, self.domain))):
            raise ValueError(
                f"size is {min(self.size)}, too few points to show eigenvector "
                f"{max(self.show)}. The least size is {count}"
            )
        panels = len(self.show) * math.prod(map(len, self.choices().values()))
        if panels > MOST_PANELS:
            raise ValueError(
                f"show and the swept keys ask for {panels} panels, and a figure holds "
                f"{MOST_PANELS}. Split them among several studies"
            )
        return self

    def _count(self, domain: str) -> int:
        """Alignment needs the whole of the last eigenspace shown."""
        last = max(self.show)
        return next((c for c in whole_counts(DOMAINS[domain], last) if c >= last), last)

    def steps(self, name: str) -> list[Step]:
        solves, cells = [], []
        for variant in self.variants():
            choices = dict(variant)
            choices["m"] = choices.pop("size")
            count = self._count(variant["domain"])
            threads = min(8, math.ceil(choices["m"] / 2**16))
            cost = solve_cost(Setup(**choices), count, threads)
            parameters = {**choices, "count": count}
            solves += cached_steps("modes_solve", "studies/modes/solve.py", parameters, cost)
            cells.append({"variant": variant, "key": solves[-1].key})
        tables = study_step("modes_tables", name, self.table_spec(cells=cells), solves)
        figures = ["modes_plot"]
        if any(DOMAINS[domain].spectrum(1) for domain in self.domain):
            figures.append("modes_exact_plot")
        drawn = [study_step(rule, name, self.table_spec(), [tables]) for rule in figures]
        return [*solves, tables, *drawn]
