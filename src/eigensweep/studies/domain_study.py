"""The config keys of every study that samples a domain."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from eigensweep.config.fields import NUMBER, SWEPT, Seed, one_of
from eigensweep.continuum.connections import CONNECTIONS
from eigensweep.continuum.setup import Problem, Setup
from eigensweep.geometry.domains import DOMAINS, description
from eigensweep.geometry.sampling import SAMPLERS
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS
from eigensweep.studies.base import Variant
from eigensweep.studies.domain_checks import check_choices
from eigensweep.studies.domain_jobs import PYTHON_KEYS, text_snapshot
from eigensweep.studies.domain_keys import (
    Bandwidths,
    DensityName,
    DomainName,
    Noises,
    name_or_python,
)
from eigensweep.studies.python_files import (
    names_python,
    python_definition,
    python_file,
    python_reading,
)
from eigensweep.studies.shape_study import ShapeStudy

Size = Annotated[int, Field(ge=2, le=2**27), NUMBER]
Index = Annotated[int, Field(ge=1, le=1000), NUMBER]


class DomainStudy(ShapeStudy):
    domain: Annotated[list[DomainName], *SWEPT] = Field(
        [Setup.domain],
        description="Where the points are drawn: also a polygon's file, or `my.py:Class`.",
    )
    seed: Annotated[list[Seed], *SWEPT] = Field(
        [Setup.seed], description="The root of all random streams."
    )
    sampler: Annotated[list[Annotated[str, *one_of(SAMPLERS)]], *SWEPT] = Field(
        [Setup.sampler],
        description="Independent or scrambled Sobol points, or a density that triples along x.",
    )
    density: Annotated[list[DensityName], *SWEPT] = Field(
        [Setup.density],
        description="Of the points, up to a factor: a formula in the coordinates, or `my.py:rho`.",
    )
    ambient_dimension: Annotated[list[Annotated[int, Field(ge=0, le=10_000), NUMBER]], *SWEPT] = (
        Field([0], description="Rotate the points into this many coordinates; 0 leaves them.")
    )
    ambient_noise: Noises = Field(
        [Setup.ambient_noise],
        description="The standard deviation of noise in each coordinate; may be a formula in m.",
    )
    epsilon: Bandwidths = Field(
        [""],
        description="ε in place of the rule below; also a formula in m, or `{from, to, steps}`.",
    )
    degree: Bandwidths = Field([""], description="Likewise, the expected number of neighbours.")
    bandwidth_factor: Annotated[list[Annotated[float, Field(ge=1e-3, le=1e3), NUMBER]], *SWEPT] = (
        Field(
            [Setup.bandwidth_factor],
            description="C in ε = C · (ln(m)^(3/2) / m)^(a/d), in d dimensions. It scales any ε.",
        )
    )
    bandwidth_exponent: Annotated[list[Annotated[float, Field(ge=0.01, le=1), NUMBER]], *SWEPT] = (
        Field(
            [Setup.bandwidth_exponent],
            description="a in that rule. Above 1 the graph would fall apart as m grows.",
        )
    )
    connect: Annotated[list[Annotated[str, *one_of(CONNECTIONS)]], *SWEPT] = Field(
        [Setup.connect],
        description="Join points within ε, within radii of their own, or whose cells touch.",
    )
    kernel: Annotated[list[Annotated[str, *name_or_python(KERNELS)]], *SWEPT] = Field(
        [Setup.kernel], description="The weight of an edge, by its length: also `my.py:eta`."
    )
    cutoff: Annotated[list[Annotated[float, Field(ge=0.1, le=12), NUMBER]], *SWEPT] = Field(
        [Setup.cutoff], description="For the Gaussian, ε in standard deviations."
    )
    normalization: Annotated[list[Annotated[str, *one_of(NORMALIZATIONS)]], *SWEPT] = Field(
        [Setup.normalization], description="Which Laplacian."
    )
    boundary: Annotated[list[Annotated[str, *one_of(["neumann", "dirichlet"])]], *SWEPT] = Field(
        [Setup.boundary],
        description="Dirichlet conditions delete the nodes within ε/2 of it; cells leak to it.",
    )

    @abstractmethod
    def problems(self, variant: Variant) -> Iterator[Problem]:
        """Each graph of a variant, the smallest first."""

    @abstractmethod
    def check(self, problem: Problem) -> None:
        """Refuse a graph that this kind of study cannot use."""

    def variants(self) -> Iterator[Variant]:
        """A key is None where it means nothing, so sweeping it repeats no graph."""
        seen = set()
        for variant in super().variants():
            unused = list(CONNECTIONS[variant["connect"]].ignored)
            unused += ["cutoff"] * (variant["kernel"] != "gaussian" or "kernel" in unused)
            unused += ["bandwidth_exponent"] * bool(variant["epsilon"] or variant["degree"])
            variant |= dict.fromkeys(unused)
            if (values := tuple(variant.values())) not in seen:
                seen.add(values)
                yield variant

    @model_validator(mode="after")
    def _every_graph_makes_sense(self) -> Self:
        if any(self.epsilon) and any(self.degree):
            raise ValueError("epsilon and degree each set the length of the edges. Keep one")
        for variant in self.variants():
            problems = list(self.problems(variant))
            check_choices(problems[0], variant)
            for problem in problems:
                problem.connection.check(problem)
            self.check(problems[0])
        return self

    def shape_files(self) -> list[str]:
        return [name for name in self.domain if name not in DOMAINS and not names_python(name)]

    def python_names(self) -> list[str]:
        """Each `my.py:name` that its graphs use."""
        return [name for key in PYTHON_KEYS for name in getattr(self, key) if names_python(name)]

    def files(self) -> list[Path]:
        return super().files() + list(map(python_file, self.python_names()))

    def readings(self) -> list[str]:
        lines = [python_reading(name, name in self.domain) for name in self.python_names()]
        return super().readings() + lines

    def definition(self, name: str) -> str:
        return python_definition(name) if names_python(name) else super().definition(name)

    def sources(self) -> dict[str, Any]:
        return {
            "polygons": [
                text_snapshot(self.definition(name), ".wkt") for name in self.shape_files()
            ],
            "python": [
                text_snapshot(self.definition(name), ".json") for name in self.python_names()
            ],
        }

    def definitions(self, polygons: list[Path], python: list[Path]) -> dict[str, str]:
        """Of each domain and each of the user's functions, given the files that `sources` named."""
        files = zip(self.shape_files() + self.python_names(), polygons + python, strict=True)
        return {name: name for name in DOMAINS} | {name: path.read_text() for name, path in files}

    def stored_domains(self, definitions: dict[str, str]) -> dict[str, dict[str, np.ndarray]]:
        """The arrays from which `StoredStudy.domains` reads."""
        texts = [description(definitions[name]) for name in self.domain]
        return {"domains": {"definitions": np.array(texts)}}

    def problem_of(self, variant: Variant, m: int, count: int) -> Problem:
        return Problem.of(defined(variant, self.definition) | {"m": m, "count": count})


def defined(variant: Variant, definition: Callable[[str], str]) -> Variant:
    """With what the user's files hold in place of their names."""
    named = (key for key in PYTHON_KEYS if key == "domain" or names_python(variant[key]))
    return variant | {key: definition(variant[key]) for key in named}
