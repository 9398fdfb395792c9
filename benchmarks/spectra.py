"""True spectra from one sample: accuracy on seeds that nothing was tuned on, and speed."""

import itertools
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial import ConvexHull
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.timing import Row, best_time, duration, faster, fresh_process, run
from eigensweep.continuum.random_graph import sample_graph
from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.geometry.domains import domain
from eigensweep.geometry.sampling import sample
from eigensweep.solvers.algebraic import cholesky_solver
from eigensweep.studies.convergence.eigenvalues import Sweep, eigenvalue_tables

SEEDS = range(7000, 7010)
SWEEP_SIZES, SWEEP_TRIALS = [2048, 4096, 8192, 16384], 8
SPHERE = domain("sphere").spectrum(20, False).values
# From linear elements on 49,152 triangles, good to a part in a thousand.
CUBE = np.array([0] + [4.166] * 3 + [11.5] * 3 + [14.14] * 2 + [2 * np.pi**2])


def sphere(count: int, rng: np.random.Generator, noise: float = 0, columns: int = 3) -> np.ndarray:
    points = rng.normal(size=(count, columns))
    return rng.normal(points / np.linalg.norm(points, axis=1, keepdims=True), noise)


def _error(values: np.ndarray, true: np.ndarray) -> float:
    return float(np.abs(values[true > 0] / true[true > 0] - 1).max())


def _row(case: str, errors: list[float]) -> Row:
    return case, f"at worst {max(errors):.3%}", f"median {np.median(errors):.3%}", ""


def _polygon_rows() -> Iterator[Row]:
    """The largest relative error of the nonzero eigenvalues, against published ones."""
    for name, boundary, count in [
        ("lshape", "neumann", 10),
        *((name, "dirichlet", 5) for name in ("lshape", "drum1", "drum2")),
    ]:
        setups = [Setup(8192, name, s, connect="voronoi", boundary=boundary) for s in SEEDS]
        errors = [
            _error(sample_graph(s, 0, count).estimates, s.limit.published(count)) for s in setups
        ]
        yield _row(f"`{name}`, {boundary}, one graph of 8,192 points", errors)


def sweep_suite() -> Iterator[Row]:
    """The L-shape's sweep in config/examples/voronoi.yaml."""
    for boundary, count in [("neumann", 10), ("dirichlet", 5)]:
        errors, held = [], []
        for seed in SEEDS:
            setups = [
                Setup(m, "lshape", seed, connect="voronoi", boundary=boundary) for m in SWEEP_SIZES
            ]
            rows = []
            for setup, trial in itertools.product(setups, range(SWEEP_TRIALS)):
                graph = sample_graph(setup, trial, count)
                rows.append(
                    {"m": setup.m, "components": graph.components, "spike": graph.spikes[-1]}
                    | {f"eigenvalue_{j}": x for j, x in enumerate(graph.estimates, start=1)}
                )
            true = setups[0].limit.published(count)
            table = eigenvalue_tables([Sweep("", setups, pd.DataFrame(rows))], true)[0]
            errors.append(_error(table["estimate"].to_numpy(), true))
            held += list(table["reference"].between(table["ci_low"], table["ci_high"])[true > 0])
        case = f"`lshape`, {boundary}, extrapolated"
        yield *_row(case, errors)[:3], f"{sum(held)} of {len(held)} intervals hold"


def _sweep_time_rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        Path(folder, "sweep.yaml").write_text(
            "studies: {sweep: {kind: convergence, connect: voronoi, domain: lshape, "
            f"eigenvectors: 10, sizes: {SWEEP_SIZES}, trials: {SWEEP_TRIALS}}}}}"
        )
        start = time.perf_counter()
        run([sys.executable, "-m", "eigensweep", "run", "sweep.yaml", "--cores=2"], folder)
        seconds = time.perf_counter() - start
    yield "the L-shape's sweep with its report, two cores", duration(seconds), "", ""


def _rate_rows() -> Iterator[Row]:
    sizes, means = 2 ** np.arange(10, 18), []
    for m in sizes.tolist():
        setups = [Setup(m, seed=seed, connect="voronoi") for seed in SEEDS]
        means.append(
            np.mean([run_trial(s, 0, s.limit.spectrum(4))["subspace_error"] for s in setups])
        )
    slope = np.polyfit(np.log(sizes), np.log(means), 1)[0]
    yield "subspace error on the box", f"{means[0]:.4f} at 1,024", "", f"slope {slope:.2f} to 2^17"


def cloud_suite() -> Iterator[Row]:
    """Up to 15 nonzero eigenvalues, from 16,384 points alone."""
    lshape, cube = Setup(2, "lshape"), Setup(2, "cube").limit.closed_form(8).values
    clouds: dict[str, tuple[Callable[[np.random.Generator], np.ndarray], np.ndarray]] = {
        "sphere": (lambda rng: sphere(16_384, rng), SPHERE[:16]),
        "sphere, noise 0.01": (lambda rng: sphere(16_384, rng, 0.01), SPHERE[:16]),
        "flat square": (lambda rng: rng.random((16_384, 2)), Setup(2).limit.closed_form(16).values),
        "L-shape": (partial(sample, lshape.shape, "uniform", 16_384), lshape.limit.published(10)),
        "3-sphere": (lambda rng: sphere(16_384, rng, columns=4), np.repeat([0, 3, 8], [1, 4, 9])),
        "solid cube": (lambda rng: rng.random((16_384, 3)), cube),
    }
    for name, (draw, true) in clouds.items():
        found = (es.spectrum(draw(np.random.default_rng(seed)), len(true)) for seed in SEEDS)
        yield _row(f"{name}, 16,384 points", [_error(each.values, true) for each in found])
    corners = np.array(list(itertools.product([0.0, 1.0], repeat=3)))
    error = _error(es.spectrum(corners, 10, faces=ConvexHull(corners).simplices).values, CUBE)
    yield "a cube of 12 triangles", f"{error:.3%}", "", ""


def _robust(points: np.ndarray, tuned: bool) -> np.ndarray:
    """As its manual solves it, or with a factorisation that knows the matrix to be symmetric."""
    import robust_laplacian

    laplacian, mass = robust_laplacian.point_cloud_laplacian(points)
    inverse = None
    if tuned:
        solve = cholesky_solver(laplacian + 1e-8 * mass)
        inverse = LinearOperator(laplacian.shape, solve, dtype=float)
    return np.sort(eigsh(laplacian, 20, mass, sigma=-1e-8, OPinv=inverse, tol=1e-7)[0])


def _speed_rows() -> Iterator[Row]:
    """From points on the sphere to 20 eigenpairs, on one thread."""
    points = sphere(100_000, np.random.default_rng(SEEDS[0]))
    with threadpool_limits(1):
        for count in (16_384, 100_000):
            near = _error(es.spectrum(points[:count], 20).values, SPHERE)
            far = _error(_robust(points[:count], tuned=True), SPHERE)
            case, ratio = f"largest error, {count:,} points", f"{far / near:,.0f}× as accurate"
            yield case, f"{near:.3%}", f"robust_laplacian: {far:.1%}", ratio
        ours = best_time(lambda: es.spectrum(points, 20), 4)
        for tuned, solver in enumerate(["`eigsh`", "`eigsh` and a tuned `splu`"]):
            theirs = best_time(partial(_robust, points, bool(tuned)), 10, 2)
            yield faster("100,000 points", ours, f"robust_laplacian with {solver}", theirs)


def _million_rows() -> Iterator[Row]:
    setup = """
import numpy as np
import eigensweep as es
points = np.random.default_rng(7000).normal(size=(10**6, 3))
points /= np.linalg.norm(points, axis=1, keepdims=True)"""
    seconds, memory = fresh_process(setup, "es.spectrum(points, 20)")
    yield f"a million points, in {memory:.2f} GB", duration(seconds), "", ""


def domain_suite() -> Iterator[Row]:
    yield from _polygon_rows()
    yield from _rate_rows()


def speed_suite() -> Iterator[Row]:
    yield from _speed_rows()
    yield from _million_rows()
    yield from _sweep_time_rows()
