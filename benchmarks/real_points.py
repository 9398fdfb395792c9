"""Embeddings of data that are no sheet, beside scikit-learn's and scanpy's.

`python -m benchmarks.real_points FILE...` scores your own tables in the same way.
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from sklearn import datasets, manifold
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize, scale

import eigensweep as es
from benchmarks.timing import Row, faster, fresh_process
from eigensweep.manifold.cloud import Cloud
from eigensweep.manifold.scores import Geodesics, spread
from eigensweep.studies.embedding.settings import Embed
from eigensweep.studies.embedding.solve import embed

AUTO = Embed("", 0, 0, 0, "auto", 2, 0, 0, False, "euclidean", False)
# Twelve overlapping populations, with variances that fall as those of principal components do.
POPULATIONS = """
import numpy as np
rng = np.random.default_rng(0)
points = 0.6 * rng.normal(size=(12, 50))[rng.integers(12, size=50_000)]
points = (points + rng.normal(size=points.shape)) / np.arange(1, 51) ** 0.5
"""


def point_sets() -> dict[str, np.ndarray]:
    rng, tips, limbs = np.random.default_rng(0), [np.zeros(30)], []
    for parent, way in zip([0, 1, 1, 2, 2, 3, 3], normalize(rng.normal(size=(7, 30))), strict=True):
        limbs.append(tips[parent] + rng.random((200, 1)) * way + 0.04 * rng.normal(size=(200, 30)))
        tips.append(tips[parent] + way)
    photo = datasets.load_sample_image("china.jpg")[:416, :416]
    image = photo.reshape(32, 13, 32, 13, 3).mean(axis=(1, 3, 4))
    disk = np.hypot(*(np.indices(image.shape) - 15.5)) < 15
    turned = (ndimage.rotate(image, a, reshape=False, order=1) for a in rng.uniform(0, 360, 720))
    return {
        "digits": datasets.load_digits().data,
        "wine, scaled": scale(datasets.load_wine().data),
        "breast cancer, scaled": scale(datasets.load_breast_cancer().data),
        "a noisy tree": np.vstack(limbs),
        "rotated images": np.array([picture[disk] for picture in turned]),
    }


def embeddings(points: np.ndarray) -> dict[str, np.ndarray]:
    """All with no arguments. The first is that of `embed`."""
    found = embed(points, None, AUTO)
    ours = es.manifold.LaplacianEigenmaps(), es.manifold.DiffusionMap()
    peers = manifold.SpectralEmbedding(random_state=0), PCA(2), manifold.Isomap()
    chosen = found["embeddings"][found["methods"].index(found["chosen"])]
    others = {type(model).__name__: model.fit_transform(points) for model in (*ours, *peers)}
    return {f"auto: {found['chosen']}": chosen, **others}


def scored(name: str, points: np.ndarray) -> Iterator[Row]:
    """`auto` beside the most trustworthy peer, and the spectral methods beside scikit-learn's."""
    paths, pictures = Geodesics(Cloud(points), every_pair=True), embeddings(points)
    scores = {
        method: (manifold.trustworthiness(points, x, n_neighbors=10), paths.order(x), spread(x))
        for method, x in pictures.items()
    }
    cells = {method: "{:.3f} / {:.2f} / {:.2f}".format(*row) for method, row in scores.items()}
    ours, peers = list(scores)[:3], list(scores)[3:]
    rivals = max(peers, key=lambda peer: scores[peer]), peers[0], peers[0]
    for method, rival in zip(ours, rivals, strict=True):
        gain = f"{scores[method][0] - scores[rival][0]:+.3f} in trustworthiness"
        yield f"{name}, `{method}`", cells[method], f"`{rival}`: {cells[rival]}", gain


def real_points_suite() -> Iterator[Row]:
    for name, points in point_sets().items():
        yield from scored(name, points)


def scanpy_suite() -> Iterator[Row]:
    """On one thread. Each first runs on 10,000 of the points, which compiles its loops."""
    ours = """
from eigensweep.manifold import DiffusionMap
def work(points):
    DiffusionMap().fit(points)
"""
    theirs = """
import os
os.environ["NUMBA_NUM_THREADS"] = "1"
import scanpy
def work(points):
    cells = scanpy.AnnData(points.astype("float32"))
    scanpy.pp.neighbors(cells, use_rep="X")
    scanpy.tl.diffmap(cells, n_comps=3)
"""
    mine, peer = (
        fresh_process(f"{POPULATIONS}{code}work(points[:10_000])", "work(points)")[0]
        for code in (ours, theirs)
    )
    yield faster("`DiffusionMap`, 50,000 points in 50 dimensions", mine, "scanpy", peer)


if __name__ == "__main__":
    for file in sys.argv[1:]:
        for row in scored(file, es.read_points(file).points):
            print(*row, sep=" | ")
