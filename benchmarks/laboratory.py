"""Cheng and Wu's map of errors over sizes and bandwidths, against a plain dense loop."""

import shutil
import time
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.timing import ROOT, Row, faster
from benchmarks.workflow import snakemake
from eigensweep.continuum.random_graph import draw_points
from eigensweep.continuum.setup import Setup
from eigensweep.studies.python_files import python_definition

EXAMPLE = "config/examples/cheng_wu"
# A dense solve takes as long at any bandwidth, so the loop runs one in this many.
STRIDE = 8


@threadpool_limits.wrap(1)
def dense_errors(points: np.ndarray, radii: list[float]) -> list[float]:
    """With the uncut Gaussian. One matrix of distances serves all bandwidths."""
    squares, errors = cdist(points, points, "sqeuclidean"), []
    np.fill_diagonal(squares, np.inf)
    exact = (2 * np.pi * (np.arange(2, 10) // 2)) ** 2
    for time_step in np.square(radii) / 72:
        weights = np.exp(squares / (-4 * time_step))
        roots = weights.sum(axis=1) ** -0.5
        weights *= np.outer(-roots, roots)
        options = {"overwrite_a": True, "check_finite": False}
        values, _ = linalg.eigh(weights.T, subset_by_index=(0, 8), **options)
        errors.append(np.abs((1 + values[1:]) / time_step / exact - 1).mean())
    return errors


def cheng_wu() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "config/examples", Path(folder, "config/examples"))
        ours = snakemake(folder, ROOT / "Snakefile", f"--configfile={EXAMPLE}.yaml")
        study = es.load(Path(folder, "results/cheng wu"))
        trials, radii = study["trials"], study.config["epsilon"][STRIDE // 2 :: STRIDE]
    found = trials.set_index(["m", "seed", "epsilon"])["eigenvalue_error"].unstack()[radii]
    curve = python_definition(f"{ROOT / EXAMPLE}.py:Curve")
    tasks = [(draw_points(Setup(m, curve), seed), radii) for m, seed in found.index]
    with get_context("fork").Pool(2) as pool:
        start = time.perf_counter()
        dense = pool.starmap(dense_errors, tasks[::-1], chunksize=1)[::-1]
        theirs = (time.perf_counter() - start) * STRIDE
    np.testing.assert_allclose(found, dense, atol=1e-5)
    case = f"Cheng and Wu's {len(trials):,} graphs, with figures and report"
    yield faster(
        case, ours, f"dense SciPy in two processes, {STRIDE} × one bandwidth in {STRIDE}", theirs
    )
