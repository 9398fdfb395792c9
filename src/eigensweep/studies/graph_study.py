"""The graph of a study, built in or from a file, and the snapshots of it that jobs read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import TEXT, name_or_file, one_of
from eigensweep.io.arrays import array_bytes, sparse_arrays
from eigensweep.studies.base import Study
from eigensweep.studies.sources import once, user_files

if TYPE_CHECKING:
    from eigensweep.io.graphs import NamedGraph

# The gallery and the readers need NetworkX and SciPy, which other studies should not wait for.
BUILT_IN = ("barbell", "houses", "fans", "stars", "varied", "karate", "dgm")
GraphName = Annotated[str, *name_or_file(BUILT_IN)]


class GraphStudy(Study):
    """A kind declares `graph` again to give it a default. It may be empty, for no graph."""

    graph: GraphName
    source_column: Annotated[str, TEXT] = Field(
        "", description="In an edge list, one end of each edge, by name or by number from 1."
    )
    target_column: Annotated[str, TEXT] = Field("", description="Likewise, the other end.")
    weight_column: Annotated[str, TEXT] = Field(
        "", description="The column or the attribute that holds the weights, or `none`."
    )
    merge: Annotated[str, *one_of(["sum", "mean", "max"])] | None = Field(
        None, description="What to make of several weights for one pair of nodes."
    )

    @property
    def _graph_reading(self) -> tuple[Any, ...]:
        return self.graph, self.source_column, self.target_column, self.weight_column, self.merge

    def load_graph(self) -> "NamedGraph":
        return _graph(*self._graph_reading)

    def load_labels(self, file: str) -> list[str]:
        """From the file if one is given, else the planted roles; empty for a node with neither."""
        return _labels(self._graph_reading, file)

    def weights_snapshot(self) -> str:
        """Apart from the names, since renaming the nodes changes no number."""
        return _weights_snapshot(self._graph_reading)

    def names_snapshot(self, labels: str = "") -> str:
        """JSON with the nodes' `ids` and `labels`."""
        return _names_snapshot(self._graph_reading, labels)

    def files(self) -> list[Path]:
        return super().files() + user_files([self.graph], BUILT_IN)


@once
def _graph(name: str, *_: Any) -> "NamedGraph":
    from eigensweep.graphs.gallery import GALLERY
    from eigensweep.io.graphs import named, read_graph

    graph = named(GALLERY[name]()) if name in GALLERY else read_graph(Path(name).expanduser())
    if len(graph.ids) < 2 or not graph.weights.nnz:
        raise ValueError(f"{name} has no edge between two nodes")
    return graph


@once
def _labels(reading: tuple[Any, ...], file: str) -> list[str]:
    from eigensweep.graphs.gallery import GALLERY
    from eigensweep.io.graphs import read_labels

    ids, name = _graph(*reading).ids, reading[0]
    if file:
        return read_labels(Path(file).expanduser(), ids)
    if name in GALLERY:
        return [role for _, role in GALLERY[name]().nodes(data="role", default="")]
    return [""] * len(ids)


@once
def _weights_snapshot(reading: tuple[Any, ...]) -> str:
    return snapshot(array_bytes(sparse_arrays(_graph(*reading).weights)), ".npz")


@once
def _names_snapshot(reading: tuple[Any, ...], labels: str) -> str:
    names = {"ids": _graph(*reading).ids, "labels": _labels(reading, labels)}
    return snapshot(json.dumps(names).encode(), ".json")
