"""The eigenvectors of one random graph, and how they compare with the exact ones."""

from typing import Any

import numpy as np

from eigensweep.geometry.domain import eigenspaces
from eigensweep.metrics import aligned, unit_columns
from eigensweep.studies.sampled import sample_graph
from eigensweep.studies.setup import Setup
from eigensweep.threads import own_threads

Columns = dict[str, np.ndarray]


@own_threads()
def solve_modes(count: int, **choices: Any) -> tuple[Columns, Columns]:
    """A table with a row per point, and one with a row per eigenpair."""
    setup = Setup(**choices)
    graph = sample_graph(setup, 0, count)
    vectors = {"q": graph.pairs.vectors}
    values = {
        "index": np.arange(1, count + 1),
        "graph_eigenvalue": graph.graph_values,
        "estimate": graph.estimates,
        "reference": np.full(count, np.nan),
        "spike": graph.spikes,
        "components": np.full(count, graph.pairs.components),
        "epsilon": np.full(count, setup.epsilon),
    }
    if spectrum := setup.shape.spectrum(count):
        exact = unit_columns(spectrum.functions(graph.points))
        rotated = aligned(graph.pairs.vectors, exact, eigenspaces(spectrum.values))
        vectors |= {"psi": exact, "aligned": rotated}
        values["reference"] = spectrum.values
        values["cosine"] = np.abs(np.vecdot(graph.pairs.vectors.T, exact.T))
        values["aligned_cosine"] = np.vecdot(rotated.T, exact.T)
    columns = dict(zip("xyzw", graph.points.T, strict=False))
    for name, block in vectors.items():
        columns |= {f"{name}_{j}": column for j, column in enumerate(block.T, start=1)}
    return columns, values
