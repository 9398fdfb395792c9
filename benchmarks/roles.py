"""GraphWave on Barabási–Albert graphs, against the dense formula and Karate Club."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
from threadpoolctl import threadpool_limits

import eigensweep as es
from benchmarks.role_peers import dense_formula, karate_club
from benchmarks.timing import Row, best_time, duration, faster, first_release, fresh_process

TIMES = np.linspace(0, 100, 25)


def roles_suite() -> Iterator[Row]:
    graph, scales = nx.barabasi_albert_graph(2000, 3, seed=0), -np.log([0.95, 0.8]) * 1000**0.5
    case, exact = "GraphWave, 2,000 nodes, the authors' settings", []
    weights = nx.to_numpy_array(graph)
    with threadpool_limits(1):
        rows = es.graphwave(graph, scales, TIMES)
        ours = best_time(lambda: es.graphwave(graph, scales, TIMES))
        theirs = best_time(lambda: exact.append(dense_formula(weights, scales, TIMES)))
        np.testing.assert_allclose(rows, exact[0], rtol=0, atol=1e-7)
        yield faster(case, ours, "the dense formula", theirs)
        # Its exact mode multiplies whole matrices for every node, and takes far longer.
        theirs = best_time(lambda: karate_club(graph, scales, TIMES))
        yield faster(case, ours, "Karate Club", theirs)

    setup = """
import networkx as nx, eigensweep as es
es.graphwave(nx.path_graph(3))
graph = nx.barabasi_albert_graph(40_000, 3, seed=0)"""
    some = "es.graphwave(graph, nodes=range(0, 40_000, 20)).to_numpy().dump({!r})".format
    with first_release() as old:
        paths = str(old / "ours"), str(old / "theirs")
        ours = fresh_process(setup, some(paths[0]))[0]
        earlier = f"import sys; sys.path.insert(0, {str(old / 'src')!r}){setup}"
        theirs = fresh_process(earlier, some(paths[1]))[0]
        np.testing.assert_allclose(*(np.load(p, allow_pickle=True) for p in paths), 0, 2e-8)
    yield faster("GraphWave, every 20th of 40,000 nodes", ours, "version 0.1.0", theirs)
    seconds, memory = fresh_process(setup, "es.graphwave(graph)", threads=2)
    yield f"GraphWave, 40,000 nodes, two threads, in {memory:.2f} GB", duration(seconds), "", ""
