"""Read a table of points, with its ids and colours."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigensweep.checks import point_array
from eigensweep.io.text import blaming, is_number, read_text, split_rows, to_numbers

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
        header, table, text = _columns(path)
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
            list(map(str, text[ids[0]] if ids else range(1, len(table[0]) + 1))),
            point_array(np.column_stack([table[i] for i in chosen]), "the coordinates"),
            table[colors[0]] if colors else None,
            [names[i] for i in chosen],
        )


def _columns(path: Path) -> tuple[list[str], list[np.ndarray], Sequence[Sequence[object]]]:
    """The header if there is one; each column as numbers where it is such; and each as typed."""
    if path.suffix.lower() == ".npy":
        table = list(point_array(np.load(path)).T)
        return (
            [f"x{number}" for number in range(1, len(table) + 1)],
            table,
            [c.tolist() for c in table],
        )
    if path.suffix.lower() == ".parquet":
        import pyarrow.parquet as pq

        stored = pq.read_table(path)
        table = [column.to_numpy() for column in stored.columns]
        table = [column if column.dtype.kind in "iuf" else column.astype(str) for column in table]
        return stored.column_names, table, [column.to_pylist() for column in stored.columns]

    rows = split_rows(read_text(path))
    if re.fullmatch(r"(grand )?(total|sum|mean|average)s?:?", rows[-1].cells[0].casefold()):
        raise ValueError(f"{rows[-1]} looks like a summary and not a point. Remove it")
    width = statistics.mode(len(row.cells) for row in rows[::-1][:20])
    sample = [row for row in rows[-20:] if len(row.cells) == width]
    numeric = [
        i for i in range(width) if 2 * sum(is_number(row.cells[i]) for row in sample) > len(sample)
    ]
    if not numeric:
        raise ValueError(f"{rows[-1]} is not a row of coordinates")

    def is_data(cells: list[str]) -> bool:
        return all(map(is_number, cells)) or (
            len(cells) == width and any(is_number(cells[i]) for i in numeric)
        )

    first = next(place for place, row in enumerate(rows) if is_data(row.cells))
    header = rows[first - 1].cells if first else []
    # pandas and R leave the ids' column without a name.
    header = (
        ["id", *header]
        if len(header) == width - 1 > 1
        and _is_id("", np.array([r.cells[0] for r in rows[first:]]), True)
        else header
    )
    rows = rows[first:]
    for row in (row for row in rows if len(row.cells) != width):
        raise ValueError(f"{row} does not have {width} cells as most lines do")
    text = list(zip(*(row.cells for row in rows), strict=True))
    numbers = dict(zip(numeric, to_numbers(rows, numeric).T, strict=True))
    table = [numbers[i] if i in numbers else np.array(text[i]) for i in range(width)]
    return header if len(header) == width else [], table, text


def _is_id(name: str, column: np.ndarray, first: bool) -> bool:
    if re.fullmatch(_ID, name.casefold()):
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
