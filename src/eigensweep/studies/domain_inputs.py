"""The input files of a job on a domain."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from eigensweep.cache.manifest import read_block
from eigensweep.continuum.setup import LimitProblem, Problem
from eigensweep.io.arrays import read_arrays

OnDomain = TypeVar("OnDomain", Problem, LimitProblem)


def with_polygon(problem: OnDomain, polygon: Path | None) -> OnDomain:
    return replace(problem, domain=polygon.read_text()) if polygon else problem


def read_mesh(reference: Path | None) -> dict[str, np.ndarray] | None:
    return read_arrays(*read_block(reference)) if reference else None
