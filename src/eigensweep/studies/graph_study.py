"""The graph of a study, built in or from a file, and the snapshots of it that jobs read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import name_or_file
from eigensweep.io.arrays import array_bytes, sparse_arrays
from eigensweep.studies.sources import once

if TYPE_CHECKING:
    from eigensweep.io.graphs import NamedGraph

# The gallery and the readers need NetworkX and SciPy, which other studies should not wait for.
BUILT_IN = ("barbell", "houses", "fans", "stars", "varied", "karate", "dgm")
GraphName = Annotated[str, *name_or_file(BUILT_IN)]


@once
def load_graph(name: str) -> "NamedGraph":
    from eigensweep.graphs.gallery import GALLERY
    from eigensweep.io.graphs import named, read_graph

    graph = named(GALLERY[name]()) if name in GALLERY else read_graph(Path(name).expanduser())
    if len(graph.ids) < 2 or not graph.weights.nnz:
        raise ValueError(f"{name} has no edge between two nodes")
    return graph


@once
def load_labels(name: str, file: str) -> list[str]:
    """From the file if one is given, else the planted roles; empty for a node with neither."""
    from eigensweep.graphs.gallery import GALLERY
    from eigensweep.io.graphs import read_labels

    ids = load_graph(name).ids
    if file:
        return read_labels(Path(file).expanduser(), ids)
    if name in GALLERY:
        return [role for _, role in GALLERY[name]().nodes(data="role", default="")]
    return [""] * len(ids)


@once
def weights_snapshot(name: str) -> str:
    """Apart from the names, since renaming the nodes changes no number."""
    return snapshot(array_bytes(sparse_arrays(load_graph(name).weights)), ".npz")


@once
def names_snapshot(name: str, labels: str = "") -> str:
    names = {"ids": load_graph(name).ids, "labels": load_labels(name, labels)}
    return snapshot(json.dumps(names).encode(), ".json")
