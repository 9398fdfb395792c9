"""The edges in a table: a list of them, or an adjacency matrix."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from eigensweep.io.columns import Table, first_row, is_number
from eigensweep.io.delimited import ATTRIBUTES
from eigensweep.io.edges import WEIGHT_NAMES, Edges, choose_weight, matrix_edges, take_weights
from eigensweep.io.files import counted, listed
from eigensweep.io.headers import paired

_SIDE, _NODE = "source|target|from|to|src|dst|start|end", "node|vertex|id|name"
# Each is preferred to those after it.
_END_NAMES = (
    "source|target",
    "from|to|src|dst",
    rf"({_SIDE})(_?(node|vertex))?_?id",
    rf"({_SIDE})(_?({_NODE}))*|(({_NODE})_?)+[12ab]",
)
EDGE_NAMES = "|".join([*_END_NAMES, *WEIGHT_NAMES])
# The first line of a file of the KONECT collection, whose columns are two ends, weight and time.
_KONECT = re.compile(r"% *(sym|asym|bip) +[a-z]+\s")


def table_edges(table: Table, source: str, target: str, weight: str, start: str) -> Edges:
    """The columns are as the user gave them, or empty. `start` is the file's first text."""
    konect = _KONECT.match(start)
    optional = _unpack_attributes(table)
    if len(table.columns) < 2:
        raise ValueError(f"{table.row_name(len(table) - 1)} has only one cell")
    is_list = source or target or konect or optional or _named_ends(table)
    if not is_list and (edges := _matrix(table, weight)):
        return edges
    ends = _ends(table, source, target, bool(konect or optional), weight)
    others = [i for i in range(len(table.columns)) if i not in ends and i != table.index]
    others = [i for i in others if table.header[i : i + 1] != [""]]
    place = _weight(table, others, weight, bool(konect), bool(optional))
    if place in ends:
        raise ValueError("it has a weight, but not both a source and a target")
    weights, notes = take_weights(table, place, optional)
    notes += [table.unused([i for i in others if i != place]), *table.notes]

    sides = [table.ids(end) for end in ends]
    if table.header:
        again = (pc.equal(side, table.header[end]) for side, end in zip(sides, ends, strict=True))
        if (row := first_row(pc.and_(*again))) >= 0 and not optional:
            raise ValueError(f"{table.row_name(row)} repeats the header. Remove it")
    elif weights is None and _counts_first(sides):
        sides = [side[1:] for side in sides]
        notes.append("the first line taken for the numbers of nodes and edges")
    if konect and konect[1] == "bip":  # whose two kinds of node are each numbered from 1
        sides = [
            pc.binary_join_element_wise(n, s, " ")
            for n, s in zip(("left", "right"), sides, strict=True)
        ]
        notes.append("two kinds of node, named left and right")
    ids, (sources, targets) = _numbered(sides)
    notes.append(_look_alikes(ids))
    is_directed = bool(konect and konect[1] == "asym")
    # Only a weight can be at fault from here on, and naming a row keeps the file's text alive.
    row_name = None if weights is None else table.row_name
    nodes = ids.to_numpy(zero_copy_only=False).tolist()
    return Edges(nodes, sources, targets, weights, notes, is_directed, row_name)


def _look_alikes(ids: pa.Array) -> str:
    """Ids stay as typed, but `Ann` beside `ann` is often a slip, and `1.0` beside `1` pandas'."""
    plain = pc.replace_substring_regex(pc.utf8_lower(ids), r"\.0*$", "").dictionary_encode()
    if not (extra := len(ids) - len(plain.dictionary)):
        return ""
    alike = ids.filter(pc.equal(plain.indices, pc.mode(plain.indices)[0]["mode"])).to_pylist()
    return counted(extra, "node", f"kept apart from a look-alike, as in {listed(alike, 2)}")


def _counts_first(sides: Sequence[pa.ChunkedArray]) -> bool:
    """Whether the first row gives both counts exactly, in a list too long for that to be chance."""
    nodes, edges = (side[0].as_py() for side in sides)
    if len(sides[0]) < 50 or edges != str(len(sides[0]) - 1):
        return False
    return nodes == str(len(_numbered([side[1:] for side in sides])[0]))


def _numbered(sides: Sequence[pa.ChunkedArray]) -> tuple[pa.Array, np.ndarray]:
    """Sorted, so that the order of the lines changes neither results nor cache keys."""
    coded = pa.chunked_array([chunk for side in sides for chunk in side.chunks]).dictionary_encode()
    ids = coded.chunks[-1].dictionary
    digits = pc.if_else(pc.utf8_is_digit(ids), pc.utf8_length(ids), 0)
    order = pc.sort_indices(
        pa.table({"digits": digits, "id": ids}), [("digits", "ascending"), ("id", "ascending")]
    )
    ranks = np.empty(len(ids), np.int32)
    ranks[order] = np.arange(len(ids))
    places, end = np.empty(len(coded), np.int32), 0
    for chunk in coded.chunks:
        places[end : (end := end + len(chunk))] = ranks[chunk.indices.to_numpy()]
    return ids.take(order), places.reshape(2, -1)


def _unpack_attributes(table: Table) -> bool:
    """Make a column of each key in the dictionaries that NetworkX puts after two ids."""
    if len(table.columns) != 3 or not re.match(ATTRIBUTES, str(table.columns[2][-1].as_py())):
        return False
    cells = pc.replace_substring(table.columns.pop(), '"', "'")
    keys = dict.fromkeys(re.findall(r"[{ ,]'([^']+)': ?", " ".join(cells.unique().to_pylist())))
    for key in keys:
        found = pc.extract_regex(cells, rf"'{re.escape(key)}': ?(?:np\.\w+\()?'?(?P<v>[^,)}}']*)")
        table.columns.append(pc.struct_field(found, "v").fill_null(""))
    table.header = [*(table.header[:2] or ["source", "target"]), *keys]
    return True


def _named_ends(table: Table) -> list[int]:
    pairs = (table.named(pattern) for pattern in _END_NAMES)
    return next((pair for pair in pairs if len(pair) == 2), [])


def _ends(table: Table, source: str, target: str, come_first: bool, weight: str) -> list[int]:
    given = [table.find(name) for name in (source, target) if name]
    if len(given) == 2:
        if given[0] == given[1]:
            raise ValueError("source_column and target_column are the same column")
        return given
    if table.may_have_header and not given:
        raise ValueError(
            f"{table.row_name(0)} may be a header or an edge. Set source_column to the first "
            "column's name if it is a header, and to 1 if it is not"
        )
    free = [i for i, name in enumerate(table.names) if name and i != table.index]
    if weight and weight.casefold() != "none":
        free = [i for i in free if i != table.find(weight)]
    words = [i for i in free if i not in table.numeric]
    ends = _named_ends(table) or paired(table.header)[1]
    # Where nothing names them, the ends are the first two columns if only numbers follow.
    is_plain = set(words) <= set(free[:2]) and (len(free) <= 3 or not table.header)
    ends = ends or free[:2] * (come_first or is_plain)
    if len(ends) == 2 and set(given) <= set(ends):
        return ends
    if not table.header:
        raise ValueError(
            f"{table.row_name(0)} has {len(table.columns)} cells. Add a header that names source, "
            "target and weight, or set source_column, target_column and weight_column by number"
        )
    raise ValueError(
        f"which of {listed([table.names[i] for i in free], 12)} are the ends of an edge? "
        "Set source_column and target_column. If the columns are nodes, empty the first heading"
    )


def _weight(
    table: Table, others: list[int], given: str, konect: bool, optional: bool
) -> int | None:
    if not table.header and not given:
        numeric = [i for i in others if i in table.numeric]
        if len(numeric) > 1 and not konect:
            raise ValueError(
                f"{table.row_name(0)} has {len(table.columns)} cells. Add a header that names "
                "source, target and weight, or set weight_column to a column's number or to none"
            )
        return numeric[0] if numeric else None
    # With nothing but its ends, a column named weight is one of them, which the caller refuses.
    places = others or table.named(WEIGHT_NAMES[0])
    return choose_weight(table, places, given, "attribute" if optional else "column")


def _matrix(table: Table, weight: str) -> Edges | None:
    """The edges of a table whose columns are nodes, or None if they are not."""
    width, names = len(table.columns), table.header
    side = table.index or 0
    body = [i for i in range(width) if i != side]
    if table.named("|".join(WEIGHT_NAMES)) and len(table) + 1 != width:
        return None
    has_corner = bool(names) and (names[side] == "" or table.index is not None)
    if has_corner or (names and len(table) + 1 == width):
        rows, columns = table.text(side).to_pylist(), [names[i] for i in body]
        if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
            return None
        if set(rows) == set(columns):
            place = dict(zip(columns, body, strict=True))
            return _entries(table, rows, [place[row] for row in rows], weight)
        if not has_corner or not set(body) <= set(table.numeric):
            return None
        if list(map(_bare, rows)) == list(map(_bare, columns)):
            return _entries(table, rows, body, weight)
        cells = {cell for i in body for cell in table.text(i).unique().to_pylist()}
        is_marks = cells <= {"", "0", "1", "0.0", "1.0"}
        if side in table.numeric and not is_marks:
            return None  # a list of edges, with pandas' index or R's row names
        if width <= 4 and not is_marks:
            raise ValueError(
                f"{listed(columns)} may be nodes, or the columns of an edge list. For a list, set "
                "source_column and target_column; for nodes, list the edges instead"
            )
        if set(rows) & set(columns):
            unmatched = listed(sorted(set(rows) ^ set(columns)))
            raise ValueError(
                f"its rows and its columns name different nodes, such as {unmatched}. "
                "If it lists edges, set source_column and target_column"
            )
        return _entries(table, rows + columns, body, weight)
    if len(table) != width or width < 3 or len(table.numeric) < width:
        return None
    if width == 3 and not all(is_number(c) for i in (0, 1) for c in table.text(i).to_pylist()):
        return None  # three edges, some of whose ids are words
    values = table.numbers(range(width))
    is_symmetric = (values == values.T).all()
    if width == 3 and not names and is_symmetric and not values.trace():
        raise ValueError(
            "it may be three edges or a matrix. Set source_column to 1 and target_column to 2 for "
            "edges, or give the matrix's columns names"
        )
    if width > 4 or (is_symmetric and (width > 3 or names)) or (width > 3 and not values.trace()):
        return _entries(table, table.names, list(range(width)), weight)
    return None


def _bare(name: str) -> str:
    """R rewrites the names of columns but not those of rows, and people vary their case."""
    return re.sub(r"^x(?=\d)|\W", "", name.casefold())


def _entries(table: Table, ids: list[str], places: list[int], weight: str) -> Edges:
    """With more ids than rows, the columns are nodes of a second kind, which come last."""
    for place in places:
        if pa.types.is_string((column := table.columns[place]).type):
            table.columns[place] = pc.if_else(pc.is_in(column, pa.array(["", "-"])), "0", column)
    block, shift = sparse.coo_array(table.numbers(places)), len(ids) - len(places)
    matrix = sparse.coo_array((block.data, (block.row, block.col + shift)), shape=(len(ids),) * 2)
    note = "an incidence table: rows and columns are nodes" if shift else "an adjacency table"
    edges = matrix_edges(ids, matrix, weight, note)
    edges.is_directed = not shift
    edges.notes += table.notes
    return edges
