"""Text files, and what to say when one cannot be read."""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

MOST_BYTES = 200 * 10**6


@contextmanager
def blaming(path: Path, wanted: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into one message that names it."""
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, csv.Error, zlib.error, *faults) as error:  # type: ignore[misc]
        raise ValueError(f"{path} gives no {wanted}: {str(error).strip()}") from None


def read_text(path: Path) -> str:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"it is over the limit of {MOST_BYTES / 1e6:.0f} MB")
    # Bytes that are not text stay visible and distinct, so that two ids never merge.
    return content.decode(json.detect_encoding(content), errors="backslashreplace")
