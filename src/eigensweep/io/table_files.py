"""The one reader of tables, for edges, labels, points and vertices: text, a workbook or parquet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from eigensweep.io.columns import Table
from eigensweep.io.delimited import parse_table
from eigensweep.io.files import (
    UnknownFormat,
    listed,
    read_text,
    require_size,
    require_small_archive,
    suffix,
)
from eigensweep.io.headers import take_header

BINARY_TABLES = (".parquet", ".xlsx", ".xlsm", ".xls", ".ods")
# Text that splits into cells, and yet is no table.
_OTHER_TEXT = re.compile(
    r"\.(adjlist|lgl|tgf|metis|[gs]6|gml|paj|mtx|obj|off|ply|stl|pcd|msh|(lib)?svm|ya?ml|toml|md|rtf)"
)


def read_table(path: Path, names: str, given: Iterable[str] = (), text: str | None = None) -> Table:
    """`names` matches the names to expect in a header, and `given` are columns that the user named.

    A caller that has read the file's text already passes it.
    """
    if suffix(path) == ".parquet":
        return _parquet(path)
    if _OTHER_TEXT.fullmatch(suffix(path)):
        raise UnknownFormat
    notes: list[str] = []
    if suffix(path) in BINARY_TABLES:
        text, notes = _largest_sheet(path)
    table = parse_table(read_text(path) if text is None else text, names)
    table.notes += notes
    first = {column[0].as_py().casefold() for column in table.columns}
    if (
        not table.header
        and len(table) > 1
        and first & {g.casefold() for g in given if g and not g.isdigit()}
    ):
        take_header(table)
    return table


def _largest_sheet(path: Path) -> tuple[str, list[str]]:
    """As text, so that titles and headers follow the same rule."""
    from python_calamine import CalamineWorkbook

    if suffix(path) != ".xls":
        require_small_archive(path)
    book = CalamineWorkbook.from_path(path)
    sheet = max(map(book.get_sheet_by_name, book.sheet_names), key=lambda s: s.height * s.width)
    require_size(sheet.total_height + 1, sheet.total_width + 1)
    csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n").writerows(
        [repr(cell).removesuffix(".0") if isinstance(cell, float) else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    others = [name for name in book.sheet_names if name != sheet.name]
    note = f"sheet {listed([sheet.name])}, not {listed(others)}" if others else ""
    return unicodedata.normalize("NFC", text.getvalue()), [note]


def _parquet(path: Path) -> Table:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(path)
    require_size(file.metadata.num_rows, file.metadata.num_columns)
    stored = file.read()
    if not stored.num_rows:
        raise ValueError("it is empty")
    header = [re.sub(r"__index_level_\d+__", "", name) for name in stored.column_names]
    header = [unicodedata.normalize("NFC", name) for name in header]
    table = Table(header, list(map(_plain, header, stored.columns)))
    match (stored.schema.pandas_metadata or {}).get("index_columns"):
        case [str(name), *_] if name in stored.column_names:
            table.index = stored.column_names.index(name)
        case [{"start": start, "stop": stop, "step": step, "name": name}] if name or start:
            # pandas stores evenly spaced ids as their bounds alone.
            if len(ids := range(start, stop, step)) == len(table):
                table.index, table.header = len(header), [*header, str(name or "")]
                table.columns.append(pa.chunked_array([ids]))
    return table


def _plain(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, or else text."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    if pa.types.is_nested(column.type):
        raise ValueError(f"column {name!r} holds lists or records. Give each value a column")
    text = column.cast(pa.string()).fill_null("")
    if pc.all(pc.string_is_ascii(text)).as_py():
        return text
    # Arrow's own utf8_normalize does not compose letters in older releases.
    return pa.chunked_array([[unicodedata.normalize("NFC", cell) for cell in text.to_pylist()]])
