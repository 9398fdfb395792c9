"""The config keys, checks and costs of every study that samples a domain."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from eigensweep.geometry.domains import DOMAINS
from eigensweep.geometry.sampling import SAMPLERS
from eigensweep.graphs.weights import KERNELS
from eigensweep.studies.fields import NUMBER, SWEPT, Seed, Study, name_or_file, one_of
from eigensweep.studies.setup import DENSITY_POWERS, Setup
from eigensweep.studies.steps import Cost, Step, cached_steps

MOST_MESH_PAIRS = 200


@cache
def _polygon_text(path: Path, modified: int) -> str:
    from eigensweep.io.polygons import read_polygon

    return read_polygon(path)


def definition(name: str) -> str:
    """What stands for a domain in a cache key: a file's polygon, never its path."""
    if name in DOMAINS:
        return name
    path = Path(name).expanduser()
    return _polygon_text(path, path.stat().st_mtime_ns)


Size = Annotated[int, Field(ge=2, le=2**27), NUMBER]
Index = Annotated[int, Field(ge=1, le=1000), NUMBER]
DomainName = Annotated[str, *name_or_file(DOMAINS)]


class DomainStudy(Study):
    domain: Annotated[list[DomainName], *SWEPT] = Field(
        ["box"], description="Where the points are drawn. A file holds a polygon."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field([0], description="The root of all random streams.")
    sampler: Annotated[list[Annotated[str, *one_of(SAMPLERS)]], *SWEPT] = Field(
        ["uniform"],
        description="Independent or scrambled Sobol points, or a density that triples along x.",
    )
    bandwidth_factor: Annotated[list[Annotated[float, Field(ge=1e-3, le=1e3), NUMBER]], *SWEPT] = (
        Field([1.0], description="C in ε = C · (ln(m)^(3/2) / m)^(a/d), in d dimensions.")
    )
    bandwidth_exponent: Annotated[list[Annotated[float, Field(ge=0.01, le=1), NUMBER]], *SWEPT] = (
        Field([1.0], description="a in that rule. Above 1 the graph would fall apart as m grows.")
    )
    connect: Annotated[list[Annotated[str, *one_of(["radius", "neighbors"])]], *SWEPT] = Field(
        ["radius"],
        description="Join points within ε, or each to as many nearest as ε holds on average.",
    )
    kernel: Annotated[list[Annotated[str, *one_of(KERNELS)]], *SWEPT] = Field(
        ["indicator"], description="The weight of an edge, by its length."
    )
    normalization: Annotated[list[Annotated[str, *one_of(DENSITY_POWERS)]], *SWEPT] = Field(
        ["unnormalized"], description="Which Laplacian."
    )
    boundary: Annotated[list[Annotated[str, *one_of(["neumann", "dirichlet"])]], *SWEPT] = Field(
        ["neumann"], description="Dirichlet conditions delete the nodes within ε/2 of the boundary."
    )

    @abstractmethod
    def graphs(self, variant: dict[str, Any]) -> Iterator[tuple[Setup, int]]:
        """Each graph of a variant, with the number of eigenpairs asked of it."""

    @abstractmethod
    def check(self, setup: Setup, count: int) -> None:
        """Refuse a graph that this kind of study cannot use."""

    @model_validator(mode="after")
    def _every_graph_makes_sense(self) -> Self:
        for variant in self.variants():
            setup, count = next(self.graphs(variant))
            if setup.dirichlet and not setup.shape.has_boundary:
                raise ValueError(
                    f"boundary is 'dirichlet', but the {setup.shape.title} has no boundary"
                )
            self.check(setup, count)
        return self

    def table_spec(self, **more: Any) -> dict[str, Any]:
        return super().table_spec(domains={name: definition(name) for name in self.domain}, **more)


def make_setup(variant: dict[str, Any], m: int) -> Setup:
    return Setup.of(variant | {"domain": definition(variant["domain"]), "m": m})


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


def reference_steps(setup: Setup, count: int, whole: bool) -> list[Step]:
    """The finite-element job, where no formula gives the limit."""
    if setup.closed_form(1):
        return []
    parameters = {"domain": setup.domain, "dirichlet": setup.dirichlet}
    parameters |= {"powers": setup.density_powers, "count": count, "whole": whole}
    vertices = sum(map(len, setup.shape.outline()))
    cost = Cost((0.4 + vertices / 100) * (count + 10), 400 + (0.02 * vertices + 4) * (count + 10))
    return cached_steps("reference_spectrum", "studies/limit_spectrum.py", parameters, cost)


def solve_cost(setup: Setup, count: int, threads: int = 1) -> Cost:
    """The time and memory of one graph and its `count` eigenpairs, fitted to measurements."""
    entries, values = setup.m * min(setup.degree, setup.m), setup.m * max(4, 1.25 * count)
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
