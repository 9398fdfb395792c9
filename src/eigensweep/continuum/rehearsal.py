"""Call a user's error function once, on made-up eigenpairs, so that it fails before a sweep."""

import numpy as np

from eigensweep.continuum.errors import Trial, own_error
from eigensweep.continuum.setup import Problem
from eigensweep.geometry.sampling import sample
from eigensweep.metrics import unit_columns

MOST_POINTS = 4096


def rehearse_errors(problem: Problem) -> None:
    rng, size, count = np.random.default_rng(0), min(problem.m, MOST_POINTS), problem.count
    points = sample(problem.shape, "uniform", size, rng)
    values, exact = np.arange(count) + float(problem.dirichlet), rng.normal(size=(size, count))
    if limit := problem.limit.closed_form(count):
        values, exact = limit.values, limit.functions(points)
    exact = unit_columns(exact)
    near = unit_columns(rng.normal(exact, 0.1 / size**0.5))
    ambient = np.pad(points, [(0, 0), (0, problem.coordinates - points.shape[1])])
    trial = Trial(
        points, 0.9 * values, near, values, exact, near, ambient, problem.epsilon,
        energies=lambda columns: np.vecdot(columns.T, columns.T),
    )  # fmt: skip
    for definition in problem.own_errors:
        own_error(definition, trial)
