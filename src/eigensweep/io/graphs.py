"""Read a graph, and labels for its nodes."""

import io
import os
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
from scipy import sparse
from scipy.io import mminfo, mmread

from eigensweep.checks import choice
from eigensweep.graphs.adjacency import NamedGraph
from eigensweep.io import graph_markup
from eigensweep.io.edge_tables import EDGE_NAMES, table_edges
from eigensweep.io.edges import MERGES, Edges, matrix_edges, require_nodes, undirected
from eigensweep.io.files import (
    counted,
    listed,
    read_text,
    reading,
    sparse_shape,
    suffix,
    summary,
)
from eigensweep.io.headers import take_header
from eigensweep.io.table_files import BINARY_TABLES, read_table

# Each format's extensions, how its text begins, and its parser.
_MARKUP = (
    ((".graphml", ".gexf"), r"\A\s*<(\?xml|graphml|gexf)", graph_markup.xml),
    ((".gml",), r"(?m)^[ \t]*graph\s*\[\s+(?!\w+ *=)", graph_markup.gml),
    ((".paj",), r"(?im)^[ \t]*\*vertices\s", graph_markup.pajek),
)
_NODE = r"(node|vertex)(_?(id|name))?|id|name"
# Each is preferred to those after it: Gephi's `Label` is a node's name.
_LABEL_NAMES = ("role", "class|group|category|type", "label")


def read_graph(
    path: str | os.PathLike[str],
    *,
    source_column: str | int = "",
    target_column: str | int = "",
    weight_column: str | int = "",
    merge: str | None = None,
) -> NamedGraph:
    """Read an undirected graph, as a study's `graph` is read.

    Parameters
    ----------
    path : path
        An edge list or adjacency table (text, xlsx or parquet), or a GML, GraphML, GEXF, Pajek,
        Matrix Market or SciPy .npz file.
    source_column, target_column : optional
        The ends of an edge in a list, by name or by number from 1.
    weight_column : optional
        Likewise, or the name of an attribute, or "none" for weights of 1.
    merge : {"sum", "mean", "max"}, optional
        What to make of several weights for one pair of nodes. Without it they must be equal.

    Returns
    -------
    NamedGraph
        `ids`, the symmetric sparse `weights` (n, n), and a one-line `summary` of what was read.
        It is accepted wherever a graph is.

    Raises
    ------
    ValueError
        If the file has a fault, or leaves a choice. The message names the argument that settles it.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "mail.csv"
    >>> _ = file.write_text("from,to,count\\nann,bob,3\\nbob,ann,1\\nbob,cy,2")
    >>> graph = read_graph(file, merge="sum")
    >>> graph.ids, graph.weights.toarray()[0].tolist()
    (['ann', 'bob', 'cy'], [0.0, 4.0, 0.0])
    """
    if merge is not None:
        choice(merge, "merge", MERGES)
    with reading(path := Path(path), "graph"):
        columns = map(str, (source_column, target_column, weight_column))
        edges = _edges(path, *columns)
        pa.default_memory_pool().release_unused()  # the cells, before the matrix takes as much
        return undirected(edges, merge)


def _edges(path: Path, source: str, target: str, weight: str) -> Edges:
    kind = suffix(path)
    if kind == ".npz":
        return _sparse_file(path, weight)
    start = "" if kind in BINARY_TABLES else read_text(path, 2**16)
    if kind == ".mtx" or start.startswith("%%MatrixMarket"):
        return _matrix_market(read_text(path), weight)
    for kinds, signature, parse in _MARKUP:
        if kind in kinds or re.search(signature, start):
            return graph_markup.network_edges(parse(read_text(path)), weight)
    given = (source, target, "" if weight.casefold() == "none" else weight)
    return table_edges(read_table(path, EDGE_NAMES, given), source, target, weight, start)


def _square(shape: Any, first: int) -> list[str]:
    """The ids of a matrix's rows, from the shape that it declares."""
    require_nodes(max(shape))
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"its matrix is {' × '.join(map(str, shape))}, and must be square")
    return list(map(str, range(first, first + shape[0])))


def _matrix_market(text: str, weight: str) -> Edges:
    found = re.match(r"\s*%+(MatrixMarket.*\n)(?:\s*%.*\n)*\s*((\d+)[ \t]+(\d+)[ \t]*(\d*))", text)
    if not found:
        raise ValueError("it lacks Matrix Market's banner or its line of sizes")
    rows, columns = int(found[3]), int(found[4])
    require_nodes(max(rows, columns))
    if (entries := int(found[5] or rows * columns // 2)) > len(text):
        raise ValueError(f"it declares {entries:,} entries, more than it holds")
    # SciPy stops reading a number at the first strange character, even at Fortran's 1.5D+02.
    body = text[found.start(2) :].replace("D", "e").replace("d", "e")
    if strange := re.search(r"[^-+.eE0-9\s]", body):
        line = text.count("\n", 0, found.start(2) + strange.start()) + 1
        raise ValueError(f"line {line} has {strange[0]!r} in a number")
    content = f"%%{found[1].replace('integer', 'real')}{body}\n".encode()
    ids = _square((rows, columns), first=1)
    matrix = sparse.coo_array(mmread(io.BytesIO(content), spmatrix=False))
    is_symmetric = mminfo(io.BytesIO(content))[5] == "symmetric"
    edges = matrix_edges(ids, sparse.tril(matrix) if is_symmetric else matrix, weight, "")
    edges.is_directed = not is_symmetric
    return edges


def _sparse_file(path: Path, weight: str) -> Edges:
    ids = _square(sparse_shape(path), first=0)
    matrix = sparse.coo_array(sparse.load_npz(path))
    matrix.sum_duplicates()  # as SciPy means them
    return matrix_edges(ids, matrix, weight, "")


def read_labels(path: Path, ids: list[str], notes: list[str] | None = None) -> list[str]:
    """From rows of a node and its label. A node that is not listed gets an empty label.

    The line that says what was read is added to `notes`.
    """
    with reading(path, "labels"):
        table, known = read_table(path, "|".join([_NODE, *_LABEL_NAMES])), set(ids)
        if len(table.columns) < 2:
            raise ValueError(f"{table.row_name(len(table) - 1)} has only one cell")
        if table.may_have_header and table.text(0)[0].as_py() not in known:
            take_header(table)
        columns = list(range(len(table.columns)))
        if len(columns) > 2:
            columns = [i for i in columns if table.names[i]]
        marked = next(filter(None, map(table.named, _LABEL_NAMES)), columns[1:])
        if len(marked) > 1:
            raise ValueError(
                f"which of {listed([table.names[i] for i in marked])} holds the labels? "
                "Name the columns, with that one as role"
            )
        # The nodes are in the column that names most of them.
        rest = [i for i in [*table.named(_NODE), *columns] if i not in marked] or [0]
        place = max(rest, key=lambda i: len(known.intersection(table.text(i).to_pylist())))
        labels: dict[str, str] = {}
        pairs = zip(table.ids(place).to_pylist(), table.text(*marked).to_pylist(), strict=True)
        for row, (node, label) in enumerate(pairs):
            if node not in known:
                raise ValueError(f"{table.row_name(row)} names a node that is not in the graph")
            if labels.setdefault(node, label) != label:
                raise ValueError(f"{table.row_name(row)} gives its node a second label")
    found = [labels.get(node, "") for node in ids]
    if notes is not None:
        roles = counted(len(set(found) - {""}), "label", f"from {table.title(*marked)}")
        others = table.unused([i for i in columns if i not in (place, *marked)])
        notes.append(
            summary(roles, counted(found.count(""), "node", "with none"), others, *table.notes)
        )
    return found
