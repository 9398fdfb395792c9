"""The jobs of a study on a domain: what each is given, and what it costs."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from eigensweep.cache.blocks import Block, Computation
from eigensweep.cache.costs import Cost
from eigensweep.cache.keys import snapshot
from eigensweep.continuum.limit import LimitProblem
from eigensweep.continuum.setup import Problem
from eigensweep.geometry.densities import LINEAR
from eigensweep.geometry.domains import DOMAINS
from eigensweep.graphs.weights import DENSE_FILL, DENSE_SIZE
from eigensweep.studies.sources import once
from eigensweep.user_code import is_python

# The keys, and the fields of a `Setup`, that may hold a user's Python.
PYTHON_KEYS = ("domain", "kernel", "density")


@once
def text_snapshot(text: str, suffix: str) -> str:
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
        inputs["python"] = text_snapshot(json.dumps(python), ".json")
    if problem.domain not in DOMAINS and "domain" not in python:
        inputs["polygon"], stand_ins["domain"] = text_snapshot(problem.domain, ".wkt"), "polygon"
    return Computation(script, replace(problem, **stand_ins), cost, inputs)


def mesh_references(problem: Problem, whole: bool) -> list[Computation]:
    """The finite-element job, where no formula gives the limit."""
    if problem.limit.closed_form(1):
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
    elif (
        setup.connect == "radius" and setup.m <= DENSE_SIZE and setup.degree > DENSE_FILL * setup.m
    ):
        entries, seconds_each, bytes_each = setup.m**2, 1e-8 * max(1, coordinates / 16), 26.0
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
