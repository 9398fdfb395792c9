"""One trial: a random graph, its eigenvectors and their errors."""

from typing import Any

import numpy as np

from eigensweep.continuum.errors import ERRORS, Trial, own_error
from eigensweep.continuum.random_graph import SampledGraph, limit_vectors, sample_graph
from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domain import Spectrum, eigenspaces
from eigensweep.user_code import user_code


def compared(setup: Setup, graph: SampledGraph, limit: Spectrum) -> Trial:
    exact = limit_vectors(setup, limit, graph.points)
    return Trial(
        graph.points,
        graph.estimates,
        graph.vectors,
        limit.values,
        exact,
        graph.aligned_to(exact, limit.values),
        graph.ambient_points,
        setup.epsilon,
        graph.energies,
    )


def run_trial(setup: Setup, seed: int, limit: Spectrum) -> dict[str, Any]:
    """The trial's row of the table. `l2_error_5` is over the eigenspace that starts at index 5."""
    graph = sample_graph(setup, seed, len(limit.values))
    trial = compared(setup, graph, limit)
    zeros = trial.nonzero.start
    spaces = eigenspaces(limit.values)[zeros:]
    errors, by_space = {}, {}
    for name, error in ERRORS.items():
        if not error.by_eigenpair:
            errors[f"{name}_error"] = error.of(trial)
        elif not spaces:
            errors[f"{name}_error"] = np.nan
        else:
            each = [0] * zeros + np.asarray(error.of(trial)).tolist()
            errors[f"{name}_error"] = sum(each) / (len(each) - zeros)
            for space in spaces:
                mean = sum(each[space.start : space.stop]) / len(space)
                by_space[f"{name}_error_{space.start + 1}"] = mean
    return {
        "m": setup.m,
        "seed": seed,
        "epsilon": setup.epsilon,
        **errors,
        **{f"{user_code(own).name}_error": own_error(own, trial) for own in setup.own_errors},
        "components": graph.components,
        "spike": bool(graph.spikes[-1]),
        "mean_degree": graph.mean_degree,
        "residual": float(graph.residuals.max()),
        **{f"eigenvalue_{j}": value for j, value in enumerate(graph.estimates, start=1)},
        **by_space,
    }
