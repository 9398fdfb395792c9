"""The one rule for headers: a row is one if it has words above numbers, or names columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from eigensweep.io.columns import MISSING, NUMBER_LIKE, Table, is_named, is_number, means_numbers


class Row(NamedTuple):
    line: int
    cells: list[str]
    separator: str

    def __str__(self) -> str:
        return f"line {self.line}, {self.separator.join(self.cells)[:60]!r},"


def count_names(cells: Sequence[str], names: str) -> int:
    return sum(is_named(cell.lstrip("#% "), names) for cell in cells)


def numeric_columns(rows: list[list[str]]) -> list[int]:
    return [i for i, cells in enumerate(zip(*rows, strict=True)) if means_numbers(cells)]


def occurs(words: Sequence[str], columns: Sequence[pa.ChunkedArray]) -> bool:
    wanted = pa.array(words, pa.string())
    return any(pc.any(pc.is_in(column, wanted)).as_py() for column in columns)


def find_header(
    rows: list[Row], typical: list[list[str]], comments: list[Row], names: str
) -> tuple[Row | None, int]:
    """The header among the first rows or their comments, and the place of the first row of data."""
    width = len(typical[0])
    numeric = numeric_columns(typical)

    def has_numbers(row: Row) -> bool:
        """A row with a slip or a gap counts too: as a header, it would vanish unnoticed."""
        if len(row.cells) != width:
            return False
        cells = [row.cells[i] for i in numeric]
        if not any(cells):  # a spreadsheet pads its title with empty cells
            return sum(map(bool, row.cells)) > 1 or width == 1
        if any(map(NUMBER_LIKE.fullmatch, cells)) or all(map(MISSING.fullmatch, cells)):
            return True
        # Where ids alone are numbers, a word that comes again among them is one more id.
        others = (other.cells[:2] for other in rows if other.cells != row.cells)
        return numeric[-1] < 2 and any({*row.cells[:2]} & {*ids} - {""} for ids in others)

    def may_head(row: Row) -> bool:
        is_full = len(row.cells) == width and 2 * sum(map(bool, row.cells)) > width - 2
        return is_full or (len(row.cells) == width - 1 > 1 and _has_row_names(row, typical))

    first = next((i for i, row in enumerate(rows) if has_numbers(row)), len(rows) - 1)
    # A title may look like a row, but not above a row that names the columns.
    for place, row in enumerate(rows[: min(first + 4, len(rows) - 1)]):
        is_words = not any(map(is_number, row.cells))
        if may_head(row) and is_words and count_names(row.cells, names) > 1:
            if place == first and not numeric:
                break  # the rest of the table settles it
            # Below it, words in several columns of numbers are units. In one they may be a slip.
            return row, max(first, place + 1) if len(numeric) > 1 else place + 1
    # A spreadsheet's title fills its first cell alone.
    above = [
        row for row in rows[:first] if numeric and may_head(row) and any(row.cells[width > 1 :])
    ]
    if not above and first + 1 < len(rows) and _numbers_the_columns(rows[first], typical):
        return rows[first], first + 1
    # A comment is a header only by its names, as in SNAP's and NumPy's files.
    above = above or [
        row
        for row in comments
        if row.line < rows[first].line
        and len(row.cells) == width
        and count_names(row.cells, names) > 1
    ]
    return max(above, key=lambda row: count_names(row.cells, names), default=None), first


def _has_row_names(header: Row, typical: list[list[str]]) -> bool:
    """Whether a row that is one cell short heads the others, as R writes a table."""
    firsts = {cells[0] for cells in typical}
    if len(firsts) < len(typical) or any("." in cell and is_number(cell) for cell in firsts):
        return False
    # It shares no name with the rows, unless it has them all, as in a matrix.
    return len(firsts & set(header.cells)) in (0, len(firsts)) or len(header.cells) > 3


def _numbers_the_columns(row: Row, typical: list[list[str]]) -> bool:
    """Whether a row of numbers heads columns: years, a matrix's nodes, or pandas' 0, 1, 2, …"""
    corner, *rest = row.cells
    is_corner = is_named(corner, "id|name|index|sample|node")
    firsts = {cells[0] for cells in typical if cells is not row.cells}
    if not corner:
        is_corner = "" not in firsts and not any("." in c and is_number(c) for c in firsts)
    elif len(rest) > 2 and not is_number(corner):
        is_corner |= _are_years(rest[-3:]) or (len(firsts) > 2 and firsts <= set(rest))
    if is_corner and len(set(rest)) == len(rest) > 1 and any(map(is_number, rest)):
        return True
    if row.cells != list(map(str, range(max(len(row.cells), 2)))):
        return corner == "" and rest == ["0"]
    below = [cells for cells in typical if cells is not row.cells]
    has_fractions = not any(cell.lstrip("-").isdigit() for cells in below for cell in cells)
    has_fractions &= all(map(is_number, below[-1]))
    if has_fractions and len(row.cells) == 2:
        raise ValueError(
            f"{row} may be a point or a header. Write the point as 0.0 and 1.0, or the header as "
            "x and y"
        )
    return has_fractions or len(row.cells) > 3


def _are_years(cells: list[str]) -> bool:
    years = [int(cell) for cell in cells if re.fullmatch(r"(1[89]|20)[0-9]{2}", cell)]
    return len(years) == 3 and years[2] - years[1] == years[1] - years[0] in (1, 5, 10)


def paired(cells: Sequence[str]) -> tuple[str, list[int]]:
    """The stem and the places of the first two names like `gene1` and `gene2`, if there are any."""
    folded = [cell.casefold() for cell in cells]
    for place, cell in enumerate(folded):
        found = re.fullmatch(r"(\D{2,})([1a])", cell)
        if found and (other := found[1] + {"1": "2", "a": "b"}[found[2]]) in folded:
            return found[1], [place, folded.index(other)]
    return "", []


def settle_word_header(table: Table, names: str) -> None:
    """In a table of words, the first row is a header if it names columns and is unlike the rest."""
    cells = [column[0].as_py() for column in table.columns]
    if table.header or any(map(is_number, cells)):
        return
    if len(table) == 1:
        if count_names(cells, names) > 1:
            raise ValueError("it has no row below its header")
        return
    below = [column[1:] for column in table.columns]
    stem, pair = paired(cells)
    alike = rf"(?i)^{re.escape(stem)}(\d+|[a-z])$"
    if pair and any(pc.any(pc.match_substring_regex(below[i], alike)).as_py() for i in pair):
        return
    if pair or count_names(cells, names) > 1 or ("" in cells[:1] and len(cells) > 2):
        take_header(table)
    elif not re.search(r"\d", "".join(cells[:2])) and not occurs(cells[:2], below[:2]):
        some = [cell for column in below[:2] for cell in column[:1000].to_pylist()]
        table.may_have_header = len(set(some)) < len(some)


def take_header(table: Table) -> None:
    table.header = [column[0].as_py().lstrip("#% ") for column in table.columns]
    table.columns, table.may_have_header = [column[1:] for column in table.columns], False
    row_name = table.row_name
    table.row_name = lambda row: row_name(row + 1)
