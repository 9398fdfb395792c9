"""Named arrays to and from the bytes of a cache file."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse


def array_bytes(arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def read_arrays(content: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(content)))


def sparse_arrays(matrix: "sparse.csr_array") -> dict[str, np.ndarray]:
    """The same for equal matrices, however they were built."""
    matrix = matrix.sorted_indices()
    indices = {name: getattr(matrix, name).astype(np.int32) for name in ("indices", "indptr")}
    return {"data": matrix.data, **indices}


def square_matrix(arrays: dict[str, np.ndarray]) -> "sparse.csr_array":
    """The reverse of `sparse_arrays`."""
    from scipy import sparse

    shape = (len(arrays["indptr"]) - 1,) * 2
    return sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape)


def read_weights(path: Path) -> "sparse.csr_array":
    return square_matrix(read_arrays(path.read_bytes()))
