"""From a study's eigenpairs to its clusters and tables, and to what its figures show."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from eigensweep.beltrami.clusters import eigengap_count, spectral_clusters
from eigensweep.graphs.drawing import node_places
from eigensweep.graphs.search import nearest_neighbors
from eigensweep.io.study_folder import Arrays
from eigensweep.studies.spectrum.config import Spectrum

MOST_MODES, MOST_DOTS = 12, 60_000


def spectrum_tables(
    study: Spectrum, solved: Arrays, names: dict[str, Any], weights: sparse.csr_array | None
) -> tuple[dict[str, pd.DataFrame], dict[str, Arrays]]:
    """`names` has the `ids`, and the `labels` or `colors`; it is empty for built-in points."""
    values, vectors, nodes = (solved.pop(name) for name in ("values", "vectors", "nodes"))
    places, ids = solved.pop("places", np.empty(0)), names.get("ids")
    count = study.clusters or eigengap_count(values, of_shape=weights is None)
    clusters = spectral_clusters(vectors[:, :count])
    values, vectors = values[: study.eigenvectors], vectors[:, : study.eigenvectors]
    column = {"id": ids or np.arange(1, len(nodes) + 1).astype(str)}
    # Row −1 is the zero that is put at the end.
    modes = {f"q_{j}": np.append(mode, 0)[nodes] for j, mode in enumerate(vectors.T, start=1)}
    members = pd.DataFrame(column | {"cluster": np.append(clusters, 0)[nodes]})
    summary = {name: fact.item() for name, fact in solved.items()} | {"clusters": clusters.max()}
    # The labels of a built-in graph are roles, which are no communities.
    if labels := _groups(names["labels"] if study.labels else names.get("colors") or []):
        members["label"] = labels
        summary |= _scores(members.query("label != '' and cluster > 0"))
    tables = {
        "eigenvalues.csv": pd.DataFrame(
            {"index": np.arange(len(values)) + 1, "eigenvalue": values}
        ),
        "eigenvectors.parquet": pd.DataFrame(column | modes),
        "clusters.csv": members,
        "summary.csv": pd.DataFrame([summary]),
    }

    drawn, picture = np.arange(len(vectors)), {}
    if weights is None:
        drawn = np.random.default_rng(0).permutation(drawn)[:MOST_DOTS]
        if summary["dimension"] == 2 and places.shape[1] == 3:
            picture["normals"] = _normals(places[drawn])
    else:
        weights = weights[nodes >= 0][:, nodes >= 0]
        places, picture["edges"] = (
            node_places(weights),
            np.transpose(sparse.triu(weights).nonzero()),
        )
    first = int(len(values) > 1 and summary["components"] == 1)
    picture |= {
        "places": places[drawn],
        "indices": np.arange(len(values))[first : first + MOST_MODES] + 1,
        "modes": vectors[drawn, first : first + MOST_MODES].astype(np.float32),
        "clusters": clusters[drawn],
    }
    return tables, {"picture": picture}


def _normals(places: np.ndarray) -> np.ndarray:
    """Of a surface, to shade it by. Their signs are arbitrary."""
    patches = places[nearest_neighbors(places, min(16, len(places) - 1))[1]]
    centred = patches - patches.mean(axis=1, keepdims=True)
    return np.linalg.svd(centred, full_matrices=False).Vh[:, -1].astype(np.float32)


def _groups(labels: list[Any]) -> list[str]:
    """As text, or nothing if they are missing or are measurements rather than groups."""
    if not all(isinstance(label, str) for label in labels):
        if len(set(labels)) ** 2 > len(labels) or not all(float(x).is_integer() for x in labels):
            return []
        labels = [f"{label:.0f}" for label in labels]
    return labels if any(labels) else []


def _scores(members: pd.DataFrame) -> dict[str, float]:
    from sklearn import metrics

    pair = members["label"].to_numpy(), members["cluster"].to_numpy()
    return {
        "labels": members["label"].nunique(),
        "adjusted_rand": metrics.adjusted_rand_score(*pair),
        "mutual_information": metrics.normalized_mutual_info_score(*pair),
    }
