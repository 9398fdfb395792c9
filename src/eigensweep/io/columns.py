"""A table that has been read from a user's file, and its columns as text or as numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eigensweep.io.files import listed, unused

NUMBER = r"[-+−]?([0-9]+\.?[0-9]*|[0-9]+,[0-9]+|\.[0-9]+)([eEdD][+-]?[0-9]+)?"
# A number in a form that is not read, such as 1,200.5 or 12%, and a number that is missing.
NUMBER_LIKE = re.compile(rf"{NUMBER}|[-+−(]?[$€£]?\d[\d.,\s'’]*[-%)$€£]?")
MISSING = re.compile(r"|#?n/?a|nan|null|none|-?inf|[-?.]|#.*[!?]", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def means_numbers(cells: Sequence[str]) -> bool:
    """By a vote, so that a slip in a column of numbers is refused and does not make it text."""
    votes = [bool(NUMBER_LIKE.fullmatch(cell)) for cell in cells if not MISSING.fullmatch(cell)]
    return any(votes) and 2 * sum(votes) >= len(votes)


def first_row(mask: pa.ChunkedArray) -> int:
    """Where a mask is first true, or −1."""
    return pc.index(mask, True).as_py()


@dataclass
class Table:
    header: list[str]
    """Empty if there is none. A column of row names has the name ""."""
    columns: list[pa.ChunkedArray]
    row_name: Callable[[int], str] = lambda row: f"row {row + 1}"
    notes: list[str] = field(default_factory=list)
    """What was left out."""
    may_have_header: bool = False
    """Whether the first row, which is kept, looks unlike the others."""
    decimal_commas: bool = False
    index: int | None = None
    """The column that the file itself declares to name its rows."""

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def names(self) -> list[str]:
        return self.header or [str(number + 1) for number in range(len(self.columns))]

    def title(self, place: int) -> str:
        return (
            listed([self.header[place]])
            if self.header[place:] and self.header[place]
            else f"column {place + 1}"
        )

    def unused(self, places: Sequence[int]) -> str:
        if self.header or not places:
            return unused([self.header[place] for place in places])
        return (
            "not used: " + ", ".join(map(self.title, places[:8])) + " and more" * (len(places) > 8)
        )

    def find(self, name: str) -> int:
        """A column by its name, or by its number from 1."""
        names = self.names
        folded, numbers = [n.casefold() for n in names], [str(i + 1) for i in range(len(names))]
        for known, wanted in ((names, name), (folded, name.casefold()), (numbers, name)):
            if wanted in known:
                return known.index(wanted)
        raise ValueError(f"it has no column {name!r}, only {', '.join(names[:20]) or 'its ends'}")

    def named(self, pattern: str) -> list[int]:
        return [i for i, name in enumerate(self.header) if is_named(name, pattern)]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that are meant to hold numbers."""

        def holds_numbers(column: pa.ChunkedArray) -> bool:
            if not pa.types.is_string(column.type):
                return True
            filled = column if len(column) > 10**5 else column.filter(pc.not_equal(column, ""))
            rows = np.linspace(0, len(filled) - 1, min(len(filled), 30), dtype=int)
            return means_numbers([filled[row].as_py() or "" for row in rows.tolist()])

        return [place for place, column in enumerate(self.columns) if holds_numbers(column)]

    def text(self, place: int) -> pa.ChunkedArray:
        return self.columns[place].cast(pa.string()).fill_null("")

    def ids(self, place: int) -> pa.ChunkedArray:
        if (row := first_row(pc.equal(column := self.text(place), ""))) >= 0:
            raise ValueError(f"{self.row_name(row)} has an empty cell")
        return column

    def numbers(self, places: Sequence[int]) -> np.ndarray:
        """Of shape (rows, places), all finite."""
        values = np.empty((len(self), len(places)))
        unusual = []
        for slot, place in enumerate(places):
            try:
                values[:, slot] = self.columns[place].cast(pa.float64(), safe=False)
            except pa.ArrowInvalid:
                unusual.append(column := self.text(place))
                column = pc.if_else(_matches(column, NUMBER), column, "nan")
                for old, new in (",.", "−-", "De", "de"):
                    column = pc.replace_substring(column, old, new)
                values[:, slot] = pc.utf8_ltrim(column, "+").cast(pa.float64())
        if not (finite := np.isfinite(values)).all():
            row, slot = map(int, np.unravel_index(finite.argmin(), values.shape))
            cell, title = self.text(places[slot])[row].as_py(), self.title(places[slot])
            raise ValueError(f"{self.row_name(row)} has {cell[:30]!r} for a number in {title}")
        if unusual:
            self._require_no_thousands(pa.chunked_array([c for u in unusual for c in u.chunks]))
        return values

    def coordinates(self, places: Sequence[int]) -> np.ndarray:
        last = self.text(0)[-1].as_py().casefold()
        if re.fullmatch(r"(grand )?(total|sum|mean|average)s?:?", last):
            raise ValueError(
                f"{self.row_name(len(self) - 1)} looks like a summary and not a point. Remove it"
            )
        if not places:
            raise ValueError(f"{self.row_name(len(self) - 1)} is not a row of coordinates")
        return self.numbers(places)

    def _require_no_thousands(self, cells: pa.ChunkedArray) -> None:
        """1,234 is a decimal in one country and a thousand in another; so is 1.234 beside 5,6."""
        commas, points = (cells.filter(pc.match_substring(cells, sign)) for sign in ",.")
        for marked in (
            ([points] if self.decimal_commas else [commas, points]) if len(commas) else []
        ):
            if pc.all(_matches(marked, r"[+-]?[1-9]\d{0,2}[,.]\d{3}")).as_py():
                raise ValueError(
                    f"{marked[0].as_py()!r} may be a decimal or thousands. Write it without the "
                    + ("comma" if marked is commas else "point")
                )


def is_named(name: str, pattern: str) -> bool:
    """Whatever its case and separators: `FromNodeId` and `from node id` are `from_node_id`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.:-]+", "_", name).casefold()
    return bool(re.fullmatch(pattern, words))


def _matches(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")
