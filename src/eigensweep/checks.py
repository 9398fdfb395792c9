"""Checks on arguments that the public functions share. Each failure is a `ValueError`."""

import math
import numbers
import os
import resource
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def real_array(values: Any, name: str, check_finite: bool = True) -> np.ndarray:
    """`values` as finite float64. The result may share memory with them: do not write to it."""
    try:
        array = np.asarray(values)
        if np.iscomplexobj(array):
            raise ValueError("they are complex")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be real numbers: {error}") from None
    if check_finite and not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} must be finite, but entry {place} is {array[tuple(place)]}")
    return array


def point_array(points: Any, name: str = "points") -> np.ndarray:
    """Points as an (n, d) array; a flat list is points on a line."""
    array = real_array(points, name)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} must have shape (n, d) with n, d ≥ 1, not {array.shape}")
    return np.ascontiguousarray(array.reshape(len(array), -1))


def whole_number(value: Any, name: str, least: int, most: float = math.inf) -> int:
    is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if is_whole and least <= value <= most:
        return int(value)
    span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def positive_number(value: Any, name: str) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not 0 < float(value) < math.inf
    ):
        raise ValueError(f"{name} must be a positive finite number, not {value!r}")
    return float(value)


def choice(value: Any, name: str, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value]


@cache
def machine_memory(system: Path = Path("/")) -> int:
    """The bytes that this process may use: the machine's, or a container's or job's limit."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += {resource.getrlimit(resource.RLIMIT_AS)[0]} - {resource.RLIM_INFINITY}
    groups = system / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else []:
        _, controllers, group = line.split(":", 2)
        # Version 2 of Linux's control groups names no controller. Any ancestor's limit binds too.
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for place in (Path(group), *Path(group).parents):
            file = system / "sys/fs/cgroup" / controllers / place.relative_to("/") / name
            if file.exists() and (limit := file.read_text().strip()).isdigit():
                limits.append(int(limit))
    return min(limits)


def require_memory(needed: float, purpose: str, advice: str) -> None:
    """Refuse work that cannot fit, before anything is allocated for it."""
    limit = machine_memory()
    if needed > limit:
        raise ValueError(
            f"{purpose} would need about {needed / 1e9:,.1f} GB of memory, and this machine "
            f"has {limit / 1e9:,.1f} GB. {advice}"
        )
