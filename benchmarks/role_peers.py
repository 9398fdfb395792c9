"""Other ways to GraphWave's embedding."""

import sys
from collections.abc import Sequence
from importlib import import_module, util

import numpy as np


def dense_formula(
    weights: np.ndarray, scales: Sequence[float], times: Sequence[float]
) -> np.ndarray:
    roots = weights.sum(axis=1) ** 0.5
    values, vectors = np.linalg.eigh(np.eye(len(roots)) - weights / np.outer(roots, roots))
    heats = [vectors * np.exp(-scale * values) @ vectors.T for scale in scales]
    parts = (np.cos, np.sin)
    return np.column_stack(
        [f(t * heat).mean(axis=0) for heat in heats for t in times for f in parts]
    )


def karate_club(graph, scales: Sequence[float], times: Sequence[float]) -> None:
    # Its own __init__ imports libraries that no longer install; GraphWave needs none of them.
    if "karateclub" not in sys.modules:
        sys.modules["karateclub"] = package = util.module_from_spec(util.find_spec("karateclub"))
        sys.path.append(f"{package.__path__[0]}/node_embedding/structural")
    for scale in scales:
        options = {"sample_number": len(times), "step_size": times[1]}
        model = import_module("graphwave").GraphWave(
            heat_coefficient=scale, mechanism="approximate", **options
        )
        model.fit(graph.copy())
