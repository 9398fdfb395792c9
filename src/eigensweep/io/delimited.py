"""Delimited text as people save or type it. Arrow splits the cells; this finds the layout."""

import csv
import re
import statistics
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow

from eigensweep.io.columns import Table, is_number
from eigensweep.io.files import UnknownFormat, counted
from eigensweep.io.headers import (
    Row,
    count_names,
    find_header,
    numeric_columns,
    occurs,
    settle_word_header,
)

# XML and HTML, JSON, DOT, the formats of UCINET, GUESS, VTK and DIMACS, and a Git LFS pointer.
_MARKUP = re.compile(
    r"""\s*(<[?!]|<\w[^<]*(/>|</|>\s*\n\s*<\w+[^<]*(/>|</))|\{\s*"[^"]*"\s*:|\[\s*[\[{]"""
    r"|((//|#).*\s+)*(strict\s+)?(di)?graph\b[^\n,]*\s*\{\s|dl\s+n\s*=|nodedef>|# vtk "
    r"|(c\b.*\n)*p [a-z]+ \d+ \d+\s+[ace] |version https://git-lfs)",
    re.IGNORECASE,
)
# A mark and then a space begins a comment. With no space it may also begin an id.
_COMMENT = re.compile(r"\n[ \t]*(?:#+|%+|//+)(?: .*|(?=\n))")
_MARKED = re.compile(r"\n[ \t]*(?!#(?:N/A|[A-Z/0]+[!?]|[0-9a-fA-F]{6}\b))(?:#|%|//).*")
_EMPTY = re.compile(r"""\n(?:[ \t,;|\xa0]|""|'')+(?=\n)""")
_QUOTED_COMMENT = re.compile(r'\n"(?:#|%|//) [^"\n]*"[,;\t]*(?=\n)')
# How NetworkX ends a line with the edge's attributes, and writes a node that is a tuple.
ATTRIBUTES = r"""\{(?:['"].*)?\}$"""
_TUPLE = r"\((?:[^()\n]|\([^()\n]*\))*\)"


class _Ragged(ValueError):
    """A row has too few cells or too many."""


def parse_table(text: str, names: str) -> Table:
    """`names` matches the column names to expect in a header."""
    if _MARKUP.match(text[:4096]):
        raise UnknownFormat
    # Lines are blanked and never removed, so that each keeps its number.
    text = _QUOTED_COMMENT.sub("\n", _EMPTY.sub("\n", f"\n{text}\n"))
    lines = enumerate(_head(text).split("\n"))
    remarks = [(place, line) for place, line in lines if line.lstrip().startswith(("#", "%", "//"))]
    text = _quote_literals(_COMMENT.sub("\n", text))
    if text.isspace():
        raise ValueError("it is empty")
    separator = _separator(_head(text))
    try:
        return _parse(text, separator, remarks, names)
    except _Ragged as fault:
        # Some lines may end in a separator or a comment, and people mix tabs with spaces.
        with suppress(_Ragged):
            trimmed = re.sub(rf"[ \t]# .*|(?<![{separator} ])[{separator} ]+(?=\n)", "", text)
            return _parse(trimmed, separator, remarks, names)
        if separator == "\t":
            with suppress(_Ragged):
                table = _parse(text, " ", remarks, names)
                table.notes.append("both tabs and spaces taken to separate cells")
                return table
        raise fault from None


def _head(text: str) -> str:
    """Enough whole lines to tell the layout from, however long they are."""
    lines = re.compile(r"(?:\s*.+){0,30}").match(text, 2**15)
    return text[: lines.end() + 1] if lines else text


def _quote_literals(text: str) -> str:
    last = text[-4096:].rstrip().rpartition("\n")[2]
    patterns = [ATTRIBUTES] if re.search(ATTRIBUTES, last) else []
    patterns += [_TUPLE] if re.match(rf"(?=\([^)]*,){_TUPLE}.\(", last) else []
    if not patterns:
        return text
    whole = pa.scalar(text.replace('"', "'"))
    return pc.replace_substring_regex(whole, f"(?m){'|'.join(patterns)}", r'"\0"').as_py()


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    """Slow, and so only for the first rows and for naming a line."""
    lines = (match[0] for match in re.finditer(r".*\n|.+", text))
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 0
    try:
        for cells in reader:
            if cells:
                yield Row(line, [cell.strip() for cell in cells], separator)
            line = reader.line_num
    except csv.Error:
        raise ValueError(
            f"line {line} opens a quote that does not close, or has a huge cell"
        ) from None


def _spaced(text: str, separator: str) -> str:
    """Without the blanks that Arrow would take for cells, or for part of one."""
    if separator != " ":
        return text.replace(f'{separator} "', f'{separator}"')
    text = text.replace("\t", " ").replace("\xa0", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n")


def _typical(rows: list[Row]) -> list[list[str]]:
    """The last rows that have the commonest number of cells."""
    width = statistics.mode(len(row.cells) for row in reversed(rows[-50:]))
    return [row.cells for row in rows[-50:] if len(row.cells) == width]


def _separator(head: str) -> str:
    """One that splits rows into numbers, or else the one that splits them most evenly."""

    def merit(separator: str) -> tuple[bool, float]:
        try:
            rows = _typical(list(_rows(_spaced(head, separator), separator)))
        except ValueError:
            return False, 0
        if len(rows[0]) == 1:
            return False, 0
        even = len(rows) - 0.9 * sum('"' in "".join(cells) for cells in rows)
        # Spaces also occur in titles and ids, so they must do clearly better than the others.
        return all(map(is_number, rows[-1])), even * (0.6 if separator == " " else 1)

    words = head.split()
    commas_are_decimal = merit(" ")[1] and all(
        is_number(word) for word in words[-100:] if "," in word
    )
    return max(";\t| " if commas_are_decimal else ";\t|, ", key=merit)


def _parse(text: str, separator: str, remarks: list[tuple[int, str]], names: str) -> Table:
    text, note = _settle_marked(_spaced(text, separator), separator, names)
    rows = list(_rows(_head(text), separator))
    comments = [
        row._replace(line=line)
        for line, remark in remarks[-200:]
        for row in _rows(_spaced(f"\n{remark.lstrip().lstrip('#%/ ')}\n", separator), separator)
    ]
    typical = _typical(rows)
    header, first = find_header(rows, typical, comments, names)
    width, start = len(typical[0]), rows[first].line
    columns = _columns(text, separator, start, width)

    # A line above the table is no title if it has only numbers, or names what the table lists.
    titles = [row for row in rows[:first] if row is not header]
    for row in titles:
        words = " ".join(row.cells).split()
        if all(map(is_number, words[: max(width, 2)])) or (
            len(words) <= width and occurs([w for w in words[:2] if not is_number(w)], columns[:2])
        ):
            raise _Ragged(f"{row} does not have {width} cells as the others do")

    def row_name(place: int) -> str:
        below = (row for row in _rows(text, separator) if row.line >= start)
        return str(next(islice(below, place, None)))

    cells = header.cells if header else []
    cells = [""] * (len(cells) == width - 1 > 0) + cells  # R gives its row names no heading
    is_blank = [
        not any(cells[i : i + 1]) and not pc.max(pc.binary_length(column)).as_py()
        for i, column in enumerate(columns)
    ]
    table = Table(
        [cell for cell, blank in zip(cells, is_blank, strict=False) if not blank],
        [column for column, blank in zip(columns, is_blank, strict=True) if not blank],
        row_name,
        [note, counted(len(titles), "line", "above the table skipped")],
        decimal_commas=separator == ";",
    )
    if not table.columns:
        raise ValueError("it is empty")
    settle_word_header(table, names)
    return table


def _settle_marked(text: str, separator: str, names: str) -> tuple[str, str]:
    """Lines such as `#red blue` are comments, unless they have the form of the table's rows."""
    if not (marked := [match[0] for match in islice(_MARKED.finditer(text), 5000)]):
        return text, ""
    typical = _typical(list(_rows(_head(text), separator)))
    numeric = numeric_columns(typical)
    alike = [
        row
        for line in marked
        for row in _rows(line, separator)
        if len(row.cells) == len(typical[0]) and all(is_number(row.cells[i]) for i in numeric)
    ]
    starts = sum(bool(_MARKED.match(f"\n{cells[0]}")) for cells in typical)
    if alike and (
        2 * starts > len(typical) or any(f"{separator}{row.cells[0]}" in text for row in alike[:20])
    ):
        return text, ""
    for row in alike:
        if count_names(row.cells, names) < 2:
            line = text.count("\n", 0, text.index(row.cells[0]))
            raise ValueError(
                f"{row._replace(line=line)} may be a comment or a row. Put a space after "
                f"{row.cells[0][0]} in a comment, or quotes round an id"
            )
    text, count = _MARKED.subn("\n", text)
    if text.isspace():
        raise ValueError("it has only comments")
    return text, counted(count, "line", "taken for comment")


def _columns(text: str, separator: str, start: int, width: int) -> list[pa.ChunkedArray]:
    """The cells from line `start` on, as text."""
    content, names = text.encode(), list(map(str, range(width)))
    offset = sum(len(match[0]) for match in islice(re.finditer(rb".*\n", content), start))
    has_quotes = b'"' in content
    try:
        batches = arrow.open_csv(
            pa.py_buffer(content).slice(offset),
            arrow.ReadOptions(column_names=names, block_size=2**22, use_threads=False),
            arrow.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        # Batch by batch, so that the cells are never held twice.
        parts = [[pc.utf8_trim_whitespace(cells) for cells in batch.columns] for batch in batches]
    except pa.ArrowInvalid:
        for row in _rows(text, separator):
            if row.line >= start and len(row.cells) != width:
                raise _Ragged(f"{row} does not have {width} cells as the others do") from None
        raise
    columns = [pa.chunked_array(chunks) for chunks in zip(*parts, strict=True)]
    if has_quotes and len(columns[0]) != len(
        re.findall(rb"\n(?=.)", memoryview(content)[offset - 1 :])
    ):
        for _ in _rows(text, separator, strict=True):  # Arrow lets a stray quote swallow lines
            pass
    return columns
