"""The keys that say how to read a file of points, and the snapshots of it that jobs read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from eigensweep.cache.keys import snapshot
from eigensweep.config.fields import LIST, TEXT
from eigensweep.io.arrays import array_bytes
from eigensweep.studies.base import Study
from eigensweep.studies.sources import once_a_run, reading_line, user_files

if TYPE_CHECKING:
    from eigensweep.io.points import PointTable


class PointsStudy(Study):
    columns: Annotated[list[Annotated[str, TEXT]], *LIST] | None = Field(
        None,
        description="A file's coordinates, by name or by number from 1; by default told from it.",
    )
    id_column: Annotated[str, TEXT] = Field("", description="Likewise, its ids.")
    color_column: Annotated[str, TEXT] = Field("", description="Likewise, what to colour by.")

    def point_files(self) -> list[str]:
        """The values of the kind's `points` key that are not built in."""
        return []

    def load_points(self, name: str) -> "PointTable":
        return _points(*self._points_reading(name))

    def points_snapshots(self, name: str) -> tuple[str, str]:
        """An .npz with `points` and any `faces`; JSON with `ids`, `colors` and `columns`."""
        return _snapshots(*self._points_reading(name))

    def files(self) -> list[Path]:
        return super().files() + user_files(self.point_files())

    def readings(self) -> list[str]:
        lines = [_line(*self._points_reading(name)) for name in self.point_files()]
        return super().readings() + lines

    def _points_reading(self, name: str) -> tuple[Any, ...]:
        return name, tuple(self.columns or ()), self.id_column, self.color_column


@once_a_run
def _points(name: str, *keys: Any) -> "PointTable":
    from eigensweep.io.points import read_points

    return read_points(Path(name).expanduser(), *keys)


@once_a_run
def _line(*reading: Any) -> str:
    table = _points(*reading)
    if table.colors is None or table.colors.dtype != object:
        return reading_line(reading[0], table.summary)
    return reading_line(reading[0], table.summary, table.colors)


@once_a_run
def _snapshots(*reading: Any) -> tuple[str, str]:
    """The names are apart, since they change no number."""
    table = _points(*reading)
    colors = None if table.colors is None else table.colors.tolist()
    names = json.dumps({"ids": table.ids, "colors": colors, "columns": table.columns}).encode()
    arrays = {"points": table.points} | ({} if table.faces is None else {"faces": table.faces})
    return snapshot(array_bytes(arrays), ".npz"), snapshot(names, ".json")
