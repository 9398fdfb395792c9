"""One embedding and its scores."""

from typing import Any

import numpy as np

from eigensweep import manifold
from eigensweep.geometry.sheets import recovery
from eigensweep.manifold.scores import neighbor_scores
from eigensweep.studies.embedding.settings import Embed
from eigensweep.threads import own_threads

# scikit-learn's methods cannot choose this for themselves.
USUAL_NEIGHBORS = 12


def _estimator(settings: Embed) -> Any:
    method, dimensions, neighbors = settings.method, settings.dimensions, settings.neighbors
    if method in ("lle", "isomap"):
        from sklearn.manifold import Isomap, LocallyLinearEmbedding

        options = {"n_components": dimensions, "n_neighbors": neighbors or USUAL_NEIGHBORS}
        np.random.seed(0)  # noqa: NPY002  (Isomap's eigensolver takes no other seed)
        return (
            Isomap(**options)
            if method == "isomap"
            else LocallyLinearEmbedding(**options, random_state=0)
        )
    spectral = {"laplacian": manifold.LaplacianEigenmaps, "diffusion": manifold.DiffusionMap}
    if method in spectral:
        return spectral[method](
            dimensions, neighbors or None, width=settings.width or None, textbook=settings.textbook
        )
    flat = manifold.Unfolding if method == "unfolding" else manifold.HessianEigenmaps
    return flat(dimensions, neighbors or None)


@own_threads()
def embed(points: np.ndarray, truth: np.ndarray | None, settings: Embed) -> dict[str, Any]:
    estimator = _estimator(settings)
    embedding = estimator.fit_transform(points)
    trustworthiness, continuity = neighbor_scores(points, embedding)
    return {
        "embedding": embedding,
        "component": getattr(estimator, "component_", np.zeros(len(points), int)) + 1,
        "trustworthiness": trustworthiness,
        "continuity": continuity,
        "r2": np.nan if truth is None else recovery(embedding, truth),
        "neighbors_used": getattr(estimator, "n_neighbors_", estimator.n_neighbors),
        "width_used": getattr(estimator, "width_", np.nan),
    }
