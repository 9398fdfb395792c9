"""From points to eigenpairs on one thread, against the fastest peer that is as accurate."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import graphlearning  # noqa: F401  (loaded before any clock starts, like Numba and PyAMG)
import numba  # noqa: F401
import numpy as np
import pyamg  # noqa: F401
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.eigensolver_peers import PEERS, Problem
from benchmarks.timing import Row, best_time, duration, faster, fresh_process, overhead, within
from eigensweep.geometry import sampling
from eigensweep.geometry.domains import domain
from eigensweep.graphs.weights import KERNELS

TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 0)


def sample(power: int, dimension: int = 2) -> tuple[np.ndarray, float]:
    m = 2**power
    # In the cube, this radius gives about as many neighbours as the square's does.
    radius = (math.log(m) ** 1.5 / m) ** (1 / dimension)
    return np.random.default_rng(power).random((m, dimension)), radius


def timed(solve) -> tuple[float, np.ndarray]:
    results = []
    return best_time(lambda: results.append(solve()), budget=0.03), np.sort(results[0][0])


@threadpool_limits.wrap(1)
def race(
    ours: Callable, values: np.ndarray, problem: object, peers: dict[str, Callable], limit: float
) -> tuple[float, str, float]:
    """Our time, the fastest peer and its time; or no name and `limit`, if none is as quick as that.

    Each peer gets the loosest tolerance at which its eigenvalues agree with ours to 1e-8.
    """
    winner, record, theirs = "", limit, None
    for name, peer in peers.items():
        for tolerance in TOLERANCES:
            # A peer that is already slower than the best need not finish.
            outcome = within(1.1 * record + 0.1, partial(timed, partial(peer, problem, tolerance)))
            if outcome is None or outcome[0] > record:
                break
            if np.allclose(outcome[1][1:], values[1:], rtol=1e-8, atol=0):
                winner, record, theirs = name, outcome[0], partial(peer, problem, tolerance)
                break
    if not theirs or record > 2:
        return best_time(ours, 0.5), winner, record
    # Timed again in turns, so that a slow spell of the machine hits both.
    rounds = [[best_time(f, 0.02) for f in (ours, theirs)] for _ in range(3 if record < 0.1 else 1)]
    our_time, their_time = np.min(rounds, axis=0)
    return our_time, winner, their_time


def contest(case: str, problem: Problem) -> Row:
    ours = partial(es.eigenpairs, **vars(problem))
    values = ours().values
    if problem.radius:
        values *= math.exp(
            KERNELS[problem.kernel].log_mass(problem.points.shape[1], problem.radius)
        )
    return faster(case, *race(ours, values, problem, PEERS, limit=300))


def box() -> Iterator[Row]:
    for power in (*range(5, 14), 15, 17):
        points, radius = sample(power)
        yield contest(f"box, 4 pairs, 2^{power}", Problem(points, 4, radius))


def other_graphs() -> Iterator[Row]:
    points, radius = sample(17)
    corner = sampling.sample(domain("lshape"), "uniform", 2**17, np.random.default_rng(0))
    yield contest("L-shape, 10 pairs, 2^17", Problem(corner, 10, radius))
    yield contest("box, Gaussian weights, 2^17", Problem(points, 4, radius, kernel="gaussian"))
    yield contest("box, 12 neighbours, 2^17", Problem(points, 4, neighbors=12))
    points, radius = sample(17, dimension=3)
    yield contest("cube, 4 pairs, 2^17", Problem(points, 4, radius))


def scale() -> Iterator[Row]:
    def solve(power: int, threads: int = 1, warm: bool = True) -> tuple[float, float]:
        setup = f"""
import numpy as np, eigensweep as es
def box(m): return np.random.default_rng(0).random((m, 2)), np.log(m) ** 0.75 / m**0.5
points, radius = box(2**14)
if {warm}: es.eigenpairs(points, 4, radius=radius)
points, radius = box(2**{power})"""
        repeats = 1 if power > 20 else 3
        statement = "es.eigenpairs(points, 4, radius=radius)"
        return min(fresh_process(setup, statement, threads) for _ in range(repeats))

    base, times = solve(17)[0], {}
    for power in (20, 23):
        times[power], memory = solve(power)
        yield overhead(f"box, 2^{power}, in {memory:.2f} GB", times[power], "2^17", base)
    yield faster("box, 2^20, two threads", solve(20, threads=2)[0], "one thread", times[20])
    for power in (10, 13, 17):
        yield (
            f"box, 2^{power}, first call with its imports",
            duration(solve(power, warm=False)[0]),
            "",
            "",
        )
