"""The graph of a study, built in or from a file."""

from functools import cache
from pathlib import Path

import numpy as np

from eigensweep.graphs.adjacency import from_edges
from eigensweep.graphs.gallery import GALLERY
from eigensweep.io.graphs import NamedGraph, named, read_graph, read_labels
from eigensweep.studies.keys import array_digest


@cache
def _given_graph(name: str) -> NamedGraph:
    if name in GALLERY:
        return named(GALLERY[name]())
    graph = read_graph(Path(name).expanduser())
    if len(graph.ids) < 2 or not graph.weights.nnz:
        raise ValueError(f"{name} has no edge between two nodes")
    return graph


def load_graph(name: str, extra_edges: int = 0, seed: int = 0) -> NamedGraph:
    graph = _given_graph(name)
    return _with_random_edges(graph, extra_edges, seed) if extra_edges else graph


def _with_random_edges(graph: NamedGraph, count: int, seed: int) -> NamedGraph:
    """The first edges drawn are the same whatever the count."""
    size, rng = len(graph.ids), np.random.default_rng(seed)
    free = size * (size - 1) // 2 - graph.weights.nnz // 2
    if count > free // 2:
        raise ValueError(f"extra_edges is {count}, over half of the {free} pairs that have no edge")
    taken = set(zip(*graph.weights.nonzero(), strict=True))
    added: list[tuple[int, ...]] = []
    while len(added) < count:
        pair = tuple(sorted(rng.integers(size, size=2)))
        if pair[0] != pair[1] and pair not in taken:
            taken.add(pair)
            added.append(pair)
    first, second = np.transpose(added)
    extra = from_edges(first, second, np.full(count, np.median(graph.weights.data)), size)
    return NamedGraph(graph.ids, (graph.weights + extra).sorted_indices())


def load_labels(name: str, file: str) -> list[str]:
    """From the file if one is given, else the planted roles; empty for a node with neither."""
    ids = load_graph(name).ids
    if file:
        return read_labels(Path(file).expanduser(), ids)
    if name in GALLERY:
        return [role for _, role in GALLERY[name]().nodes(data="role", default="")]
    return [""] * len(ids)


def fingerprint(graph: NamedGraph) -> str:
    """Of the weights alone: renaming the nodes changes no number."""
    weights = graph.weights.sorted_indices()
    return array_digest(weights.indptr.astype(int), weights.indices.astype(int), weights.data)


def planned_graph(source: list, expected: str) -> NamedGraph:
    """The graph that a job was planned with; `source` has the arguments of `load_graph`."""
    graph = load_graph(*source)
    if fingerprint(graph) != expected:
        raise ValueError(f"{source[0]} has changed since this run began. Run again")
    return graph
