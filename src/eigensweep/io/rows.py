"""The rows of a table as people save or type it."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\d+,\d+|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Such as 1,234: a decimal in one country and a thousand in another.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# What a spreadsheet leaves in a broken cell, which must not pass for a comment.
_CELL_ERROR = r"#(N/A|[A-Z/0]+[!?])"


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


class NotNumbers(ValueError):
    def __init__(self, faults: dict[int, str]) -> None:
        super().__init__(next(iter(faults.values())))
        self.faults = faults


@dataclass(frozen=True)
class Rows:
    """Each row stays one string until it is asked for, which keeps a large file quick and small."""

    tabbed: list[str]
    """The rows, with a tab between cells."""
    places: list[int]
    """Of the rows in `lines`."""
    lines: list[str]
    separator: str

    def __len__(self) -> int:
        return len(self.tabbed)

    def cells(self, row: int) -> list[str]:
        return _cells(self.tabbed[row])

    def name(self, row: int) -> str:
        return f"line {self.places[row] + 1}, {self.lines[self.places[row]].strip()[:60]!r},"

    def last(self, count: int) -> list[list[str]]:
        return list(map(_cells, self.tabbed[-count:]))

    def spread(self, count: int) -> list[list[str]]:
        return list(map(_cells, self.tabbed[:: -(len(self) // count + 1)]))

    def body(self, first: int, width: int) -> "Rows":
        """The rows from `first` on, which must all have this many cells."""
        for row in range(first, len(self)):
            if self.tabbed[row].count("\t") != width - 1:
                raise ValueError(f"{self.name(row)} does not have {width} cells as the others do")
        return replace(self, tabbed=self.tabbed[first:], places=self.places[first:])

    def column(self, place: int) -> list[str]:
        return [row.split("\t", place + 1)[place].strip() for row in self.tabbed]

    def numbers(self, columns: Sequence[int]) -> np.ndarray:
        plain = (row.replace(",", ".").replace("\N{MINUS SIGN}", "-") for row in self.tabbed)
        try:
            values = np.loadtxt(plain, delimiter="\t", comments=None, usecols=columns, ndmin=2)
            np.asarray_chkfinite(values)
        except ValueError:
            if faults := self._faults(columns):
                raise NotNumbers(faults) from None
            raise
        with_commas = (_cells(row) for row in self.tabbed if "," in row)
        commas = (cells[i] for cells in with_commas for i in columns if "," in cells[i])
        first = next(commas, "") if self.separator != ";" else ""
        if _GROUPED.fullmatch(first) and all(map(_GROUPED.fullmatch, commas)):
            raise ValueError(f"{first!r} may be a decimal or thousands. Write it without the comma")
        return values

    def _faults(self, columns: Sequence[int]) -> dict[int, str]:
        """Where each of these columns first holds something other than a number."""
        found: dict[int, str] = {}
        for row, cells in enumerate(map(_cells, self.tabbed)):
            for i in (i for i in columns if i not in found and not is_number(cells[i])):
                found[i] = f"{self.name(row)} has {cells[i][:30]!r} for a number"
        return found


def split_rows(text: str) -> Rows:
    """The lines that are neither blank nor a comment."""
    # Where # starts a later cell too, it belongs to the ids.
    has_tags = re.search(r"#(?<=[ \t,;|]#)\w+\s*$", text, re.MULTILINE)
    comment = r"#\s|#$|%|//" if has_tags else "#|%|//"
    is_idle = re.compile(rf"""[\s,;|"']*$|[ \t"]*(?!{_CELL_ERROR})({comment})""").match
    lines = text.replace("\0", "").splitlines()
    places = [place for place, line in enumerate(lines) if not is_idle(line)]
    if not places:
        raise ValueError("it is empty")

    def merit(separator: str) -> tuple[bool, int]:
        """Whether the last line, which is data, splits into numbers; then how regular it all is."""
        sample = [_cells(_tabbed(lines[place], separator).strip()) for place in places[-50:]]
        width = len(sample[-1])
        alike = sum(len(cells) == width > 1 for cells in sample)
        return width > 1 and all(map(is_number, sample[-1])), alike

    numeric = (s for s in ";\t| ," if merit(s)[0])  # a comma last, since it may be a decimal sign
    separator = next(numeric, None) or max(";\t|, ", key=merit)
    # Empty columns may lie left of the table.
    margin = (last := _tabbed(lines[places[-1]], separator)).removesuffix(last.lstrip())
    margin = margin.rstrip(" ")
    tabbed = [_tabbed(lines[place], separator).removeprefix(margin) for place in places]
    return Rows(tabbed, places, lines, separator)


def _tabbed(line: str, separator: str) -> str:
    if separator == " ":
        line = " ".join(line.split())
    elif separator != "\t":
        line = line.replace("\t", " ")
    if '"' not in line:
        return line.replace(separator, "\t").rstrip()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return "\t".join(cells).rstrip()


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("\t")]
