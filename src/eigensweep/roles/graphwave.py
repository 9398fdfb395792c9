"""GraphWave (Donnat, Zitnik, Hallac and Leskovec, 2018): roles from how a node's heat spreads."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from eigensweep.graphs.adjacency import as_adjacency
from eigensweep.graphs.ids import rows_of
from eigensweep.roles.waves import HeatWaves


def graphwave(
    graph: Any,
    scales: Any = None,
    sample_points: Any = None,
    normalization: str = "symmetric",
    *,
    nodes: Iterable[Hashable] | None = None,
) -> pd.DataFrame:
    """A row for each node, or each of `nodes`, in which nodes with like surroundings lie close.

    With Ψ = exp(−sL), it holds the real and imaginary parts of (1/n) Σ_j exp(i t Ψ_ja), for each
    scale s and sample point t.

    Parameters
    ----------
    graph : (n, n) array, sparse matrix, NetworkX graph or result of `read_graph`
        Symmetric weights that are not negative. Loops are dropped.
    scales : list of float, optional
        The times s. By default 0.5, 1, 2 and 4 over the Laplacian's mean diagonal.
    sample_points : list of float, optional
        The arguments t. By default 4, 8, …, 100.
    normalization : str
        "symmetric" or "unnormalized".
    nodes : list of ids, optional

    Returns
    -------
    DataFrame
        Indexed by node, with two columns for each s and t. Values are right to about 1e-8.

    Examples
    --------
    >>> graphwave([[0, 1], [1, 0]], scales=[1.0], sample_points=[2.0]).round(4)
       s1_t2_re  s1_t2_im
    0    0.5354    0.8338
    1    0.5354    0.8338
    """
    weights, ids = as_adjacency(graph)
    chosen = np.arange(len(ids)) if nodes is None else rows_of(ids, nodes, "nodes")
    waves = HeatWaves(weights, normalization, scales, sample_points)
    rows = waves.embedding(chosen)
    index = pd.Index([ids[row] for row in chosen.tolist()], tupleize_cols=False)
    return pd.DataFrame(rows, index=index, columns=waves.names, copy=False)
