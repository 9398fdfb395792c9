"""The input files of a job on a domain."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from eigensweep.cache.manifest import read_block
from eigensweep.continuum.limit import LimitProblem
from eigensweep.continuum.setup import Problem
from eigensweep.io.arrays import read_arrays

OnDomain = TypeVar("OnDomain", Problem, LimitProblem)


def with_files(problem: OnDomain, polygon: Path | None, python: Path | None) -> OnDomain:
    """Put back the settings that `on_domain` sent as files."""
    texts = json.loads(python.read_bytes()) if python else {}
    return replace(problem, **texts | ({"domain": polygon.read_text()} if polygon else {}))


def read_mesh(reference: Path | None) -> dict[str, np.ndarray] | None:
    return read_arrays(*read_block(reference)) if reference else None
