"""Read a graph, and labels for its nodes."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse

from eigensweep.graphs.adjacency import as_adjacency, checked_weights
from eigensweep.io.rows import Rows, is_number, split_rows
from eigensweep.io.text import blaming, read_text

_ENDS = r"source|target|from|to|src|dst|start|end|((from|to)?_?(node|vertex|id|name))+_?[12ab]?"
_WEIGHT = r"weight|value|strength|count|conductance"
_LABEL = r"label|role|class|group|category|type"
# NetworkX ends each line of an edge list with the edge's attributes.
_ATTRIBUTES = re.compile(
    r"\{(?=['}])(?:.*'weight': (?:np\.\w+\()?([^,)}]*))?.*}(?=\r?$)", re.MULTILINE
)


@dataclass(frozen=True)
class NamedGraph:
    ids: list[str]
    weights: sparse.csr_array


def read_graph(path: Path | str) -> NamedGraph:
    import networkx as nx

    path = Path(path)
    with blaming(path, "graph", KeyError, SyntaxError, zipfile.BadZipFile, nx.NetworkXError):
        match Path(path.name.lower().removesuffix(".gz")).suffix:
            case ".mtx":
                return named(io.mmread(path, spmatrix=False), first=1)
            case ".npz":
                return named(sparse.load_npz(path))
            case ".graphml":
                return named(nx.parse_graphml(read_text(path)))
            case ".gml":
                text = read_text(path)
                return named(
                    nx.parse_gml(text, "label" if re.search(r"node\s*\[[^]]*label", text) else "id")
                )
        return _edge_list(read_text(path))


def named(graph: Any, first: int = 0) -> NamedGraph:
    """A matrix's rows are numbered from `first`."""
    weights, nodes = as_adjacency(graph)
    return NamedGraph(list(map(str, range(first, first + len(nodes)) if first else nodes)), weights)


def _body(text: str, names: str) -> tuple[list[str], Rows]:
    """The header, if there is one, and the rows of ids below it and below any title."""
    rows = split_rows(text)
    if (width := len(rows.cells(-1))) < 2:
        raise ValueError(f"{rows.name(-1)} has only one cell")
    numbered = all(is_number(cells[0]) for cells in rows.last(min(max(len(rows) - 10, 2), 200)))
    header: list[str] = []
    has_names = False
    for first in range(len(rows)):
        cells = [cell.lstrip("#% ").casefold() for cell in rows.cells(first)]
        is_named = sum(bool(re.fullmatch(names, cell.replace(" ", ""))) for cell in cells) > 1
        # Words above rows with numbers cannot be one of those rows.
        is_words = numbered and not any(map(is_number, cells[:2]))
        if not has_names:
            is_words |= (
                is_number(rows.cells(-1)[-1]) and width > 2 and not any(map(is_number, cells))
            )
        if is_named and not has_names:
            header, has_names = cells, True
        elif is_words:
            header = cells if len(cells) == width and not has_names else header
        elif len(cells) == width or all(map(is_number, cells)) or header:
            break
    else:
        raise ValueError("it has no row below its header")
    body = rows.body(first, width)
    titles = [row for row in range(first) if len(rows.cells(row)) != width]
    ids = {*body.column(0), *body.column(1)} if titles else set()
    for row in titles:
        words = {cell for cell in rows.cells(row)[:2] if not is_number(cell)}
        # A line that names nodes is no title, but a row with a cell missing.
        if words & ids:
            rows.body(row, width)
    # R leaves the column of row names out of the header.
    if len(header) == width - 1 and body.column(0) == list(map(str, range(1, len(body) + 1))):
        header = ["", *header]
    return header if len(header) == width else [], body


def _ids(rows: Rows, column: int) -> list[str]:
    if "" in (ids := rows.column(column)):
        raise ValueError(f"{rows.name(ids.index(''))} has an empty cell")
    return ids


def _named_columns(header: list[str], width: int) -> list[int]:
    """All but a first column with no name, which is pandas' or R's index."""
    return list(range(width > 2 and header[:1] == [""], width))


def _edge_columns(header: list[str], rows: Rows) -> tuple[list[int], list[int]]:
    """The two columns of the ends, and that of the weight if there is one."""
    columns = _named_columns(header, len(rows.cells(0)))
    ends = [i for i, name in enumerate(header) if re.fullmatch(_ENDS, name) and name != "id"]
    ends = ends if len(ends) == 2 else columns[:2]
    weight = [i for i, name in enumerate(header) if re.fullmatch(_WEIGHT, name)][:1]
    if set(weight) & set(ends):
        raise ValueError("it has a weight, but not both a source and a target")
    others = [i for i in columns if i not in ends]
    if not header and (len(others) > 1 or (others and not is_number(rows.cells(0)[others[0]]))):
        raise ValueError(
            f"{rows.name(0)} has {len(columns)} cells. "
            "Add a header that names source, target and weight"
        )
    if weight or len(others) != 1 or not is_number(rows.cells(0)[others[0]]):
        return ends, weight
    if header:
        raise ValueError(f"is column {header[others[0]]!r} a weight? Name it weight, or remove it")
    return ends, others


def _edge_list(text: str) -> NamedGraph:
    header, rows = _body(_ATTRIBUTES.sub(lambda found: found[1] or "1", text), f"{_ENDS}|{_WEIGHT}")
    ends, weight = _edge_columns(header, rows)
    values = rows.numbers(weight)[:, 0] if weight else np.ones(len(rows))
    if values.min() < 0:
        raise ValueError(f"{rows.name(int((values < 0).argmax()))} has a negative weight")

    typed = _ids(rows, ends[0]) + _ids(rows, ends[1])
    # Sorted, so that the order of the lines changes neither results nor cache keys.
    ids = sorted(set(typed), key=lambda node: (len(node) * node.isdigit(), node))
    places = {node: place for place, node in enumerate(ids)}
    pairs = np.sort(np.fromiter(map(places.get, typed), np.int64).reshape(2, -1), axis=0)
    edges = pairs[0] * len(ids) + pairs[1]
    _, firsts, edge_of = np.unique(edges, return_index=True, return_inverse=True)
    for row in np.flatnonzero(values != values[firsts[edge_of]])[:1]:
        earlier = rows.name(firsts[edge_of[row]])
        raise ValueError(f"{earlier} and {rows.name(row)} give one edge two weights")
    half = sparse.csr_array((values[firsts], pairs[:, firsts]), shape=(len(ids),) * 2)
    return NamedGraph(ids, checked_weights(half.maximum(half.T), ids))


def read_labels(path: Path, ids: list[str]) -> list[str]:
    """From lines of a node and its label. A node that is not listed gets an empty label."""
    with blaming(path, "labels"):
        header, rows = _body(read_text(path), f"{_ENDS}|{_LABEL}")
        columns, known = _named_columns(header, len(rows.cells(0))), set(ids)
        if marked := [i for i, name in enumerate(header) if re.fullmatch(_LABEL, name)][:1]:
            rest = [i for i in columns if i not in marked]
            columns = [min(rest, key=lambda i: not re.fullmatch(_ENDS, header[i])), *marked]
        if len(columns) > 2:
            raise ValueError(f"{rows.name(0)} has more than a node and its label. Name the columns")
        labels: dict[str, str] = {}
        for row, (node, label) in enumerate(zip(*(_ids(rows, i) for i in columns), strict=True)):
            if node not in known:
                raise ValueError(f"{rows.name(row)} names a node that is not in the graph")
            if labels.setdefault(node, label) != label:
                raise ValueError(f"{rows.name(row)} gives its node a second label")
    return [labels.get(node, "") for node in ids]
