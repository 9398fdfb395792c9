"""What all readers share: the limits, a file's text, and the words for a fault or a count."""

import gzip
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

MOST_BYTES = 200 * 10**6
MOST_ROWS = 20 * 10**6
MOST_CELLS = 200 * 10**6
FORMATS = {
    "graph": "edge lists and adjacency tables (text, xlsx, parquet), GML, GraphML, GEXF, Pajek, "
    "Matrix Market and SciPy's .npz",
    "labels": "tables (text, xlsx, parquet)",
    "points": "tables (text, xlsx, parquet), .npy, SciPy's .npz, PLY, OBJ, OFF, STL and PCD",
    "domain": "WKT, GeoJSON, shapefiles, airfoil .dat and tables of vertices (text, xlsx, parquet)",
}


class UnknownFormat(ValueError):
    """The file is binary or markup of a kind that no reader here knows."""


@contextmanager
def reading(path: Path, wanted: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one message that names it."""
    try:
        yield
    except UnknownFormat:
        cause = f"this format is not read. Those that are: {FORMATS[wanted]}"
    except RecursionError:
        cause = "it is nested too deeply"
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror or error}") from None
    except ValueError as error:
        cause = str(error)
    except Exception as error:  # a library may fail in any way on a damaged file
        cause = f"it is damaged, or not what its name says ({type(error).__name__}: {error})"
    else:
        return
    raise ValueError(f"{path} gives no {wanted}: {' '.join(cause.split())[:600]}") from None


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path, size: int = MOST_BYTES + 1) -> bytes:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    if path.stat().st_size <= MOST_BYTES:
        with opener(path, "rb") as file:
            if len(content := file.read(size)) <= MOST_BYTES:
                return content
    raise ValueError(f"it is over the limit of {MOST_BYTES / 1e6:.0f} MB")


def read_text(path: Path, size: int = MOST_BYTES + 1) -> str:
    """With one kind of line ending, and one spelling of each accented letter."""
    content = read_bytes(path, size)
    # Bytes that are not text stay visible and distinct, so that two ids never merge.
    text = content.decode(json.detect_encoding(content), errors="backslashreplace").rstrip("\0\x1a")
    if re.search(r"[\0-\x08\x0e-\x19]|\A%PDF-", text[:4096]):
        raise UnknownFormat
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def require_size(rows: int, columns: int = 1) -> None:
    """For the size that a file declares, before anything is allocated for it."""
    if rows > MOST_ROWS or rows * columns > MOST_CELLS:
        raise ValueError(
            f"it declares {rows:,} × {columns:,} values, and the limits are {MOST_ROWS:,} rows "
            f"and {MOST_CELLS:,} values"
        )


def require_small_archive(path: Path, most: int = MOST_BYTES) -> None:
    with zipfile.ZipFile(path) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > most:
            raise ValueError(
                f"it unpacks to {size / 1e6:,.0f} MB, over the limit of {most / 1e6:,.0f} MB"
            )


def sparse_shape(path: Path) -> list[int]:
    """The shape that one of SciPy's .npz files declares."""
    require_small_archive(path, most=8 * MOST_CELLS)
    with np.load(path) as arrays:
        if "format" not in arrays:
            raise UnknownFormat
        return arrays["shape"].tolist()


def counted(count: Any, noun: str, rest: str = "") -> str:
    """Such as "12 loops dropped"; empty for none."""
    plural = "vertices" if noun == "vertex" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural} {rest}".strip() if count else ""


def listed(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"`{' '.join(name[:40].split())}`" for name in names[:most]) + more


def unused(names: Sequence[str]) -> str:
    return f"not used: {listed(names)}" if names else ""


def summary(*parts: str) -> str:
    return "; ".join(filter(None, parts))
