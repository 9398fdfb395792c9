"""Read a table of points, with its ids and colours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigensweep.checks import point_array
from eigensweep.io.coordinates import Columns, text_columns
from eigensweep.io.text import blaming, read_text

_ID = r"(.*[_ .])?(id|name|index)|row|sample|unnamed.*|__index_level_0__"
_COLOR = r"(.*[_ .])?(colou?r|label|class|target|group|cluster|category)|red|green|blue"


@dataclass(frozen=True)
class PointTable:
    ids: list[str]
    points: np.ndarray
    colors: np.ndarray | None
    """Numbers or text."""
    columns: list[str]
    """The names of the coordinates."""
    faces: np.ndarray | None = None
    """Of a mesh: (f, 3) rows of `points`."""


def read_points(
    path: Path | str, columns: Sequence[str] = (), id_column: str = "", color_column: str = ""
) -> PointTable:
    """Columns are given by name, or by number from 1. What is not given is told from the file."""
    with blaming(path := Path(path), "points"):
        stored = _columns(path)
        header, table = stored.header, stored.values
        names = header or [str(number) for number in range(1, len(table) + 1)]

        def find(name: str) -> int:
            for known in ([n.casefold() for n in names], list(map(str, range(1, len(names) + 1)))):
                if name.casefold() in known:
                    return known.index(name.casefold())
            raise ValueError(f"it has no column {name!r}, only {', '.join(names[:20])}")

        chosen = list(dict.fromkeys(map(find, columns)))
        free = [i for i in range(len(names)) if i not in chosen]
        ids = [find(id_column)] if id_column else []
        colors = [find(color_column)] if color_column else []
        free = [i for i in free if i not in ids + colors]
        ids += [i for i in free if _is_id(names[i], stored, i)]
        colors += [i for i in free if i not in ids and _is_color(names, stored, i)]
        if not chosen:
            chosen = [i for i in free if i not in ids + colors]
            if not header and ".xyz" in map(str.lower, path.suffixes):
                chosen = chosen[:3]
            elif not header and chosen:
                _require_unmistakable(stored.coordinates(chosen), chosen)
        if not chosen:
            raise ValueError("it has no column of coordinates")
        return PointTable(
            list(map(str, stored.as_typed(ids[0]) if ids else range(1, len(table[0]) + 1))),
            stored.coordinates(chosen),
            table[colors[0]] if colors else None,
            [names[i] for i in chosen],
        )


def _columns(path: Path) -> Columns:
    if path.suffix.lower() == ".npy":
        table = list(point_array(np.load(path)).T)
        return Columns([f"x{i + 1}" for i in range(len(table))], table, lambda i: table[i].tolist())
    if path.suffix.lower() == ".parquet":
        import pyarrow.parquet as pq

        stored = pq.read_table(path)
        table = [column.to_numpy() for column in stored.columns]
        table = [column if column.dtype.kind in "iuf" else column.astype(str) for column in table]
        return Columns(stored.column_names, table, lambda i: stored[i].to_pylist())
    return text_columns(read_text(path), f"[xyz]|{_ID}|{_COLOR}")


def _is_id(name: str, table: Columns, place: int) -> bool:
    column = table.values[place]
    if re.fullmatch(_ID, name.casefold()) or (place, name) == (0, ""):
        return True
    if not table.is_numeric(place):
        return len(set(column)) == len(column)
    return place == 0 and place not in table.faults and bool((np.diff(column) == 1).all())


def _is_color(names: list[str], table: Columns, place: int) -> bool:
    name = names[place].casefold()
    is_channel = name in set("rgb") and set("rgb") <= set(map(str.casefold, names))
    return not table.is_numeric(place) or is_channel or bool(re.fullmatch(_COLOR, name))


def _require_unmistakable(points: np.ndarray, chosen: list[int]) -> None:
    """With no header, whole numbers beside fractions are likely to be ids or labels."""
    varies = np.ptp(points, axis=0) > 0
    whole = np.flatnonzero(varies & (points % 1 == 0).all(axis=0))
    if 0 < len(whole) < varies.sum():
        raise ValueError(
            f"column {chosen[whole[0]] + 1} has only whole numbers, and may be an id or a label. "
            "Add a header, or set columns, id_column or color_column"
        )
