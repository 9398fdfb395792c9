"""From the ids by which a user names nodes to their rows."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np


def rows_of(ids: Sequence[Hashable], wanted: Iterable[Hashable], name: str) -> np.ndarray:
    """`name` is the argument that held them."""
    rows, found = {node: row for row, node in enumerate(ids)}, []
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        raise ValueError(f"{name} must be a list of nodes, not {wanted!r}")
    for node in wanted:
        if not isinstance(node, Hashable) or node not in rows:
            hint = f". Its ids are text, such as {str(node)!r}" * (str(node) in rows)
            raise ValueError(f"{name} has {node!r}, which is not in the graph{hint}")
        found.append(rows[node])
    return np.array(found, dtype=int)
