"""Read a graph, and labels for its nodes."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse

from eigensweep.graphs.adjacency import as_adjacency, checked_weights
from eigensweep.io.text import Row, blaming, is_number, read_text, split_rows, to_numbers

_ENDS = r"source|target|from|to|src|dst|start|end|((from|to)?_?(node|vertex|id|name))+_?[12ab]?"
_WEIGHT = r"weight|value|strength|count|conductance"
_LABEL = r"label|role|class|group|category|type"


@dataclass(frozen=True)
class NamedGraph:
    ids: list[str]
    weights: sparse.csr_array


def read_graph(path: Path) -> NamedGraph:
    import networkx as nx

    with blaming(path, "graph", KeyError, SyntaxError, zipfile.BadZipFile, nx.NetworkXError):
        match Path(path.name.lower().removesuffix(".gz")).suffix:
            case ".mtx":
                return named(io.mmread(path), first=1)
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


def _body(text: str, names: str) -> tuple[list[str], list[Row]]:
    """The header, if there is one, and the rows of ids below it and below any title."""
    rows = split_rows(text)
    width = len(rows[-1].cells)
    numbered = all(is_number(row.cells[0]) for row in rows[10:] or rows[-2:])
    header: list[str] = []
    for row in rows:
        cells = [cell.lstrip("#% ").casefold() for cell in row.cells]
        is_named = sum(bool(re.fullmatch(names, cell.replace(" ", ""))) for cell in cells) > 1
        is_words = not any(map(is_number, cells[:2]))
        # Words above rows with numbers cannot be one of those rows.
        if is_named or (is_words and (numbered or (width > 2 and not any(map(is_number, cells))))):
            header = cells if len(cells) == width else header
        elif len(cells) == width or all(map(is_number, cells)) or header:
            break
    else:
        raise ValueError("it has no row below its header")
    above, rows = rows[: rows.index(row)], rows[rows.index(row) :]
    ids = {cell for row in rows for cell in row.cells[:2] if not is_number(cell)}
    # A line that names nodes is no title, but a row with a cell missing.
    for row in [
        *(row for row in above if len(row.cells) != width and ids & {*row.cells[:2]}),
        *rows,
    ]:
        if len(row.cells) != width or width < 2 or not all(row.cells[:2]):
            raise ValueError(
                f"{row} does not have {max(width, 2)} cells"
                + " as the last line does" * (width > 1)
            )
    return header, rows


def _edge_list(text: str) -> NamedGraph:
    header, rows = _body(text, f"{_ENDS}|{_WEIGHT}")
    width = len(rows[0].cells)
    ends = [i for i, name in enumerate(header) if re.fullmatch(_ENDS, name) and name != "id"]
    ends = ends if len(ends) == 2 else [0, 1]
    weight = [i for i, name in enumerate(header) if re.fullmatch(_WEIGHT, name)][:1]
    if set(weight) & set(ends):
        raise ValueError("it has a weight, but not both a source and a target")
    if not header and width > 3:
        raise ValueError(
            f"{rows[0]} has {width} cells. Add a header that names source, target and weight"
        )
    if not weight and width == 3 and all(is_number(row.cells[3 - sum(ends)]) for row in rows[:1]):
        if header:
            raise ValueError(
                f"is column {header[3 - sum(ends)]!r} a weight? Name it weight, or remove it"
            )
        weight = [2]
    values = to_numbers(rows, weight)[:, 0] if weight else np.ones(len(rows))

    seen: dict[tuple[str, ...], tuple[float, Row]] = {}
    for row, value in zip(rows, values.tolist(), strict=True):
        earlier = seen.setdefault(tuple(sorted(row.cells[end] for end in ends)), (value, row))
        if value < 0:
            raise ValueError(f"{row} has a negative weight")
        if earlier[0] != value:
            raise ValueError(f"{earlier[1]} and {row} give one edge two weights")
    # Sorted, so that the order of the lines changes neither results nor cache keys.
    ids = sorted({node for edge in seen for node in edge}, key=lambda n: (len(n) * n.isdigit(), n))
    places = {node: place for place, node in enumerate(ids)}
    pairs = np.array([[places[a], places[b]] for a, b in seen])
    half = sparse.csr_array(([value for value, _ in seen.values()], pairs.T), shape=(len(ids),) * 2)
    return NamedGraph(ids, checked_weights(half.maximum(half.T), ids))


def read_labels(path: Path, ids: list[str]) -> list[str]:
    """From lines of a node and its label. A node that is not listed gets an empty label."""
    with blaming(path, "labels"):
        rows, known = _body(read_text(path), f"{_ENDS}|{_LABEL}")[1], set(ids)
        labels: dict[str, str] = {}
        for row in rows:
            if len(row.cells) > 2:
                raise ValueError(f"{row} has more than a node and its label")
            if row.cells[0] not in known:
                raise ValueError(f"{row} names a node that is not in the graph")
            if labels.setdefault(*row.cells) != row.cells[1]:
                raise ValueError(f"{row} gives its node a second label")
    return [labels.get(node, "") for node in ids]
