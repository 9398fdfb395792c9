"""Embeddings of the swiss roll on one thread, against scikit-learn at equal neighbours."""

from collections.abc import Iterator

import numpy as np
from sklearn import manifold
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row, best_time, duration, faster, fresh_process
from eigensweep.geometry.sheets import recovery, sheet
from eigensweep.manifold import DiffusionMap, HessianEigenmaps, LaplacianEigenmaps, Unfolding

CONTESTS = {
    "Hessian eigenmaps, 10,000 points": (
        10_000,
        HessianEigenmaps(2, 12),
        manifold.LocallyLinearEmbedding(n_neighbors=12, method="hessian", eigen_solver="arpack"),
    ),
    "textbook eigenmaps, 100,000 points": (
        100_000,
        LaplacianEigenmaps(2, 12, textbook=True),
        # At its default tolerance, its vectors are 0.2 radians from the true ones.
        manifold.SpectralEmbedding(
            n_neighbors=12, eigen_solver="amg", eigen_tol=1e-7, random_state=0
        ),
    ),
    "`Unfolding`, 5,000 points": (5000, Unfolding(2, 12), manifold.Isomap(n_neighbors=12)),
}


def manifold_suite() -> Iterator[Row]:
    with threadpool_limits(1):
        for case, (size, *models) in CONTESTS.items():
            points = sheet("swiss_roll", size, 0, 0)[0]
            ours, theirs = (best_time(lambda m=m, p=points: m.fit_transform(p)) for m in models)
            yield faster(case, ours, f"`{type(models[1]).__name__}`", theirs)
    setup = """
from eigensweep.geometry.sheets import sheet
from eigensweep.manifold import Unfolding
points = sheet("swiss_roll", 100_000, 0, 0)[0]"""
    seconds, memory = fresh_process(setup, "Unfolding().fit(points)")
    yield f"`Unfolding`, 100,000 points, in {memory:.2f} GB", duration(seconds), "", ""


def recovery_suite() -> Iterator[Row]:
    """With no arguments, at 2,000 points, on seeds that the defaults were not chosen on."""
    both = ("swiss_roll", "swiss_hole")
    for method, names, noises in [
        (Unfolding, both, (0, 0.3, 0.6)),
        (HessianEigenmaps, both, (0, 0.3)),
        (LaplacianEigenmaps, both[:1], (0,)),
        (DiffusionMap, both[:1], (0,)),
    ]:
        sheets = [
            sheet(n, 2000, noise, seed)
            for n in names
            for noise in noises
            for seed in range(100, 120)
        ]
        scores = np.array(
            [recovery(method().fit_transform(points), truth) for points, truth in sheets]
        )
        case = f"`{method.__name__}`" + f", noise up to {max(noises)}" * any(noises)
        case += ", with and without the hole" * (len(names) > 1)
        yield (
            case,
            f"mean R² {scores.mean():.3f}",
            f"least {scores.min():.3f}",
            f"{(scores >= 0.95).sum()} of {len(scores)} reach 0.95",
        )
