"""From a stored graph to eigenpairs on one thread, over many kinds of graph."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.eigensolver import race
from benchmarks.eigensolver_peers import PEERS, GraphProblem
from benchmarks.graph_families import FAMILIES, HELD_OUT, generate, largest_component
from benchmarks.timing import Row, best_time, duration, faster, overhead
from eigensweep.graphs.adjacency import as_adjacency
from eigensweep.solvers.survey import survey

BOTH = ("unnormalized", "symmetric")
# The nodes, k and Laplacian of each case. The peers take minutes for more pairs of the largest.
CASES = [
    *product((1000, 10_000), (4, 20, 100), BOTH),
    *product([50_000], (4, 20), BOTH),
    (200_000, 4, "symmetric"),
]
SIZES = sorted({size for size, *_ in CASES})
# A peer is stopped once it has taken this many times as long, and counts as if it had finished.
LEAD = 6


class Result(NamedTuple):
    case: str
    ours: float
    peer: str
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@threadpool_limits.wrap(1)
def contest(name: str, graph: sparse.csr_array, k: int, normalization: str) -> Result:
    ours = partial(es.graph_eigenpairs, graph, k, normalization=normalization)
    found = []
    first = best_time(lambda: found.append(ours()), budget=0.05)
    # The likely winner goes first, so that the others can be stopped early.
    names = ["`eigsh`, smallest", "`eigsh`, shift-invert", "PyAMG with LOBPCG"]
    if survey(graph).depth > 0.3 * graph.shape[0] ** 0.5:
        names[:2] = names[1::-1]
    problem, peers = GraphProblem(graph, k, normalization), {name: PEERS[name] for name in names}
    limit = max(LEAD * first, 1)
    our_time, peer, theirs = race(ours, found[0].values, problem, peers, limit)
    case = f"{name}, {graph.shape[0]:,} nodes, k = {k}, {normalization}"
    return Result(case, our_time, peer or "no peer right within", theirs)


def summary(title: str, results: Iterable[Result]) -> Row:
    results = sorted(results, key=lambda result: result.ratio)
    worst, behind = results[0], sum(result.ratio < 1 for result in results)
    return (
        f"{title}: {len(results)} cases, {behind} slower",
        f"worst: {worst.case.removeprefix(f'{title}, ')}: {duration(worst.ours)}",
        f"{worst.peer}: {duration(worst.theirs)}",
        f"{geometric_mean(r.ratio for r in results):.2g}× as fast; worst {worst.ratio:.2g}×",
    )


def families() -> Iterator[Row]:
    results: dict[tuple[str, int], list[Result]] = defaultdict(list)
    for family in FAMILIES:
        graphs = {size: generate(family, size) for size in SIZES}
        for size, k, normalization in CASES:
            results[family, size].append(contest(family, graphs[size], k, normalization))
        yield summary(family, (result for size in SIZES for result in results[family, size]))
    groups = {f"{size:,} nodes": product(FAMILIES, [size]) for size in SIZES}
    groups |= {"held out": product(HELD_OUT, SIZES), "all": product(FAMILIES, SIZES)}
    for title, keys in groups.items():
        yield summary(f"**{title}**", (result for key in keys for result in results[key]))


def files() -> Iterator[Row]:
    """The largest component of each graph file that `GRAPHS` lists, as `PATH` does folders."""
    results = []
    for path in map(Path, filter(None, os.getenv("GRAPHS", "").split(os.pathsep))):
        graph = largest_component(es.read_graph(path).weights)
        for k in (10, 50):
            results.append(result := contest(f"`{path.name}`", graph, k, "symmetric"))
            yield faster(result.case.removesuffix(", symmetric"), *result[1:])
    if results:
        yield "geometric mean", "", "", f"{geometric_mean(r.ratio for r in results):.2g}× as fast"


def cliffs() -> Iterator[Row]:
    """The most that doubling the nodes or k costs, and two inputs beside smaller ones."""

    @threadpool_limits.wrap(1)
    def seconds(solve, *arguments, **options) -> float:
        work = partial(solve, *arguments, **options)
        return min(best_time(work, budget=0.03) for _ in range(2))  # the first may load code

    doublings = []
    for family, normalization in product(FAMILIES, BOTH):
        graphs = {size: generate(family, size) for size in (5000, 10_000, 20_000)}
        solve = partial(seconds, es.graph_eigenpairs, normalization=normalization)
        for chain in ([(n, 10) for n in graphs], [(5000, k) for k in (5, 10, 20, 40, 80)]):
            times = [solve(graphs[size], k) for size, k in chain]
            for (size, k), before, after in zip(chain[1:], times, times[1:], strict=False):
                case = f"worst doubling: to {family}, {size:,} nodes, k = {k}, {normalization}"
                doublings.append((after / before, overhead(case, after, "before", before)))
    yield max(doublings)[1]

    points = np.random.default_rng(0).random((20_000, 2))
    half, whole = (seconds(es.eigenpairs, points, k, radius=0.04) for k in (100, 200))
    yield overhead("20,000 points, radius 0.04, k = 200", whole, "k = 100", half)
    hubs = (as_adjacency(nx.barabasi_albert_graph(n, 3, seed=0))[0] for n in (30_000, 50_000))
    fewer, more = (seconds(es.graph_eigenpairs, graph, 10) for graph in hubs)
    yield overhead("Barabási–Albert, 50,000 nodes, k = 10", more, "30,000 nodes", fewer)
