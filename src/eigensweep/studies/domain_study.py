"""The config keys, checks and costs of every study that samples a domain."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from eigensweep.cache.blocks import Block, Computation
from eigensweep.cache.costs import Cost
from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import NUMBER, SWEPT, Seed, name_or_file, one_of
from eigensweep.continuum.setup import LimitProblem, Problem, Setup
from eigensweep.geometry.domains import DOMAINS
from eigensweep.geometry.sampling import SAMPLERS
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS
from eigensweep.studies.base import Variant
from eigensweep.studies.shape_study import ShapeStudy
from eigensweep.studies.sources import once

MOST_MESH_PAIRS = 200


Size = Annotated[int, Field(ge=2, le=2**27), NUMBER]
Index = Annotated[int, Field(ge=1, le=1000), NUMBER]
DomainName = Annotated[str, *name_or_file(DOMAINS)]


class DomainStudy(ShapeStudy):
    domain: Annotated[list[DomainName], *SWEPT] = Field(
        [Setup.domain], description="Where the points are drawn. A file holds a polygon."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field(
        [Setup.seed], description="The root of all random streams."
    )
    sampler: Annotated[list[Annotated[str, *one_of(SAMPLERS)]], *SWEPT] = Field(
        [Setup.sampler],
        description="Independent or scrambled Sobol points, or a density that triples along x.",
    )
    bandwidth_factor: Annotated[list[Annotated[float, Field(ge=1e-3, le=1e3), NUMBER]], *SWEPT] = (
        Field(
            [Setup.bandwidth_factor],
            description="C in ε = C · (ln(m)^(3/2) / m)^(a/d), in d dimensions.",
        )
    )
    bandwidth_exponent: Annotated[list[Annotated[float, Field(ge=0.01, le=1), NUMBER]], *SWEPT] = (
        Field(
            [Setup.bandwidth_exponent],
            description="a in that rule. Above 1 the graph would fall apart as m grows.",
        )
    )
    connect: Annotated[list[Annotated[str, *one_of(["radius", "neighbors"])]], *SWEPT] = Field(
        [Setup.connect],
        description="Join points within ε, or each to as many nearest as ε holds on average.",
    )
    kernel: Annotated[list[Annotated[str, *one_of(KERNELS)]], *SWEPT] = Field(
        [Setup.kernel], description="The weight of an edge, by its length."
    )
    normalization: Annotated[list[Annotated[str, *one_of(NORMALIZATIONS)]], *SWEPT] = Field(
        [Setup.normalization], description="Which Laplacian."
    )
    boundary: Annotated[list[Annotated[str, *one_of(["neumann", "dirichlet"])]], *SWEPT] = Field(
        [Setup.boundary],
        description="Dirichlet conditions delete the nodes within ε/2 of the boundary.",
    )

    @abstractmethod
    def problems(self, variant: Variant) -> Iterator[Problem]:
        """Each graph of a variant, the smallest first."""

    @abstractmethod
    def check(self, problem: Problem) -> None:
        """Refuse a graph that this kind of study cannot use."""

    @model_validator(mode="after")
    def _every_graph_makes_sense(self) -> Self:
        for variant in self.variants():
            problem = next(self.problems(variant))
            if problem.dirichlet and not problem.shape.has_boundary:
                raise ValueError(
                    f"boundary is 'dirichlet', but the {problem.shape.title} has no boundary"
                )
            self.check(problem)
        return self

    def shape_files(self) -> list[str]:
        return [name for name in self.domain if name not in DOMAINS]

    def sources(self) -> dict[str, Any]:
        return {"polygons": [_polygon(self.definition(name)) for name in self.shape_files()]}

    def definitions(self, polygons: list[Path]) -> dict[str, str]:
        """Of each domain, given the files that `sources` named."""
        texts = (path.read_text() for path in polygons)
        return {name: name if name in DOMAINS else next(texts) for name in self.domain}

    def problem_of(self, variant: Variant, m: int, count: int) -> Problem:
        domain = self.definition(variant["domain"])
        return Problem.of(variant | {"domain": domain, "m": m, "count": count})


@once
def _polygon(wkt: str) -> str:
    return snapshot(wkt.encode(), ".wkt")


def on_domain(
    script: str, problem: Problem | LimitProblem, cost: Cost, references: list[Computation]
) -> Computation:
    """A polygon may be too long for a command line, so it goes as a file: see `with_polygon`."""
    inputs = {"reference": str(Block(references[0]).path)} if references else {}
    if problem.domain not in DOMAINS:
        inputs["polygon"], problem = _polygon(problem.domain), replace(problem, domain="polygon")
    return Computation(script, problem, cost, inputs)


def require_meshable(setup: Setup, count: int) -> None:
    if not setup.shape.is_planar:
        raise ValueError(
            f"with sampler 'nonuniform' this graph does not tend to −Δ, and on the "
            f"{setup.shape.title} there is no reference for its own limit. Use a planar domain, "
            "or normalization 'density_corrected' with connect 'radius'"
        )
    if count > MOST_MESH_PAIRS:
        raise ValueError(
            f"it needs {count} eigenpairs from finite elements, and the limit is {MOST_MESH_PAIRS}"
        )


def mesh_references(problem: Problem, whole: bool) -> list[Computation]:
    """The finite-element job, where no formula gives the limit."""
    if problem.closed_form(1):
        return []
    count, powers = problem.count, problem.density_powers
    vertices = sum(map(len, problem.shape.outline()))
    cost = Cost((0.4 + vertices / 100) * (count + 10), 400 + (0.02 * vertices + 4) * (count + 10))
    limit = LimitProblem(problem.domain, problem.dirichlet, powers, count, whole)
    return [on_domain("reference_spectrum", limit, cost, [])]


def solve_cost(setup: Problem, threads: int = 1) -> Cost:
    """The time and memory of one graph and its eigenpairs, fitted to measurements."""
    entries, values = setup.m * min(setup.degree, setup.m), setup.m * max(4, 1.25 * setup.count)
    if setup.connect == "neighbors" or setup.domain == "torus":
        seconds_each, bytes_each = 2.5e-7, 45.0
    elif setup.kernel != "indicator":
        seconds_each, bytes_each = 7e-8, 26.0 if setup.shape.blocks_edges else 13.0
    else:
        seconds_each, bytes_each = 8e-9 if setup.m > 4096 else 1.2e-7, 0.5 * setup.shape.dimension
    if setup.shape.blocks_edges:
        # Edges near the boundary are written out, to see which of them cross it.
        sides = (np.linalg.norm(np.diff(ring, axis=0), axis=1) for ring in setup.shape.outline())
        near = min(1, sum(side.sum() for side in sides) * setup.epsilon / setup.shape.volume)
        seconds_each, bytes_each = seconds_each + 8e-9 + 5e-7 * near, bytes_each + 1 + 50 * near
    seconds = 1.5e-3 + 5e-7 * values + seconds_each * entries
    return Cost(
        seconds, 230 + 1e-6 * (bytes_each * entries + 150 * setup.m + 90 * values), threads, 0.004
    )
