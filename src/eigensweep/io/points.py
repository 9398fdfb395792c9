"""Read a table of points, with its ids and colours."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigensweep.checks import point_array
from eigensweep.io.coordinates import coordinate_table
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


def read_points(
    path: Path, columns: Sequence[str] = (), id_column: str = "", color_column: str = ""
) -> PointTable:
    """Columns are given by name, or by number from 1. What is not given is told from the file."""
    with blaming(path, "points"):
        header, table, as_typed = _columns(path)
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
        ids += [i for i in free if _is_id(names[i], table[i], first=i == 0)]
        colors += [i for i in free if i not in ids and _is_color(names, i, table[i])]
        if not chosen:
            chosen = [i for i in free if i not in ids + colors]
            if not header:
                chosen = (
                    chosen[:3] if path.suffix.lower() == ".xyz" else _unmistakable(table, chosen)
                )
        if not chosen:
            raise ValueError("it has no column of coordinates")
        return PointTable(
            list(map(str, as_typed(ids[0]) if ids else range(1, len(table[0]) + 1))),
            point_array(np.column_stack([table[i] for i in chosen]), "the coordinates"),
            table[colors[0]] if colors else None,
            [names[i] for i in chosen],
        )


def _columns(path: Path) -> tuple[list[str], list[np.ndarray], Callable[[int], Sequence[object]]]:
    """The header if there is one; each column as numbers where it is such; and any as typed."""
    if path.suffix.lower() == ".npy":
        table = list(point_array(np.load(path)).T)
        return [f"x{i + 1}" for i in range(len(table))], table, lambda i: table[i].tolist()
    if path.suffix.lower() == ".parquet":
        import pyarrow.parquet as pq

        stored = pq.read_table(path)
        table = [column.to_numpy() for column in stored.columns]
        table = [column if column.dtype.kind in "iuf" else column.astype(str) for column in table]
        return stored.column_names, table, lambda i: stored[i].to_pylist()
    text = coordinate_table(read_text(path))
    return text.header, text.columns, text.rows.column


def _is_id(name: str, column: np.ndarray, first: bool) -> bool:
    if re.fullmatch(_ID, name.casefold()) or (first and not name):
        return True
    if column.dtype.kind == "U" and not all(map(str.isdigit, column)):
        return len(set(column)) == len(column)
    return first and bool((np.diff(column.astype(float)) == 1).all())


def _is_color(names: list[str], place: int, column: np.ndarray) -> bool:
    lower = [name.casefold() for name in names]
    is_channel = lower[place] in "rgb" and {"r", "g", "b"} <= set(lower)
    return column.dtype.kind == "U" or is_channel or bool(re.fullmatch(_COLOR, lower[place]))


def _unmistakable(table: list[np.ndarray], chosen: list[int]) -> list[int]:
    """With no header, whole numbers beside fractions are likely to be ids or labels."""
    whole = [i + 1 for i in chosen if (table[i] % 1 == 0).all() and np.ptp(table[i])]
    if 0 < len(whole) < sum(np.ptp(table[i]) > 0 for i in chosen):
        raise ValueError(
            f"column {whole[0]} has only whole numbers, and may be an id or a label. "
            "Add a header, or set columns, id_column or color_column"
        )
    return chosen
