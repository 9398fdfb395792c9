"""Reading a large edge list, against the least that pandas must do to number its nodes."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import Row, best_time, overhead
from eigensweep.io.graphs import read_graph

EDGES, NODES = 2_000_000, 200_000


def pandas_edges(path: Path, separator: str) -> np.ndarray:
    table = pd.read_csv(path, sep=separator, dtype={"source": str, "target": str})
    return pd.factorize(pd.concat([table["source"], table["target"]]))[0]


def reading_suite() -> Iterator[Row]:
    ends = np.random.default_rng(0).integers(NODES, size=(EDGES, 2))
    names = np.array([f"user{number}" for number in range(NODES)], dtype=object)
    table = pd.DataFrame(names[ends], columns=["source", "target"])
    weighted = table.assign(weight=(1 + ends.sum(axis=1) % 1000) / 8)
    cases = {"CSV": (table, ","), "weighted, with spaces": (weighted, " ")}
    with TemporaryDirectory() as folder:
        for case, (edges, separator) in cases.items():
            edges.to_csv(path := Path(folder, "edges.txt"), sep=separator, index=False)
            ours = best_time(lambda: read_graph(path), budget=4)
            least = best_time(lambda s=separator: pandas_edges(path, s), budget=4)
            yield overhead(
                f"2 million edges, text ids, {case}", ours, "`read_csv`, `factorize`", least
            )
