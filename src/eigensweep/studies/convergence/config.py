"""The config of a convergence study, and what it computes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.config.fields import LIST, NUMBER, SWEPT
from eigensweep.continuum.errors import ERRORS
from eigensweep.continuum.rehearsal import rehearse_errors
from eigensweep.continuum.setup import Problem, Setup
from eigensweep.formulas import evaluate
from eigensweep.geometry.domain import require_whole_eigenspaces
from eigensweep.studies.base import Variant
from eigensweep.studies.domain_checks import require_meshable
from eigensweep.studies.domain_jobs import (
    mesh_references,
    on_domain,
    solve_cost,
)
from eigensweep.studies.domain_keys import Slopes, name_or_python
from eigensweep.studies.domain_study import DomainStudy, Index, Size
from eigensweep.studies.python_files import (
    names_python,
    python_definition,
    python_file,
    python_reading,
)

MOST_TRIALS = 2_000_000
# Extrapolation merges the values of these keys, and needs this many of each.
BANDWIDTH_KEYS = ("epsilon", "degree", "bandwidth_factor", "bandwidth_exponent")
LEAST_SIZES, LEAST_BANDWIDTHS, LEAST_TRIALS = 4, 3, 4


def least_bandwidths(setup: Setup) -> int:
    """Only a change of bandwidth tells the effect of the degree from that of ε."""
    return LEAST_BANDWIDTHS if any(b for _, b in setup.connection.bias(setup).fitted) else 1


def missing_for_extrapolation(setup: Setup, sizes: int, bandwidths: int, trials: int) -> str:
    """What to add, or nothing."""
    factors = "values of bandwidth_factor (such as [1.5, 2.2, 3.2])"
    lacks = [
        f"{least - count} more {what}"
        for count, least, what in [
            (sizes, LEAST_SIZES, "sizes"),
            (bandwidths, least_bandwidths(setup), factors),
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

    errors: Annotated[list[Annotated[str, *name_or_python(ERRORS)]], *LIST] = Field(
        ["commutator", "subspace"],
        description="Which get means, slopes and panels: also `my.py:f`, a function of a trial.",
    )
    guides: Slopes = Field(
        ["-1/(2*d)", "-1/(d+4)"],
        description="The slopes of the guide lines; may be formulas in the dimension d.",
    )

    @property
    def error_columns(self) -> list[str]:
        return [f"{name.rpartition(':')[2]}_error" for name in self.errors]

    def guide_slopes(self, dimension: int) -> list[float]:
        slopes = (evaluate(g, d=dimension) if isinstance(g, str) else g for g in self.guides)
        return list(dict.fromkeys(map(float, slopes)))

    @model_validator(mode="after")
    def _it_fits_in_tables(self) -> Self:
        names = [*ERRORS, *(name.rpartition(":")[2] for name in self._own_errors())]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(
                f"there is already an error called {repeated[0]}. Rename your function"
            )
        total = self.trials * len(self.sizes) * len(list(self.variants()))
        if total > MOST_TRIALS:
            raise ValueError(
                f"it asks for {total:,} trials in all, and the limit is {MOST_TRIALS:,}"
            )
        return self

    def _own_errors(self) -> list[str]:
        return sorted(filter(names_python, self.errors))

    def files(self) -> list[Path]:
        return super().files() + list(map(python_file, self._own_errors()))

    def readings(self) -> list[str]:
        return super().readings() + [python_reading(name, False) for name in self._own_errors()]

    def problem_at(self, variant: Variant, m: int) -> Problem:
        own = {"own_errors": tuple(map(python_definition, self._own_errors()))}
        return self.problem_of(variant | own, m, variant["eigenvectors"])

    def problems(self, variant: Variant) -> Iterator[Problem]:
        return (self.problem_at(variant, m) for m in self.sizes)

    def check(self, setup: Problem) -> None:
        count = setup.count
        if spectrum := setup.limit.whole_closed_form(count):
            require_whole_eigenspaces(spectrum.values, count, setup.shape.title)
        else:
            require_meshable(setup, count)
        if setup.m <= count:
            raise ValueError(
                f"sizes has {setup.m}, too few points for {count} eigenvectors. "
                f"The least size is {count + 1}"
            )
        if not all(abs(slope) <= 10 for slope in self.guide_slopes(setup.shape.dimension)):
            raise ValueError(f"guides is {self.guides}, and a slope should lie between -10 and 10")
        if setup.own_errors:
            rehearse_errors(setup)

    def references(self, variant: Variant) -> list[Computation]:
        return mesh_references(next(self.problems(variant)), whole=True)

    def trials_at(self, variant: Variant, m: int) -> Computation:
        problem = self.problem_at(variant, m)
        one = on_domain(
            "convergence_trials", problem, solve_cost(problem), self.references(variant)
        )
        return replace(one, count=self.trials, place=f"m={m}/{{key}}/seeds={{first}}-{{last}}")

    def computations(self) -> Iterator[Computation]:
        for variant in self.variants():
            yield from self.references(variant)
            yield from (self.trials_at(variant, m) for m in self.sizes)

    def figure_scripts(self) -> list[str]:
        sweeps: dict[tuple[object, ...], list[Variant]] = {}
        for variant in self.variants():
            rest = tuple(value for key, value in variant.items() if key not in BANDWIDTH_KEYS)
            sweeps.setdefault(rest, []).append(variant)
        is_rich = not all(
            missing_for_extrapolation(
                next(self.problems(s[0])), len(self.sizes), len(s), self.trials
            )
            for s in sweeps.values()
        )
        several = any(len(sweep) > 1 for sweep in sweeps.values())
        return ["convergence_plot", *["extrapolation_plot"] * is_rich, *["optimal_plot"] * several]
