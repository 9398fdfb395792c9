"""The embedding of a graph's nodes, a share at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from eigensweep.roles.waves import HeatWaves


def shares(
    weights: sparse.csr_array, parameters: dict[str, Any]
) -> Callable[[int], dict[str, np.ndarray]]:
    """From a share's number to its columns."""
    options = (parameters[key] for key in ("normalization", "scales", "sample_points"))
    waves, length = HeatWaves(weights, *options), parameters["nodes"]

    def share(number: int) -> dict[str, np.ndarray]:
        nodes = np.arange(number * length, min((number + 1) * length, waves.size))
        return dict(zip(waves.names, waves.embedding(nodes).T, strict=True))

    return share
