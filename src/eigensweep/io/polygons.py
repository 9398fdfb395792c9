"""Read a polygon from WKT, GeoJSON or a list of vertices."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from eigensweep.geometry.polygon import united
from eigensweep.io.coordinates import text_columns
from eigensweep.io.text import blaming, read_text

_WKT = re.compile(r"\b(MULTI)?POLYGON\s*(ZM?|M)?\s*\([-+\d\s.,()eE]*\)", re.IGNORECASE)
_AXES = (("x", "y"), ("lon", "lat"), ("longitude", "latitude"), ("easting", "northing"))


def read_polygon(path: Path) -> str:
    """The WKT of the one polygon in a file, whose format is told from its content."""
    with blaming(path, "domain", shapely.errors.ShapelyError):
        text = read_text(path)
        if text.lstrip().startswith(("{", "[")):
            try:
                return united(_json_shapes(json.loads(text)))
            except (KeyError, TypeError, IndexError) as error:
                raise ValueError(f"it is not valid GeoJSON ({error!r})") from None
        if named := re.findall(r"POLYGON\s*(?:ZM?|M)?\s*\(\s*\(", text, re.IGNORECASE):
            found = [match[0] for match in _WKT.finditer(text)]
            if len(found) < len(named):
                raise ValueError("its WKT holds something other than numbers between the brackets")
            return united(shapely.from_wkt(found))
        return united([_vertex_polygon(text)])


def _json_shapes(item: Any) -> list[shapely.Geometry]:
    if isinstance(item, list):
        return [_rings_polygon(np.array(item, dtype=float))]
    if item is None:
        return []
    match str(item["type"]).casefold():
        case "feature":
            return _json_shapes(item["geometry"])
        case "featurecollection":
            return [part for feature in item["features"] for part in _json_shapes(feature)]
    return [shape(item)]


def _vertex_polygon(text: str) -> shapely.Polygon:
    table = text_columns(text, "|".join(axis for axes in _AXES for axis in axes))
    names = [name.casefold() for name in table.header]
    named = (list(map(names.index, axes)) for axes in _AXES if set(axes) <= set(names))
    numeric = list(filter(table.is_numeric, range(len(table.values))))
    return _rings_polygon(table.coordinates(next(named, numeric)))


def _rings_polygon(vertices: np.ndarray) -> shapely.Polygon:
    """A ring ends where its first vertex comes again; the rings after the first are holes."""
    if vertices.ndim != 2 or vertices.shape[1] != 2:
        raise ValueError("each vertex needs just two numbers, or a header that names x and y")
    vertices = vertices[np.append(True, np.diff(vertices, axis=0).any(axis=1))]
    rings = []
    while len(vertices):
        repeats = np.flatnonzero((vertices == vertices[0]).all(axis=1))
        end = repeats[1] if len(repeats) > 1 else len(vertices)
        if end < 3:
            raise ValueError(
                f"the ring from {tuple(vertices[0].tolist())} has under three vertices"
            )
        rings.append(vertices[:end])
        vertices = vertices[end + 1 :]
    return shapely.Polygon(rings[0], rings[1:])
