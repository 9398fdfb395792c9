"""The eigenvectors of one random graph, and how they compare with the exact ones."""

import numpy as np

from eigensweep.continuum.random_graph import limit_vectors, sample_graph
from eigensweep.continuum.setup import Problem
from eigensweep.geometry.densities import coordinate_names
from eigensweep.threads import own_threads

Columns = dict[str, np.ndarray]


@own_threads()
def solve_modes(setup: Problem, mesh: Columns | None) -> tuple[Columns, Columns]:
    """A table with a row per point, and one with a row per eigenpair."""
    limit = setup.limit.spectrum(setup.count, mesh)
    count = len(limit.values) if limit else setup.count
    graph = sample_graph(setup, 0, count)
    vectors = {"q": graph.vectors}
    values = {
        "index": np.arange(1, count + 1),
        "graph_eigenvalue": graph.graph_values,
        "estimate": graph.estimates,
        "reference": setup.limit.published(count),
        "spike": graph.spikes,
        "components": np.full(count, graph.components),
        "epsilon": np.full(count, setup.epsilon),
    }
    if limit:
        exact = limit_vectors(setup, limit, graph.points)
        rotated = graph.aligned_to(exact, limit.values)
        vectors |= {"psi": exact, "aligned": rotated}
        values["reference"] = limit.values
        values["cosine"] = np.abs(np.vecdot(graph.vectors.T, exact.T))
        values["aligned_cosine"] = np.vecdot(rotated.T, exact.T)
    if setup.ambient_dimension or setup.ambient_noise:
        vectors["ambient"] = graph.ambient_points
    columns = dict(zip(coordinate_names(graph.points.shape[1]), graph.points.T, strict=True))
    for name, block in vectors.items():
        columns |= {f"{name}_{j}": column for j, column in enumerate(block.T, start=1)}
    return columns, values
