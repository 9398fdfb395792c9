"""One trial: a random graph, its eigenvectors and their errors."""

from typing import Any

from eigensweep.continuum.errors import ERRORS, Trial
from eigensweep.continuum.random_graph import limit_vectors, sample_graph
from eigensweep.continuum.setup import Setup
from eigensweep.geometry.domain import Spectrum


def run_trial(setup: Setup, seed: int, limit: Spectrum) -> dict[str, Any]:
    """The trial's row of the table."""
    graph = sample_graph(setup, seed, len(limit.values))
    exact = limit_vectors(setup, limit, graph.points)
    trial = Trial(graph.points, graph.estimates, graph.vectors, limit.values, exact)
    return {
        "m": setup.m,
        "seed": seed,
        "epsilon": setup.epsilon,
        **{name: error.of(trial) for name, error in ERRORS.items()},
        "components": graph.components,
        "spike": bool(graph.spikes[-1]),
        "mean_degree": graph.mean_degree,
        "residual": float(graph.residuals.max()),
        **{f"eigenvalue_{j}": value for j, value in enumerate(graph.estimates, start=1)},
    }
