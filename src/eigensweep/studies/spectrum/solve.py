"""The eigenpairs of a study's shape or network. `nodes` gives the row of `vectors` for each id."""

from typing import Any

import numpy as np
from scipy import sparse

from eigensweep.beltrami.interface import spectrum
from eigensweep.graphs.graph import StoredGraph
from eigensweep.projections import principal_components
from eigensweep.solvers.interface import graph_eigenpairs
from eigensweep.studies.spectrum.settings import Solve


def solve_shape(points: np.ndarray, faces: np.ndarray | None, settings: Solve) -> dict[str, Any]:
    found = spectrum(points, settings.count, dimension=settings.dimension or None, faces=faces)
    places = found.node_points
    facts = ("method", "dimension", "volume", "noise", "strays", "resolved", "components")
    return {
        "values": found.values,
        "vectors": found.node_vectors,
        "nodes": found.nodes,
        "places": places if places.shape[1] <= 3 else principal_components(places, 3)[0],
        **{name: getattr(found, name) for name in facts},
    }


def solve_network(weights: sparse.csr_array, settings: Solve) -> dict[str, Any]:
    """A node that is left out has the row −1."""
    labels = StoredGraph(weights).components()
    # Each stray pair of nodes would take up an eigenvalue of zero, and a cluster.
    sizes = np.bincount(labels)
    kept = sizes[labels] >= settings.least_component * sizes.max()
    pairs = graph_eigenpairs(
        weights[kept][:, kept],
        min(settings.count, int(kept.sum())),
        normalization=settings.normalization,
    )
    return {
        "values": pairs.values,
        "vectors": pairs.vectors,
        "nodes": np.where(kept, kept.cumsum() - 1, -1),
        "method": settings.normalization,
        "components": pairs.components,
        "left_out": np.count_nonzero(~kept),
    }
