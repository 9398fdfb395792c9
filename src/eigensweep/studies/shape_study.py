"""The keys that say how to read a polygon from a file."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from eigensweep.config.fields import NUMBER, one_of
from eigensweep.geometry.domains import DOMAINS
from eigensweep.studies.base import Study
from eigensweep.studies.sources import once_a_run, reading_line, user_files


class ShapeStudy(Study):
    projection: Annotated[str, *one_of(["auto", "equal_area", "none"])] = Field(
        "auto", description="For a polygon in degrees; `auto` projects if its file says that it is."
    )
    piece: Annotated[int, Field(ge=1), NUMBER] = Field(
        1, description="Which piece of a polygon that has several, counted from the largest."
    )

    def shape_files(self) -> list[str]:
        """The values of the kind's `domain` key that are files with a polygon."""
        return []

    def definition(self, name: str) -> str:
        """What stands for a domain in a cache key: a file's polygon, never its path."""
        return name if name in DOMAINS else _polygon(name, self.projection, self.piece)[0]

    def files(self) -> list[Path]:
        return super().files() + user_files(self.shape_files())

    def readings(self) -> list[str]:
        lines = [_polygon(name, self.projection, self.piece)[1] for name in self.shape_files()]
        return super().readings() + lines


@once_a_run
def _polygon(name: str, projection: str, piece: int) -> tuple[str, str]:
    """Its WKT, and the line on its file."""
    from eigensweep.io.polygons import read_polygon

    notes: list[str] = []
    wkt = read_polygon(Path(name).expanduser(), projection, piece, notes)
    return wkt, reading_line(name, *notes)
