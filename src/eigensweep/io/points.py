"""Read points, with their ids and colours."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eigensweep.checks import point_array
from eigensweep.io.columns import Table
from eigensweep.io.files import (
    counted,
    listed,
    reading,
    require_size,
    sparse_shape,
    suffix,
    summary,
)
from eigensweep.io.meshes import MESHES, read_mesh
from eigensweep.io.table_files import read_table

LONGEST_LABEL = 200
_ARRAYS = (".npy", ".npz")
_ID = r"(.*_)?(id|name|index)|row|sample|unnamed.*"
_COLOR = r"(.*_)?(colou?r|label|class|target|group|cluster|category)|red|green|blue"


@dataclass(frozen=True)
class PointTable:
    ids: list[str]
    points: np.ndarray
    colors: np.ndarray | None
    """Numbers, or text as objects, which is empty for a point with no label."""
    columns: list[str]
    """The names of the coordinates."""
    faces: np.ndarray | None = None
    """Of a mesh: (f, 3) rows of `points`."""
    summary: str = ""
    """What was read, and what was left out."""

    def __array__(self, dtype: None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.points, dtype=dtype, copy=copy)


def read_points(
    path: str | os.PathLike[str],
    columns: Sequence[str | int] = (),
    id_column: str | int = "",
    color_column: str | int = "",
) -> PointTable:
    """Read a table of points, a mesh or a scan, as a study's `points` is read.

    Parameters
    ----------
    path : path
        A table (text, xlsx or parquet), or an .npy, sparse .npz, PLY, OBJ, OFF, STL or PCD file.
    columns, id_column, color_column
        By name, or by number from 1. What is not given is told from the file.

    Returns
    -------
    PointTable
        `ids`, `points` (n, d), the names of those d `columns`, `colors` (n,) or None,
        `faces` (f, 3) or None, and a one-line `summary` of what was read.

    Raises
    ------
    ValueError
        If the file has a fault, or leaves a choice. The message names the argument that settles it.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "cells.csv"
    >>> _ = file.write_text("cell,x,y,label\\nc1,0.5,1.5,T\\nc2,2.5,3.5,T")
    >>> read_points(file).summary
    '2 points; 2 coordinates: `x`, `y`; id `cell`; colour `label`'
    """
    path, faces = Path(path), None
    columns = [columns] if isinstance(columns, str | int) else columns
    given = [str(name) for name in (id_column, color_column, *columns)]
    with reading(path, "points"):
        if suffix(path) in MESHES:
            vertices, faces, notes = read_mesh(path)
            table = _array_table(vertices, ["x", "y", "z"], notes)
        elif suffix(path) in _ARRAYS:
            table = _array_table(_stored_array(path), [], [])
        else:
            table = read_table(path, f"[xyz]|{_ID}|{_COLOR}", given)
        id_place, color_place, chosen = _roles(table, given, suffix(path))
        points, names = table.coordinates(chosen), table.names
        rest = sorted(set(range(len(names))) - {*id_place, *color_place, *chosen})
        colors = _colors(table, *color_place) if color_place else None
        names_of = [names[i] for i in chosen]
        line = summary(
            counted(len(points), "point"),
            counted(0 if faces is None else len(faces), "triangle"),
            counted(len(chosen), "coordinate")
            + f": {listed(names_of)}" * (len(chosen) <= 8 and bool(table.header)),
            *(f"id {table.title(i)}" for i in id_place),
            *(f"colour {table.title(i)}" for i in color_place),
            table.unused(rest),
            *table.notes,
        )
        ids = table.text(*id_place).to_pylist() if id_place else map(str, range(1, len(points) + 1))
        return PointTable(list(ids), points, colors, names_of, faces, line)


def _stored_array(path: Path) -> np.ndarray:
    if suffix(path) == ".npz":
        from scipy.sparse import load_npz

        require_size(*sparse_shape(path))
        return load_npz(path).toarray()
    try:
        array = np.load(path, mmap_mode="r")
    except (ValueError, OverflowError) as error:
        raise ValueError(f"it does not hold the array that it declares ({error})") from None
    require_size(len(array), array.size // max(len(array), 1))
    return array


def _array_table(array: np.ndarray, names: list[str], notes: list[str]) -> Table:
    columns = [pa.chunked_array([column]) for column in point_array(array).T]
    return Table(names or [f"x{i + 1}" for i in range(len(columns))], columns, notes=notes)


def _roles(table: Table, given: list[str], kind: str) -> tuple[list[int], list[int], list[int]]:
    """The column of the ids and that of the colours, if any, and those of the coordinates."""
    ids, colors = ([table.find(name)] if name else [] for name in given[:2])
    chosen = list(dict.fromkeys(map(table.find, given[2:])))
    taken = {*ids, *colors, *chosen}
    free = [i for i in range(len(table.columns)) if i not in taken]
    numeric = set(table.numeric)
    free = [i for i in free if i in numeric or pc.max(pc.binary_length(table.columns[i])).as_py()]

    named = [table.index] * (table.index is not None) + table.named(_ID)
    named += [0] * (table.header[:1] == [""])
    texts = [i for i in free if i not in numeric]
    distinct = [i for i in texts if pc.count_distinct(table.columns[i]).as_py() == len(table)]
    channels = table.named("[rgb]")
    marked = table.named(_COLOR) + channels * (len(channels) == 3)
    ids += [i for i in free if i in named] + [i for i in distinct if i not in marked]
    is_array = kind in _ARRAYS + MESHES
    is_axis = table.names[0] in ("x", "X") and chr(ord(table.names[0]) + 1) in table.names
    may_count = 0 in free and 0 in numeric and 0 not in marked and not (is_array or is_axis)
    if may_count and len(table.columns) > 1:
        with suppress(ValueError):
            first = table.numbers([0])[:, 0]
            ids += [0] * bool((first == round(first[0]) + np.arange(len(first))).all())
    colors += [i for i in free if i in marked and i not in ids] + [i for i in texts if i not in ids]
    if not chosen:
        chosen = [i for i in free if i not in ids + colors]
        if not table.header and kind == ".xyz":
            chosen = chosen[:3]
        elif chosen and (not table.header or (may_count and not ids and len(table) >= 20)):
            _require_unmistakable(table, chosen)
    return ids[:1], colors[:1], chosen


def _require_unmistakable(table: Table, chosen: list[int]) -> None:
    """Whole numbers beside fractions may be ids or labels, unless a header says otherwise."""
    points = table.coordinates(chosen)
    varies = np.ptp(points, axis=0) > 0
    whole = np.flatnonzero(varies & (points % 1 == 0).all(axis=0))
    if table.header:
        if (
            list(whole[:1]) == [0]
            and len(whole) < varies.sum()
            and len(set(points[:, 0])) == len(table)
        ):
            raise ValueError(
                f"{table.title(0)} has whole numbers with no repeats, and may be an id. Set "
                "id_column to it, or list the coordinates in columns"
            )
    elif 0 < len(whole) < varies.sum():
        raise ValueError(
            f"column {chosen[whole[0]] + 1} has only whole numbers, and may be an id or a label. "
            "Add a header, or set columns, id_column or color_column"
        )


def _colors(table: Table, place: int) -> np.ndarray:
    if place in table.numeric:
        with suppress(ValueError):
            return table.numbers([place])[:, 0]
    # In an array of strings, every label takes as much memory as the longest.
    labels = table.text(place)
    long = pc.sum(pc.greater(pc.utf8_length(labels), LONGEST_LABEL)).as_py()
    table.notes.append(counted(long, "label", f"cut to {LONGEST_LABEL} characters"))
    return np.array(pc.utf8_slice_codeunits(labels, 0, LONGEST_LABEL).to_pylist(), dtype=object)
