"""Text files, and tables of numbers as people save or type them."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

MOST_BYTES = 200 * 10**6
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\d+,\d+|\.\d+)([eE][+-]?\d+)?")
# Such as 1,234: a decimal in one country and a thousand in another.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def read_text(path: Path) -> str:
    if (size := path.stat().st_size) > MOST_BYTES:
        raise ValueError(f"it has {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB")
    content = path.read_bytes()
    return content.decode(json.detect_encoding(content), errors="replace")


@dataclass(frozen=True)
class NumberTable:
    header: list[str]
    """The line above the numbers, split like them; empty if there is none."""
    rows: np.ndarray


def number_table(text: str) -> NumberTable:
    """Rows of two or more numbers below any title and header, less blank rows and comments."""
    lines = [
        (number, line.replace("\N{MINUS SIGN}", "-").strip())
        for number, line in enumerate(text.splitlines(), start=1)
        if line.strip(" \t\xa0,;|\"'") and not line.lstrip().startswith(("#", "%", "//"))
    ]
    # The last line is data. A comma comes last, since it may be a decimal sign.
    for separator in (";", "\t", "|", " ", ","):
        if lines and _is_data(_cells(lines[-1][1], separator)):
            break
    else:
        raise ValueError(
            f"line {lines[-1][0]}, {lines[-1][1][:60]!r}, is not a row of numbers"
            if lines
            else "it is empty"
        )
    rows = [_cells(line, separator) for _, line in lines]
    first = next(i for i, row in enumerate(rows) if row and _starts_data(row, len(rows[-1])))
    for (number, line), row in zip(lines[first:], rows[first:], strict=True):
        if len(row) != len(rows[-1]) or not _is_data(row):
            raise ValueError(
                f"line {number}, {line[:60]!r}, is not a row of {len(rows[-1])} numbers"
            )
    commas = [cell for row in rows[first:] for cell in row if "," in cell]
    if commas and separator != ";" and all(map(_GROUPED.fullmatch, commas)):
        raise ValueError(f"{commas[0]!r} may be a decimal or thousands. Write it without the comma")
    values = [[float(cell.replace(",", ".")) for cell in row] for row in rows[first:]]
    return NumberTable(rows[first - 1] if first else [], np.array(values))


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    cells = [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]
    while cells and not cells[-1]:
        cells.pop()
    while cells and not cells[0]:
        cells.pop(0)
    return cells


def _is_data(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_NUMBER.fullmatch, cells))


def _starts_data(cells: list[str], width: int) -> bool:
    """A row with a slip or a gap is data too: as a header, it would vanish unnoticed."""
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
    return all(numbers) or (len(cells) == width and any(numbers))
