"""One trial: a random graph, its eigenvectors and their errors."""

from typing import Any

from eigensweep.metrics import commutator_error, subspace_error, unit_columns
from eigensweep.studies.sampled import sample_graph
from eigensweep.studies.setup import Setup


def run_trial(trial: int, eigenvectors: int, **choices: Any) -> dict[str, Any]:
    setup = Setup(**choices)
    graph = sample_graph(setup, trial, eigenvectors)
    spectrum = setup.shape.spectrum(eigenvectors)
    assert spectrum is not None
    exact = unit_columns(spectrum.functions(graph.points))
    return {
        "m": setup.m,
        "seed": trial,
        "epsilon": setup.epsilon,
        "commutator_error": commutator_error(graph.pairs.vectors, exact),
        "subspace_error": subspace_error(graph.pairs.vectors, exact),
        "components": graph.pairs.components,
        "spike": bool(graph.spikes[-1]),
        "mean_degree": graph.mean_degree,
        "residual": float(graph.pairs.residuals.max()),
        **{f"eigenvalue_{j}": value for j, value in enumerate(graph.estimates, start=1)},
    }
