"""One embedding and its scores, beside PCA's and those of any other method tried."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from eigensweep import manifold
from eigensweep.geometry.sheets import recovery
from eigensweep.manifold.cloud import Cloud, Coordinates
from eigensweep.manifold.scores import Geodesics, neighbor_scores, spread
from eigensweep.manifold.verdicts import choose, is_settled
from eigensweep.projections import principal_components
from eigensweep.studies.embedding.settings import MOST_TRIED, Embed
from eigensweep.threads import own_threads

# scikit-learn's methods cannot choose these for themselves.
USUAL_NEIGHBORS, USUAL_PERPLEXITY = 12, 30


def _borrowed(method: str, cloud: Cloud, settings: Embed) -> dict[str, Any]:
    from sklearn.manifold import TSNE, Isomap, LocallyLinearEmbedding

    dimensions, count = settings.dimensions, settings.neighbors or USUAL_NEIGHBORS
    data, metric = cloud.points, "euclidean"
    if cloud.distances is not None and method != "lle":
        data, metric = cloud.distances.copy(), "precomputed"
    if method == "tsne":
        count = settings.neighbors or min(USUAL_PERPLEXITY, len(cloud) // 3)
        start = principal_components(cloud.points, dimensions)[0]
        # The small start that scikit-learn would make, which it cannot from distances.
        start *= 1e-4 / (start[:, 0].std() or 1)
        model = TSNE(dimensions, perplexity=count, metric=metric, init=start, random_state=0)
        # Its search for bandwidths is in single precision, and starts from 1.
        data = data / (cloud.points.std(axis=0).max() or 1)
    elif method == "isomap":
        np.random.seed(0)  # noqa: NPY002  (Isomap's eigensolver takes no other seed)
        model = Isomap(n_neighbors=count, n_components=dimensions, metric=metric)
    else:
        model = LocallyLinearEmbedding(n_neighbors=count, n_components=dimensions, random_state=0)
    # t-SNE's sums would depend on the number of threads.
    with threadpool_limits(1, "openmp"):
        return {"embedding": model.fit_transform(data).astype(float), "neighbors_used": count}


def _fit(method: str, cloud: Cloud, settings: Embed) -> dict[str, Any]:
    if method == "pca":
        return {"embedding": principal_components(cloud.points, settings.dimensions)[0]}
    if method in ("lle", "isomap", "tsne"):
        return _borrowed(method, cloud, settings)
    sizes = settings.dimensions, settings.neighbors or None
    spectral = {"laplacian": manifold.LaplacianEigenmaps, "diffusion": manifold.DiffusionMap}
    if method in spectral:
        model = spectral[method](*sizes, width=settings.width or None, textbook=settings.textbook)
    else:
        model = (manifold.Unfolding if method == "unfolding" else manifold.HessianEigenmaps)(*sizes)
    model.fit_cloud(cloud)
    return {
        "embedding": model.embedding_,
        "component": model.component_ + 1,
        "neighbors_used": model.n_neighbors_,
        "width_used": getattr(model, "width_", np.nan),
        "is_thin": model.dimension_ is not None,
    }


@own_threads()
def embed(points: np.ndarray, truth: np.ndarray | None, settings: Embed) -> dict[str, Any]:
    """`methods`, `embeddings` and each score have an entry for each method tried, PCA first."""
    cloud = Coordinates(points, settings.metric, settings.standardize).cloud
    paths, fits, scores = Geodesics(cloud), {}, {}

    def attempt(method: str) -> None:
        fits[method] = _fit(method, cloud, settings)
        places = fits[method]["embedding"]
        trustworthiness, continuity = neighbor_scores(cloud, places)
        scores[method] = {
            "trustworthiness": trustworthiness,
            "continuity": continuity,
            "r2": np.nan if truth is None else recovery(places, truth),
            "order": paths.order(places),
            "spread": spread(places),
        }

    attempt("pca")
    chosen, reason, is_small = settings.method, "", len(cloud) <= MOST_TRIED
    if chosen == "auto":
        attempt("laplacian")
        if is_small or fits["laplacian"]["is_thin"]:
            attempt("unfolding")
        if is_small and settings.dimensions <= 3 and not is_settled(scores, len(cloud)):
            attempt("tsne")
        chosen, reason = choose(scores, len(cloud))
    elif chosen != "pca":
        attempt(chosen)
    return {
        "methods": list(fits),
        "embeddings": [fit["embedding"] for fit in fits.values()],
        **{key: [row[key] for row in scores.values()] for key in scores["pca"]},
        "chosen": chosen,
        "reason": reason,
        "component": fits[chosen].get("component", np.ones(len(cloud), int)),
        "neighbors_used": fits[chosen].get("neighbors_used", np.nan),
        "width_used": fits[chosen].get("width_used", np.nan),
    }
