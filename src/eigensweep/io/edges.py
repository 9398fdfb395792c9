"""From the edges of any format to one undirected graph, and to the line that describes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from eigensweep.graphs.adjacency import SYMMETRY_TOLERANCE, NamedGraph, narrow_indices
from eigensweep.io.columns import Table
from eigensweep.io.files import counted, listed, summary

MOST_NODES = 5 * 10**6
MERGES = {"sum": np.add, "mean": np.add, "max": np.maximum}
# Each is preferred to those after it.
WEIGHT_NAMES = ("weight", ".*weights?(_.*)?", "value|strength|count|conductance")


@dataclass
class Edges:
    """As a file lists them, with any loops, repeats and directions."""

    ids: list[str]
    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | None
    notes: list[str] = field(default_factory=list)
    """The first says where the weights came from."""
    is_directed: bool = False
    row_name: Callable[[int], str] | None = None

    def name(self, edge: int) -> str:
        if self.row_name:
            return self.row_name(edge)
        return f"the edge from {self.ids[self.sources[edge]]!r} to {self.ids[self.targets[edge]]!r}"


def require_nodes(count: int) -> None:
    if count > MOST_NODES:
        raise ValueError(f"it declares {count:,} nodes, and the limit is {MOST_NODES:,}")


def matrix_edges(ids: list[str], matrix: sparse.coo_array, given: str, note: str) -> Edges:
    """`given` is the user's `weight_column`."""
    if np.iscomplexobj(matrix):
        raise ValueError("its weights are complex")
    if given.casefold() == "none":
        rows, columns = matrix.nonzero()
        return Edges(ids, rows, columns, None, ["no weights", note], True)
    if given:
        raise ValueError(f"it is a matrix, so weight_column can only be none, not {given!r}")
    values = matrix.data.astype(float)
    origin = "no weights" if np.isin(values, (0, 1)).all() else "weights from the entries"
    return Edges(ids, matrix.row, matrix.col, values, [origin, note], True)


def choose_weight(table: Table, places: Sequence[int], given: str, noun: str) -> int | None:
    """Which of these columns or attributes is the weight. `given` is the user's `weight_column`."""
    if given:
        return None if given.casefold() == "none" else table.find(given)
    named = ([i for i in table.named(pattern) if i in places] for pattern in WEIGHT_NAMES)
    if len(found := next(filter(None, named), [])) == 1:
        return found[0]
    keys = table.named("(.*_)?(id|key|index)|")
    doubtful = [table.header[i] for i in found or sorted({*table.numeric} & {*places} - {*keys})]
    if len(doubtful) == 1:
        raise ValueError(f"is {noun} {doubtful[0]!r} a weight? Set weight_column to it, or to none")
    if doubtful:
        raise ValueError(
            f"which of {listed(doubtful, 12)} is the weight? Set weight_column to it, or to none"
        )
    return None


def take_weights(
    table: Table, place: int | None, optional: bool
) -> tuple[np.ndarray | None, list[str]]:
    """The weights, and notes on them. An edge that lacks an `optional` weight has 1."""
    if place is None:
        return None, ["no weights"]
    notes = [f"weights from {table.title(place)}"]
    if optional:
        lacking = pc.equal(table.columns[place], "")
        table.columns[place] = pc.if_else(lacking, "1", table.columns[place])
        notes.append(counted(pc.sum(lacking).as_py(), "edge", "with no weight given 1"))
    return table.numbers([place])[:, 0], notes


def undirected(edges: Edges, merge: str | None) -> NamedGraph:
    """One edge for each pair of nodes that is listed, however often and in whichever direction."""
    size, weights = len(edges.ids), edges.weights
    kept = edges.sources != edges.targets
    loops, zeros = ~kept, 0
    if weights is not None:
        if not (valid := np.isfinite(weights) & (weights >= 0)).all():
            edge = int(valid.argmin())
            kind = "a negative weight" if weights[edge] < 0 else f"the weight {weights[edge]}"
            raise ValueError(f"{edges.name(edge)} has {kind}. With weight_column none, all are 1")
        loops &= weights > 0
        if merge != "mean":
            zeros = int(np.count_nonzero(weights == 0))
            kept &= weights > 0
    # A number for each edge, whose last bit is its direction: sorting brings each pair together.
    codes = np.minimum(edges.sources, edges.targets).astype(np.int64)
    codes *= 2 * size
    codes += 2 * np.maximum(edges.sources, edges.targets) + (edges.sources > edges.targets)
    if weights is None:
        codes = codes[kept]
        codes.sort()
    else:
        order = np.flatnonzero(kept)[np.argsort(codes[kept])]
        codes = codes[order]
    listings, arcs = len(codes), np.count_nonzero(codes[1:] != codes[:-1]) + bool(len(codes))
    codes >>= 1
    starts = np.flatnonzero(np.append(listings > 0, codes[1:] != codes[:-1]))
    codes = codes[starts]

    values = np.broadcast_to(1.0, listings) if weights is None else weights[order]
    merged = MERGES[merge or "max"].reduceat(values, starts)
    if merge == "mean":
        merged /= np.diff(starts, append=listings)
    elif not merge and weights is not None:
        differs = np.minimum.reduceat(values, starts) < merged * (1 - SYMMETRY_TOLERANCE)
        if differs.any():
            rows = np.split(order, starts[differs.argmax() :][:2])[1]
            one, other = sorted(int(rows[pick(weights[rows])]) for pick in (np.argmin, np.argmax))
            raise ValueError(
                f"{edges.name(one)} and {edges.name(other)} give one edge two weights, "
                f"{weights[one]:g} and {weights[other]:g}. Set merge to sum, mean or max"
            )
    two_way = arcs - len(codes)
    line = [
        *edges.notes[1:],
        counted(np.count_nonzero(loops), "loop", "dropped"),
        counted(zeros, "edge", "of weight 0 dropped"),
        counted(listings - arcs, "repeat", "merged"),
        counted(
            (len(codes) - two_way) * (edges.is_directed or two_way > 0),
            "one-way edge",
            "made two-way",
        ),
        f"each pair has the {merge} of its weights" if merge and listings > len(codes) else "",
    ]
    del starts, values
    bounds = np.searchsorted(codes, np.arange(size + 1) * size).astype(np.int32)
    half = sparse.csr_array((merged, (codes % size).astype(np.int32), bounds), shape=(size, size))
    del codes
    matrix = narrow_indices(half + half.T)
    counts = f"{counted(size, 'node')}, {counted(matrix.nnz // 2, 'edge') or 'no edges'}"
    return NamedGraph(edges.ids, matrix, summary(f"{counts}, {edges.notes[0]}", *line))
