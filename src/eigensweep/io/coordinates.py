"""A text table of coordinates: a polygon's vertices, or points."""

import re
import statistics
from dataclasses import dataclass

import numpy as np

from eigensweep.io.rows import Rows, is_number, split_rows


@dataclass(frozen=True)
class CoordinateTable:
    header: list[str]
    """Empty if there is none."""
    columns: list[np.ndarray]
    """Numbers where a column holds numbers, and else text."""
    rows: Rows


def coordinate_table(text: str) -> CoordinateTable:
    """The columns below any title and header."""
    rows = split_rows(text)
    if re.fullmatch(r"(grand )?(total|sum|mean|average)s?:?", rows.cells(-1)[0].casefold()):
        raise ValueError(f"{rows.name(-1)} looks like a summary and not a point. Remove it")
    width = statistics.mode(map(len, rows.last(20)[::-1]))
    sample = [cells for cells in rows.last(20) if len(cells) == width]
    numeric = [
        i for i in range(width) if 2 * sum(is_number(cells[i]) for cells in sample) > len(sample)
    ]
    if not numeric:
        raise ValueError(f"{rows.name(-1)} is not a row of coordinates")

    def is_data(row: int) -> bool:
        """A row with a slip or a gap is data too: as a header, it would vanish unnoticed."""
        cells = rows.cells(row)
        return all(map(is_number, cells)) or (
            len(cells) == width and any(is_number(cells[i]) for i in numeric)
        )

    first = next(filter(is_data, range(len(rows))))
    first += _numbers_the_columns(rows, first)
    header, rows = rows.cells(first - 1) if first else [], rows.body(first, width)
    numbers = dict(zip(numeric, rows.numbers(numeric).T, strict=True))
    columns = [numbers[i] if i in numbers else np.array(rows.column(i)) for i in range(width)]
    # R leaves the column of row names out of the header.
    if len(header) == width - 1 > 1 and (0 not in numbers or (np.diff(numbers[0]) == 1).all()):
        header = ["", *header]
    return CoordinateTable(header if len(header) == width else [], columns, rows)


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
