"""One trial: a random graph, its eigenvectors and their errors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigensweep.geometry.domain import Spectrum
from eigensweep.metrics import commutator_error, subspace_error
from eigensweep.studies.known_limit import limit_of
from eigensweep.studies.sampled import limit_vectors, sample_graph
from eigensweep.studies.setup import Setup


def trials(parameters: dict[str, Any], stored: list[bytes]) -> Callable[[int], dict[str, Any]]:
    """From a trial's number to its row."""
    setup = Setup.of(parameters)
    limit = limit_of(setup, parameters["eigenvectors"], stored)
    assert limit is not None
    return lambda trial: run_trial(setup, trial, limit)


def run_trial(setup: Setup, trial: int, limit: Spectrum) -> dict[str, Any]:
    graph = sample_graph(setup, trial, len(limit.values))
    # A random walk's eigenvectors are orthogonal only under its weights; QQᵀ must be a projection.
    computed, exact = np.linalg.qr(graph.vectors).Q, limit_vectors(setup, limit, graph.points)
    return {
        "m": setup.m,
        "seed": trial,
        "epsilon": setup.epsilon,
        "commutator_error": commutator_error(computed, exact),
        "subspace_error": subspace_error(computed, exact),
        "components": graph.components,
        "spike": bool(graph.spikes[-1]),
        "mean_degree": graph.mean_degree,
        "residual": float(graph.residuals.max()),
        **{f"eigenvalue_{j}": value for j, value in enumerate(graph.estimates, start=1)},
    }
