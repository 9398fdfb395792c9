"""The files in which a study is stored.

Format version 1 has `study.json` and the tables. Version 2 adds `data.zip`, with an exact copy of
each CSV table and the arrays that figures need, so that nothing depends on a file that people edit.
"""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigensweep import __version__
from eigensweep.io.arrays import array_bytes, read_arrays
from eigensweep.io.tables import csv, parquet, read_csv, read_parquets
from eigensweep.places import RECORD

FORMAT_VERSION = 2
DATA = "data.zip"
Arrays = dict[str, np.ndarray]


def study_files(
    config: dict[str, Any], tables: Mapping[str, pd.DataFrame], arrays: Mapping[str, Arrays]
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each. `tables` are by the name of their CSV or parquet file."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, table in tables.items():
            yield name, csv(table) if name.endswith(".csv") else parquet(table)
            if name.endswith(".csv"):
                archive.writestr(zipfile.ZipInfo(f"{Path(name).stem}.parquet"), parquet(table))
        for name, group in arrays.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.npz"), array_bytes(group))
    yield DATA, data.getvalue()
    record = {"format_version": FORMAT_VERSION, "package_version": __version__, "config": config}
    yield RECORD, json.dumps(record, indent=2).encode() + b"\n"


def read_record(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version = record["format_version"]
    except (OSError, ValueError, KeyError, TypeError):
        raise ValueError(f"{folder} is not a study's folder: it has no valid {RECORD}") from None
    if version > FORMAT_VERSION:
        raise ValueError(f"{folder} has format version {version}. Upgrade eigensweep to read it")
    return record


def _archived(folder: Path) -> list[str]:
    if not (folder / DATA).exists():
        return []
    with zipfile.ZipFile(folder / DATA) as archive:
        return archive.namelist()


def _member(folder: Path, name: str) -> bytes:
    with zipfile.ZipFile(folder / DATA) as archive:
        return archive.read(name)


def table_names(folder: Path) -> list[str]:
    files = [*map(Path, _archived(folder)), *folder.iterdir()]
    return sorted({file.stem for file in files if file.suffix in (".csv", ".parquet")})


def read_table(folder: Path, name: str) -> pd.DataFrame:
    if (file := f"{name}.parquet") in _archived(folder):
        return read_parquets([_member(folder, file)])
    if (folder / file).exists():
        return read_parquets([(folder / file).read_bytes()])
    return read_csv(folder / f"{name}.csv")


def read_group(folder: Path, name: str) -> Arrays:
    if f"{name}.npz" not in _archived(folder):
        raise ValueError(f"{folder} has no {DATA} with the {name} to draw. Run its config again")
    return read_arrays(_member(folder, f"{name}.npz"))
