"""The points of an embedding study, built in or from a file."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from eigensweep.geometry.sheets import SHEETS, sheet
from eigensweep.io.points import PointTable, read_points
from eigensweep.studies.keys import array_digest


@dataclass(frozen=True)
class Cloud:
    table: PointTable
    truth: np.ndarray | None = None

    @property
    def fingerprint(self) -> str:
        return array_digest(self.table.points, *([] if self.truth is None else [self.truth]))


@cache
def _file(name: str, columns: tuple[str, ...], id_column: str, color_column: str) -> PointTable:
    return read_points(Path(name).expanduser(), columns, id_column, color_column)


def load_cloud(config: dict[str, Any], variant: dict[str, Any]) -> Cloud:
    name, noise, seed = variant["points"], variant["noise"], variant["seed"]
    if name in SHEETS:
        points, truth = sheet(name, config["samples"], noise, seed)
        ids = list(map(str, range(1, len(points) + 1)))
        return Cloud(PointTable(ids, points, truth[:, 0], list("xyz")), truth)
    table = _file(name, tuple(config["columns"] or ()), config["id_column"], config["color_column"])
    shifts = noise * np.random.default_rng(seed).normal(size=table.points.shape) if noise else 0
    return Cloud(replace(table, points=table.points + shifts))


def planned_cloud(config: dict[str, Any], variant: dict[str, Any], expected: str) -> Cloud:
    cloud = load_cloud(config, variant)
    if cloud.fingerprint != expected:
        raise ValueError(f"{variant['points']} has changed since this run began. Run again")
    return cloud
