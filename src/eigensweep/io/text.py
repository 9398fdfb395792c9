"""Text files, and tables as people save or type them."""

import csv
import gzip
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

MOST_BYTES = 200 * 10**6
_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\d+,\d+|\.\d+)([eE][+-]?\d+)?")
# What a spreadsheet leaves in a broken cell, which must not pass for a comment.
_CELL_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
# Such as 1,234: a decimal in one country and a thousand in another.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@contextmanager
def blaming(path: Path, wanted: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one message that names it."""
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, *faults) as error:  # type: ignore[misc]
        raise ValueError(f"{path} gives no {wanted}: {str(error).strip()}") from None


def read_text(path: Path) -> str:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"it is over the limit of {MOST_BYTES / 1e6:.0f} MB")
    # Bytes that are not text stay visible and distinct, so that two ids never merge.
    return content.decode(json.detect_encoding(content), errors="backslashreplace")


class Row(NamedTuple):
    number: int
    line: str
    cells: list[str]
    separator: str

    def __str__(self) -> str:
        return f"line {self.number}, {self.line[:60]!r},"


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def split_rows(text: str) -> list[Row]:
    """The cells of each line that is neither blank nor a comment."""
    # Where # starts a later cell too, it belongs to the ids.
    comment = r"(#\s|#$|%|//)" if re.search(r"[ \t,;|]#\w+\s*$", text, re.MULTILINE) else "(#|%|//)"
    lines = [
        (number, line.strip())
        for number, line in enumerate(text.splitlines(), start=1)
        if line.strip(" \t\xa0,;|\"'")
        and (not re.match(comment, start := line.lstrip(' \t"')) or _CELL_ERROR.match(start))
    ]
    if not lines:
        raise ValueError("it is empty")

    def merit(separator: str) -> tuple[bool, int]:
        """Whether the last line, which is data, splits into numbers; then how regular it all is."""
        sample = [_cells(line, separator) for _, line in lines[-50:]]
        width = len(sample[-1])
        alike = sum(len(cells) == width > 1 for cells in sample)
        return width > 1 and all(map(is_number, sample[-1])), alike

    numeric = (s for s in ";\t| ," if merit(s)[0])  # a comma last, since it may be a decimal sign
    separator = next(numeric, None) or max(";\t|, ", key=merit)
    return [Row(number, line, _cells(line, separator), separator) for number, line in lines]


def _cells(line: str, separator: str) -> list[str]:
    line = line[:100_000].replace("\0", "")
    if separator == " ":
        line = " ".join(line.split())
    cells = line.split(separator)
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "))
    cells = [cell.strip() for cell in cells]
    filled = [place for place, cell in enumerate(cells) if cell] or [0]
    return cells[filled[0] : filled[-1] + 1]


def to_numbers(rows: list[Row], columns: Sequence[int]) -> np.ndarray:
    cells = [row.cells[column] for row in rows for column in columns]
    for place in (i for i, cell in enumerate(cells) if not is_number(cell)):
        raise ValueError(f"{rows[place // len(columns)]} has {cells[place][:30]!r} for a number")
    commas = [cell for cell in cells if "," in cell]
    if commas and rows[0].separator != ";" and all(map(_GROUPED.fullmatch, commas)):
        raise ValueError(f"{commas[0]!r} may be a decimal or thousands. Write it without the comma")
    values = [float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) for cell in cells]
    return np.reshape(values, (len(rows), -1))


@dataclass(frozen=True)
class NumberTable:
    header: list[str]
    """The line above the numbers, split like them; empty if there is none."""
    rows: np.ndarray


def number_table(text: str) -> NumberTable:
    """Rows of two or more numbers, below any title and header."""
    rows = split_rows(text)
    width = len(rows[-1].cells)
    if width < 2 or not any(map(is_number, rows[-1].cells)):
        raise ValueError(f"{rows[-1]} is not a row of numbers")
    first = next(i for i, row in enumerate(rows) if _starts_data(row.cells, width))
    for row in (row for row in rows[first:] if len(row.cells) != width):
        raise ValueError(f"{row} is not a row of {width} numbers")
    return NumberTable(
        rows[first - 1].cells if first else [], to_numbers(rows[first:], range(width))
    )


def _starts_data(cells: list[str], width: int) -> bool:
    """A row with a slip or a gap is data too: as a header, it would vanish unnoticed."""
    return all(map(is_number, cells)) or (len(cells) == width and any(map(is_number, cells)))
