"""The tables of a kernels study."""

import numpy as np
import pandas as pd

from eigensweep.graphs.adjacency import NamedGraph
from eigensweep.io.study_folder import Arrays

MATRICES = ("forest", "correlation", "forest_distances", "generalized_distances")
GAPS = ("from_hops", "from_resistance", "from_scaled_resistance")


def kernel_tables(
    graph: NamedGraph, solved: dict[float, Arrays], limits: Arrays
) -> dict[str, pd.DataFrame]:
    """From the matrices of each β, and those that span all β."""
    lists = {
        f"{name}.csv": pd.concat(
            list_table(graph.ids, each, name).assign(beta=beta) for beta, each in solved.items()
        )
        for name in ("nearest", "missing_links")
    }
    lists["edge_resistances.csv"] = list_table(graph.ids, limits, "edge_resistances")
    if "resistance" not in limits:
        return lists
    tables = lists | {
        f"{name}.csv": matrix_table(graph.ids, {beta: each[name] for beta, each in solved.items()})
        for name in MATRICES
    }
    edges, scores = zip(*(recovery_tables(graph, *item) for item in solved.items()), strict=True)
    gaps = dict(zip(GAPS, limits["gaps"].T, strict=True))
    return tables | {
        "resistance.csv": matrix_table(graph.ids, {0: limits["resistance"]}),
        "edges.csv": pd.concat(edges),
        "scores.csv": pd.concat(scores),
        "limits.csv": pd.DataFrame({"beta": limits["betas"], **gaps}),
    }


def list_table(ids: list[str], solved: Arrays, name: str) -> pd.DataFrame:
    columns = {key.split("/")[1]: solved[key] for key in solved if key.startswith(f"{name}/")}
    named = {end: np.array(ids)[columns[end]] for end in ("source", "target")}
    return pd.DataFrame(columns | named)


def matrix_table(ids: list[str], matrices: dict[float, np.ndarray]) -> pd.DataFrame:
    """Rows and columns by node id. Several matrices are stacked, with their β in a last column."""
    table = pd.DataFrame(np.vstack(list(matrices.values())), columns=ids)
    table.insert(0, "node", ids * len(matrices), allow_duplicates=True)
    if len(matrices) > 1:
        table.insert(
            table.shape[1], "beta", np.repeat(list(matrices), len(ids)), allow_duplicates=True
        )
    return table


def recovery_tables(
    graph: NamedGraph, beta: float, solved: dict[str, np.ndarray]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges that the threshold keeps, and one row of scores."""
    first, second = np.nonzero(np.triu(solved["recovered"]))
    ids, is_edge = np.array(graph.ids), graph.weights[first, second] > 0
    correlations = solved["correlation"][first, second]
    edges = {
        "source": ids[first],
        "target": ids[second],
        "correlation": correlations,
        "in_graph": is_edge,
    }
    scores = {
        "beta": beta,
        "threshold": correlations.min(),
        "kept": len(first),
        "edges": graph.weights.nnz // 2,
    }
    scores |= {"precision": is_edge.mean(), "recall": is_edge.sum() / scores["edges"]}
    return pd.DataFrame(edges).assign(beta=beta), pd.DataFrame([scores])
