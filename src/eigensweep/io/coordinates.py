"""A table of coordinates: a polygon's vertices, or points."""

import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from eigensweep.checks import point_array
from eigensweep.io.rows import NotNumbers, Rows, is_number, split_rows

# A number in a form that is not read, such as 1,200.5 or 12%, and a number that is missing.
_NUMBER_LIKE = re.compile(r"[-+−(]?[$€£]?\d[\d.,\s'’]*[-%)$€£]?")
_MISSING = re.compile(r"|#?n/?a|nan|null|none|-?inf|[-?.]|#.*[!?]", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    header: list[str]
    """Empty if there is none."""
    values: list[np.ndarray]
    """Numbers where a column holds numbers, and else text."""
    as_typed: Callable[[int], Sequence[object]]
    faults: dict[int, str] = field(default_factory=dict)
    """For each column of mostly numbers that is kept as text, the first cell that is none."""

    def is_numeric(self, place: int) -> bool:
        return place in self.faults or self.values[place].dtype.kind != "U"

    def coordinates(self, chosen: Sequence[int]) -> np.ndarray:
        for place in (place for place in self.faults if place in chosen):
            raise ValueError(self.faults[place])
        return point_array(np.column_stack([self.values[i] for i in chosen]), "the coordinates")


def text_columns(text: str, names: str) -> Columns:
    """The columns below any title and header. `names` matches those to expect in a header."""
    rows = split_rows(text)
    if re.fullmatch(r"(grand )?(total|sum|mean|average)s?:?", rows.cells(-1)[0].casefold()):
        raise ValueError(f"{rows.name(-1)} looks like a summary and not a point. Remove it")
    width = statistics.mode(map(len, rows.last(20)[::-1]))
    sample = [cells for cells in rows.spread(30) + rows.last(20) if len(cells) == width]
    numeric = [i for i, cells in enumerate(zip(*sample, strict=True)) if _means_numbers(cells)]

    def is_data(row: int) -> bool:
        """A row with a slip or a gap is data too: as a header, it would vanish unnoticed."""
        cells = rows.cells(row)
        return all(map(is_number, cells)) or (
            len(cells) == width and any(_is_number_like(cells[i]) for i in numeric)
        )

    if not numeric:
        raise ValueError(f"{rows.name(-1)} is not a row of coordinates")
    first = next(filter(is_data, range(len(rows))))
    first += _numbers_the_columns(rows, first)
    # Of a title, the names and a row of units: the one that has most names, or else the last.
    above = (cells for cells in map(rows.cells, reversed(range(first))) if len(cells) > width - 2)
    header = max(above, key=lambda cells: _count_names(cells, names), default=[])
    rows, faults = rows.body(first, width), {}
    try:
        table = rows.numbers(numeric)
    except NotNumbers as error:
        faults = error.faults
        table = rows.numbers(numeric := [i for i in numeric if i not in faults])
    numbers = dict(zip(numeric, table.T, strict=True))
    values = [numbers[i] if i in numbers else np.array(rows.column(i)) for i in range(width)]
    # R leaves the column of row names out of the header.
    if len(header) == width - 1 > 1 and (0 not in numbers or (np.diff(numbers[0]) == 1).all()):
        header = ["", *header]
    return Columns(header if len(header) == width else [], values, rows.column, faults)


def _count_names(cells: list[str], names: str) -> int:
    return sum(bool(re.fullmatch(names, cell.casefold())) for cell in cells)


def _is_number_like(cell: str) -> bool:
    return is_number(cell) or bool(_NUMBER_LIKE.fullmatch(cell))


def _means_numbers(cells: Sequence[str]) -> bool:
    votes = [_is_number_like(cell) for cell in cells if not _MISSING.fullmatch(cell)]
    return any(votes) and 2 * sum(votes) >= len(votes)


def _numbers_the_columns(rows: Rows, row: int) -> bool:
    """pandas heads columns that have no names with 0, 1, 2, …, which could pass for a point."""
    names = rows.cells(row)[not rows.cells(row)[0] :]
    if names != list(map(str, range(max(len(names), 2)))) or row + 1 == len(rows):
        return False
    if len(names) > 3 or not rows.cells(row)[0]:
        return True
    below = rows.last(min(len(rows) - row - 1, 20))
    has_fractions = not any(cell.lstrip("-").isdigit() for cells in below for cell in cells)
    if has_fractions and len(names) == 2:
        raise ValueError(
            f"{rows.name(row)} may be a point or a header. Write the point as 0.0 and 1.0, or "
            "the header as x and y"
        )
    return has_fractions
