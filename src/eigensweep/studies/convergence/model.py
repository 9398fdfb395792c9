"""The config of a convergence study, and the jobs that it asks for."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from eigensweep.geometry.domain import whole_counts
from eigensweep.geometry.domains import DOMAINS
from eigensweep.studies.domain_study import DomainStudy, Index, Size, solve_cost
from eigensweep.studies.fields import LIST, NUMBER, SWEPT
from eigensweep.studies.setup import Setup
from eigensweep.studies.steps import Step, cached_steps, study_step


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

    @model_validator(mode="after")
    def _spans_are_defined(self) -> Self:
        for domain in self.domain:
            for count in self.eigenvectors:
                counts = whole_counts(DOMAINS[domain], count)
                if not counts:
                    raise ValueError(f"domain {domain!r} has no known eigenfunctions")
                if count not in counts:
                    below, above = (
                        max(c for c in counts if c < count),
                        min(c for c in counts if c > count),
                    )
                    raise ValueError(
                        f"eigenvectors is {count}, which cuts through a repeated eigenvalue of "
                        f"{domain!r}, so their span is not defined. Use {below} or {above}"
                    )
        if self.sizes[0] <= max(self.eigenvectors):
            raise ValueError(
                f"sizes has {self.sizes[0]}, too few points for {max(self.eigenvectors)} "
                f"eigenvectors. The least size is {max(self.eigenvectors) + 1}"
            )
        return self

    def steps(self, name: str) -> list[Step]:
        blocks, cells = [], []
        for variant in self.variants():
            for m in self.sizes:
                parameters = {**variant, "m": m}
                count = parameters.pop("eigenvectors")
                blocks += cached_steps(
                    "convergence_trials",
                    "studies/convergence/trial.py",
                    {**parameters, "eigenvectors": count},
                    solve_cost(Setup(**parameters), count),
                    self.trials,
                )
                cells.append({"variant": variant, "key": blocks[-1].key})
        tables = study_step("convergence_tables", name, self.table_spec(cells=cells), blocks)
        return [*blocks, tables, study_step("convergence_plot", name, self.table_spec(), [tables])]
