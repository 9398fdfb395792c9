"""The config keys, checks and costs of every study that samples a domain."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from eigensweep.cache.blocks import Block, Computation
from eigensweep.cache.costs import Cost
from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import NUMBER, SWEPT, Seed, one_of
from eigensweep.continuum.connections import CONNECTIONS
from eigensweep.continuum.setup import LimitProblem, Problem, Setup
from eigensweep.geometry.densities import LINEAR
from eigensweep.geometry.domains import DOMAINS, description
from eigensweep.geometry.sampling import SAMPLERS, density_ceiling
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.graphs.weights import KERNELS
from eigensweep.studies.base import Variant
from eigensweep.studies.domain_keys import (
    Bandwidths,
    DensityName,
    DomainName,
    Noises,
    name_or_python,
)
from eigensweep.studies.python_files import names_python, python_definition, python_file
from eigensweep.studies.shape_study import ShapeStudy
from eigensweep.studies.sources import once
from eigensweep.user_code import is_python

MOST_MESH_PAIRS = 200
# The keys, and the fields of a `Setup`, that may hold a user's Python.
PYTHON_KEYS = ("domain", "kernel", "density")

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
            _check_choices(problems[0], variant)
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

    def definition(self, name: str) -> str:
        return python_definition(name) if names_python(name) else super().definition(name)

    def sources(self) -> dict[str, Any]:
        return {
            "polygons": [_snapshot(self.definition(name), ".wkt") for name in self.shape_files()],
            "python": [_snapshot(self.definition(name), ".json") for name in self.python_names()],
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


@contextmanager
def _about(key: str, value: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key} is {value!r}: {error}") from None


def _check_choices(setup: Setup, variant: Variant) -> None:
    """This also runs the user's Python once, so that a mistake in it stops no job."""
    shape, _ = setup.shape, setup.weights
    with _about("boundary", setup.boundary):
        if setup.dirichlet and not shape.has_depth and shape.has_boundary:
            raise ValueError(f"nothing says where {shape.title} ends. Use a polygon's file")
    if setup.dirichlet and not shape.has_boundary:
        raise ValueError(f"boundary is 'dirichlet', but the {shape.title} has no boundary")
    with _about("sampler", setup.sampler):
        if setup.sampler != "uniform" and not shape.is_mapped:
            raise ValueError(f"{shape.title} draws its own points. For uneven ones set density")
        if setup.sampler == LINEAR and setup.density:
            raise ValueError("that has a density of its own. With density use uniform or sobol")
    with _about("density", variant["density"]):
        if setup.density == LINEAR:
            raise ValueError("that is a choice of sampler")
        if setup.density:
            density_ceiling(shape, setup.density)
    with _about("ambient_dimension", setup.ambient_dimension):
        if setup.coordinates < shape.coordinates:
            raise ValueError(f"the {shape.title} already has {shape.coordinates} coordinates")
    with _about("ambient_noise", variant["ambient_noise"]):
        if setup.ambient_noise and shape.blocks_edges:
            raise ValueError("noise would move points across the polygon's walls, which cut edges")


@once
def _snapshot(text: str, suffix: str) -> str:
    return snapshot(text.encode(), suffix)


def on_domain(
    script: str, problem: Problem | LimitProblem, cost: Cost, references: list[Computation]
) -> Computation:
    """A polygon or code may be too long for a command line, so it is a file: see `with_files`."""
    inputs = {"reference": str(Block(references[0]).path)} if references else {}
    settings = vars(problem)
    python = {key: settings[key] for key in PYTHON_KEYS if is_python(settings.get(key, ""))}
    stand_ins: dict[str, Any] = dict.fromkeys(python, "python")
    if own_errors := settings.get("own_errors"):
        python["own_errors"], stand_ins["own_errors"] = own_errors, ()
    if python:
        inputs["python"] = _snapshot(json.dumps(python), ".json")
    if problem.domain not in DOMAINS and "domain" not in python:
        inputs["polygon"], stand_ins["domain"] = _snapshot(problem.domain, ".wkt"), "polygon"
    return Computation(script, replace(problem, **stand_ins), cost, inputs)


def require_meshable(setup: Setup, count: int) -> None:
    if not setup.shape.is_planar and not any(setup.density_powers):
        raise ValueError(
            f"{setup.shape.title} gives no eigenpairs to compare with. Add them, or draw its "
            "eigenvectors alone with kind 'modes'"
        )
    if not setup.shape.is_planar:
        raise ValueError(
            f"under an uneven density this graph does not tend to −Δ, and on the "
            f"{setup.shape.title} there is no reference for its own limit. Use a planar domain, "
            "the circle or the interval, or normalization 'density_corrected' with connect 'radius'"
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
    density = problem.uneven if any(powers) else LINEAR
    limit = LimitProblem(problem.domain, problem.dirichlet, powers, count, whole, density)
    return [on_domain("reference_spectrum", limit, cost, [])]


def solve_cost(setup: Problem, threads: int = 1) -> Cost:
    """The time and memory of one graph and its eigenpairs, fitted to measurements."""
    entries, values = setup.m * min(setup.degree, setup.m), setup.m * max(4, 1.25 * setup.count)
    coordinates = setup.coordinates if setup.ambient_noise else setup.shape.coordinates
    if setup.connect == "voronoi":
        # Sides are few. The cost is in finding them, and in the solver's factors.
        entries = setup.m * 2.5**setup.shape.dimension
        seconds_each, bytes_each = 1.6e-6 * setup.shape.dimension, 150.0
    elif setup.connect != "radius" or coordinates > 3:
        seconds_each, bytes_each = (
            2.5e-7 * max(1, coordinates / 16),
            45.0 + 12 * max(0, coordinates - 4),
        )
    elif setup.kernel != "indicator":
        seconds_each, bytes_each = 7e-8, 26.0 if setup.shape.blocks_edges else 13.0
    else:
        seconds_each, bytes_each = 8e-9 if setup.m > 4096 else 1.2e-7, 0.5 * setup.shape.dimension
    if setup.shape.blocks_edges and setup.connect != "voronoi":
        # Edges near the boundary are written out, to see which of them cross it.
        sides = (np.linalg.norm(np.diff(ring, axis=0), axis=1) for ring in setup.shape.outline())
        near = min(1, sum(side.sum() for side in sides) * setup.epsilon / setup.shape.volume)
        seconds_each, bytes_each = seconds_each + 8e-9 + 5e-7 * near, bytes_each + 1 + 50 * near
    seconds = 1.5e-3 + 5e-7 * values + seconds_each * entries
    each_point = 150 + 24 * setup.ambient_dimension
    megabytes = 230 + 1e-6 * (bytes_each * entries + each_point * setup.m + 90 * values)
    return Cost(seconds, megabytes, threads, 0.004)
