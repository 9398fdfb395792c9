"""GraphWave on Barabási–Albert graphs, against the dense formula and Karate Club."""

import sys
from collections.abc import Iterator
from importlib import import_module, util

import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.timing import Row, best_time, faster, fresh_process

TIMES = np.linspace(0, 100, 25)


def dense_formula(graph: nx.Graph, scales: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(nx.normalized_laplacian_matrix(graph).toarray())
    heats = [vectors * np.exp(-scale * values) @ vectors.T for scale in scales]
    parts = (np.cos, np.sin)
    return np.column_stack(
        [f(t * heat).mean(axis=0) for heat in heats for t in TIMES for f in parts]
    )


def karate_club(graph: nx.Graph, scales: np.ndarray) -> None:
    # Its own __init__ imports libraries that no longer install; GraphWave needs none of them.
    if "karateclub" not in sys.modules:
        sys.modules["karateclub"] = package = util.module_from_spec(util.find_spec("karateclub"))
        sys.path.append(f"{package.__path__[0]}/node_embedding/structural")
    for scale in scales:
        options = {"sample_number": len(TIMES), "step_size": TIMES[1]}
        model = import_module("graphwave").GraphWave(
            heat_coefficient=scale, mechanism="approximate", **options
        )
        model.fit(graph.copy())


def roles_suite() -> Iterator[Row]:
    graph, scales = nx.barabasi_albert_graph(2000, 3, seed=0), -np.log([0.95, 0.8]) * 1000**0.5
    case, exact = "GraphWave, 2,000 nodes, the authors' settings", []
    with threadpool_limits(1):
        rows = es.graphwave(graph, scales, TIMES)
        ours = best_time(lambda: es.graphwave(graph, scales, TIMES))
        theirs = best_time(lambda: exact.append(dense_formula(graph, scales)))
        np.testing.assert_allclose(rows, exact[0], rtol=0, atol=1e-7)
        yield faster(case, ours, "the dense formula", theirs)
        # Its exact mode multiplies whole matrices for every node, and takes far longer.
        theirs = best_time(lambda: karate_club(graph, scales))
        yield faster(case, ours, "Karate Club", theirs)

    setup = """
import networkx as nx, eigensweep as es
es.graphwave(nx.path_graph(3))
graph = nx.barabasi_albert_graph(40_000, 3, seed=0)"""
    (one, _), (two, memory) = (fresh_process(setup, "es.graphwave(graph)", n) for n in (1, 2))
    yield faster(
        f"GraphWave, 40,000 nodes, two threads, in {memory:.2f} GB", two, "one thread", one
    )
