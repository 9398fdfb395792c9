"""The graph of a study, built in or from a file, and the snapshots of it that jobs read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import TEXT, name_or_file, one_of
from eigensweep.io.arrays import array_bytes, sparse_arrays
from eigensweep.studies.base import Study
from eigensweep.studies.sources import once_a_run, reading_line, user_files

if TYPE_CHECKING:
    from eigensweep.graphs.adjacency import NamedGraph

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
        return _labels(self._graph_reading, file)[0]

    def weights_snapshot(self) -> str:
        """Apart from the names, since renaming the nodes changes no number."""
        return _weights_snapshot(self._graph_reading)

    def names_snapshot(self, labels: str = "") -> str:
        """JSON with the nodes' `ids` and `labels`."""
        return _names_snapshot(self._graph_reading, labels)

    def files(self) -> list[Path]:
        return super().files() + user_files([self.graph], BUILT_IN)

    def readings(self) -> list[str]:
        labels = getattr(self, "labels", "")
        return super().readings() + (_lines(self._graph_reading, labels) if self.graph else [])


@once_a_run
def _graph(name: str, source: str, target: str, weight: str, merge: str | None) -> "NamedGraph":
    if name in BUILT_IN:
        from eigensweep.graphs.adjacency import named
        from eigensweep.graphs.gallery import GALLERY

        graph = named(GALLERY[name]())
    else:
        from eigensweep.io.graphs import read_graph

        columns = {"source_column": source, "target_column": target, "weight_column": weight}
        graph = read_graph(Path(name).expanduser(), merge=merge, **columns)
    if len(graph.ids) < 2 or not graph.weights.nnz:
        raise ValueError(f"{name} has no edge between two nodes")
    return graph


@once_a_run
def _labels(reading: tuple[Any, ...], file: str) -> tuple[list[str], list[str]]:
    """The labels, and the line on their file if they have one."""
    ids, name = _graph(*reading).ids, reading[0]
    if file:
        from eigensweep.io.graphs import read_labels

        notes: list[str] = []
        return read_labels(Path(file).expanduser(), ids, notes), notes
    if name in BUILT_IN:
        from eigensweep.graphs.gallery import GALLERY

        return [role for _, role in GALLERY[name]().nodes(data="role", default="")], []
    return [""] * len(ids), []


@once_a_run
def _lines(reading: tuple[Any, ...], file: str) -> list[str]:
    graph, (labels, notes) = _graph(*reading), _labels(reading, file)
    own = [] if reading[0] in BUILT_IN else [reading_line(reading[0], graph.summary, graph.ids)]
    return own + [reading_line(file, note, labels) for note in notes]


@once_a_run
def _weights_snapshot(reading: tuple[Any, ...]) -> str:
    return snapshot(array_bytes(sparse_arrays(_graph(*reading).weights)), ".npz")


@once_a_run
def _names_snapshot(reading: tuple[Any, ...], labels: str) -> str:
    names = {"ids": _graph(*reading).ids, "labels": _labels(reading, labels)[0]}
    return snapshot(json.dumps(names).encode(), ".json")
