"""Densities on a domain: the built-in one, a formula, or a user's function."""

from collections.abc import Callable
from functools import partial

import numpy as np

from eigensweep.formulas import evaluate
from eigensweep.geometry.domain import Domain
from eigensweep.user_code import is_python, user_code

Density = Callable[[np.ndarray], np.ndarray]
"""From points (n, coordinates) to any fixed multiple of the density there, (n,)."""

# The density of this sampler rises linearly with x, to `DENSITY_RATIO` times its least value.
LINEAR, DENSITY_RATIO = "nonuniform", 3


def coordinate_names(count: int) -> list[str]:
    return list("xyzw"[:count]) if count <= 4 else [f"x{j}" for j in range(1, count + 1)]


def linear_density(domain: Domain, points: np.ndarray) -> np.ndarray:
    low, high = domain.x_range
    return 1 + (DENSITY_RATIO - 1) * (points[:, 0] - low) / (high - low)


def density(domain: Domain, definition: str) -> Density:
    return partial(linear_density, domain) if definition == LINEAR else partial(_own, definition)


def _own(definition: str, points: np.ndarray) -> np.ndarray:
    if is_python(definition):
        values = user_code(definition).at_rows(points)
    else:
        names = dict(zip("xyzw", points.T, strict=False))
        names |= {f"x{j}": column for j, column in enumerate(points.T, start=1)}
        values = np.broadcast_to(evaluate(definition, **names), len(points))
    if not (is_valid := np.isfinite(values) & (values > 0)).all():
        where = ", ".join(f"{x:.3g}" for x in points[is_valid.argmin()])
        raise ValueError(f"it is {values[is_valid.argmin()]:.3g} at ({where}), not positive")
    return values
