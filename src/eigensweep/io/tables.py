"""Tables to and from the bytes of parquet and CSV files."""

import itertools
import re
from collections.abc import Iterable, Mapping
from csv import reader
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

if TYPE_CHECKING:
    import pandas as pd


# The columns that hold text in a table whose columns are not ids themselves.
_TEXT = r"id|node|label|similar_\d+|source|target|note|coordinates|domain|points"
_FORMULA = r"[=@\t\r]|[-+](?![\d.]+$)"


def parquet(table: "pd.DataFrame") -> bytes:
    """Column by column, since ids may give two of them one name."""
    return _parquet(pa.table([pa.array(column) for _, column in table.items()], list(table)))


def number_parquet(columns: Mapping[str, Any]) -> bytes:
    """A table of numbers and truth values; scalars make one row.

    Built from buffers, since `pyarrow.array` imports pandas, which costs more than 30 trials.
    """
    arrays = []
    for column in map(np.ascontiguousarray, columns.values()):
        data = np.packbits(column, bitorder="little") if column.dtype == bool else column
        kind = pa.from_numpy_dtype(column.dtype)
        arrays.append(pa.Array.from_buffers(kind, len(column), [None, pa.py_buffer(data)]))
    return _parquet(pa.Table.from_arrays(arrays, names=list(columns)))


def _parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # Eigenvectors neither repeat nor compress, and a one-row file is mostly its footer.
    options = {"use_dictionary": False, "write_statistics": False, "store_schema": False}
    pq.write_table(table, sink, compression="none", **options)
    return sink.getvalue().to_pybytes()


def read_parquets(files: Iterable[bytes]) -> "pd.DataFrame":
    tables = [pq.ParquetFile(pa.BufferReader(file)).read(use_threads=False) for file in files]
    return _frame(pa.concat_tables(tables))


def _frame(table: pa.Table) -> "pd.DataFrame":
    """Arrow would give columns of one name one type."""
    numbered = table.rename_columns(list(map(str, range(table.num_columns))))
    return numbered.to_pandas().set_axis(table.column_names, axis=1)


def csv(table: "pd.DataFrame") -> bytes:
    """Arrow writes numbers ten times as fast as pandas, with the same digits."""
    import pyarrow.csv

    columns = [
        pa.array(column.map(_inert) if column.dtype.kind == "O" else column)
        for _, column in table.items()
    ]
    names, sink = list(map(_inert, table)), pa.BufferOutputStream()
    sink.write(table[:0].to_csv(index=False, header=names, lineterminator="\n").encode())
    options = pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.table(columns, names=names), sink, options)
    return sink.getvalue().to_pybytes()


def _inert(cell: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and re.match(_FORMULA, cell)
    return f"'{cell}" if is_formula else cell


def read_csv(path: Path) -> "pd.DataFrame":
    """The reverse of `csv`."""
    from pyarrow import csv as arrow

    def as_typed(cell: str) -> str:
        return re.sub(f"^'(?={_FORMULA})", "", cell)

    with path.open(newline="", encoding="utf-8") as file:
        header, *first = itertools.islice(reader(file), 2)
    is_matrix = header[0] == "node" and [row[0] for row in first] == header[1:2]
    text = [0] if is_matrix else [i for i, name in enumerate(header) if re.fullmatch(_TEXT, name)]
    names = list(map(str, range(len(header))))
    table = arrow.read_csv(
        path,
        arrow.ReadOptions(column_names=names, skip_rows_after_names=1, block_size=2**24),
        arrow.ParseOptions(newlines_in_values=True),
        arrow.ConvertOptions(column_types={names[i]: pa.string() for i in text}),
    ).to_pandas()
    for place, name in enumerate(names):
        if place in text:
            table[name] = table[name].map(as_typed)
        elif table[name].isna().all():
            table[name] = np.nan
    return table.set_axis(list(map(as_typed, header)), axis=1)
