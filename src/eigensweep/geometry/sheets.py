"""Curved sheets whose flat coordinates are known, and the score against those."""

from collections.abc import Callable
from functools import partial

import numpy as np

Sheet = tuple[np.ndarray, np.ndarray]
"""Points in space, and their arc length and height."""


def _roll(size: int, rng: np.random.Generator, hole: bool = False, uneven: bool = False) -> Sheet:
    along, up = rng.random((2, 4 * size + 100))
    kept = (np.abs(along - 0.5) > 1 / 6) | (np.abs(up - 0.5) > 1 / 6) | (not hole)
    along, up = along[kept][:size], up[kept][:size]
    if uneven:
        up = (np.sqrt(1 + 24 * up) - 1) / 4  # five times as dense at the top
    angle = 1.5 * np.pi * (1 + 2 * along)
    points = np.column_stack([angle * np.cos(angle), 21 * up, angle * np.sin(angle)])
    return points, np.column_stack([(angle * np.hypot(1, angle) + np.arcsinh(angle)) / 2, 21 * up])


def _s_curve(size: int, rng: np.random.Generator) -> Sheet:
    """Scaled to about the roll's length, so that one noise level means the same for both."""
    angle, height = 3 * np.pi * (rng.random(size) - 0.5), 2 * rng.random(size)
    points = np.column_stack([np.sin(angle), height, np.sign(angle) * (np.cos(angle) - 1)])
    return 10 * points, 10 * np.column_stack([angle, height])


SHEETS: dict[str, Callable[[int, np.random.Generator], Sheet]] = {
    "swiss_roll": _roll,
    "swiss_hole": partial(_roll, hole=True),
    "uneven_roll": partial(_roll, uneven=True),
    "s_curve": _s_curve,
}


def sheet(name: str, size: int, noise: float, seed: int) -> Sheet:
    """One seed gives the same points at every noise level, moved by more or less."""
    rng = np.random.default_rng(seed)
    points, truth = SHEETS[name](size, rng)
    return points + noise * rng.normal(size=points.shape), truth


def recovery(embedding: np.ndarray, truth: np.ndarray) -> float:
    """The least R² of a true coordinate under an affine fit from the embedding."""
    centred, truth = embedding - embedding.mean(axis=0), truth - truth.mean(axis=0)
    misses = truth - centred @ np.linalg.lstsq(centred, truth)[0]
    return float((1 - misses.var(axis=0) / truth.var(axis=0)).min())
