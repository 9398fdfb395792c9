"""Tables to and from the bytes of parquet and CSV files."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

if TYPE_CHECKING:
    import pandas as pd


class Variant(NamedTuple):
    """One combination of a study's parameters, with its rows of some stored tables."""

    choices: dict[str, Any]
    label: str
    """The swept choices in words; empty if nothing is swept."""
    tables: "list[pd.DataFrame]"


def parquet(table: "pd.DataFrame") -> bytes:
    return _parquet(pa.Table.from_pandas(table, preserve_index=False))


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
    return pa.concat_tables(tables).to_pandas()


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
    is_formula = isinstance(cell, str) and re.match(r"[=@\t\r]|[-+](?![\d.]+$)", cell)
    return f"'{cell}" if is_formula else cell


def read_table(path: Path) -> "pd.DataFrame":
    """A table that a study stored."""
    import pandas as pd

    if path.suffix == ".parquet":
        return pq.ParquetFile(path).read().to_pandas()
    return pd.read_csv(path, float_precision="round_trip")
