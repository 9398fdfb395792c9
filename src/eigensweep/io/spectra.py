"""A finite-element spectrum to and from the bytes of a cache file."""

import io

import numpy as np

from eigensweep.geometry.piecewise import MeshSpectrum


def spectrum_bytes(spectrum: MeshSpectrum) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **vars(spectrum))
    return buffer.getvalue()


def read_spectrum(content: bytes) -> MeshSpectrum:
    return MeshSpectrum(**np.load(io.BytesIO(content)))
