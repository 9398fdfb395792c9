"""Read a polygon from WKT, GeoJSON, a shapefile, an airfoil's file or a table of vertices."""

import io
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry import shape

from eigensweep.geometry.outlines import as_domain, equal_area, mended, pieces, polygons_in
from eigensweep.io.columns import NUMBER
from eigensweep.io.files import (
    UnknownFormat,
    counted,
    read_bytes,
    read_text,
    reading,
    suffix,
    summary,
)
from eigensweep.io.table_files import BINARY_TABLES, read_table

# Shapely parses WKT. This finds it in a CSV or a dump, by brackets within brackets.
_RINGS = r"\((?:[\s,]*\([^()]*\))+\s*\)"
_WKT = rf"(?i)\bPOLYGON[\sZM]*{_RINGS}|\bMULTIPOLYGON[\sZM]*\((?:[\s,]*{_RINGS})+\s*\)"
_AXES = (("x", "y"), ("lon|long|lng|longitude", "lat|latitude"), ("easting", "northing"))
# The usual names of longitude and latitude: WGS 84, NAD 83 and ETRS 89.
_DEGREES = r"CRS84|\b(4326|4269|4258)\b"


class _Shapes(NamedTuple):
    geometries: list[shapely.Geometry]
    in_degrees: bool = False
    """Whether the file says so, by its format or its names."""
    notes: tuple[str, ...] = ()
    others: int = 0
    """Points and lines that are not among the geometries."""


def read_polygon(
    path: Path, projection: str = "auto", piece: int = 1, notes: list[str] | None = None
) -> str:
    """The WKT of a file's polygon. The line that says what was read is added to `notes`."""
    with reading(path, "domain"):
        found = _shapes(path)
        parts, others = polygons_in(found.geometries)
        parts, repairs = mended(parts)
        extent = np.abs(shapely.total_bounds(parts))
        fits = bool((extent <= np.array([180, 90, 180, 90]) + 1e-6).all())
        if projection == "equal_area" and not fits:
            raise ValueError("projection needs degrees, and its coordinates leave their range")
        projects = fits and (
            projection == "equal_area" or (projection == "auto" and found.in_degrees)
        )
        as_read = pieces(parts)
        every = [equal_area(part) if projects else part for part in as_read]
        if piece > len(every):
            raise ValueError(f"piece is {piece}, and it has {counted(len(every), 'piece')}")
        order = sorted(range(len(every)), key=lambda i: (-every[i].area, every[i].bounds))
        chosen = as_domain(every[place := order[piece - 1]])
    rings = len(as_read[place].interiors) + 1
    vertices = shapely.get_num_coordinates(as_read[place]) - rings
    left = 1 - chosen.area / sum(part.area for part in every)
    line = summary(
        f"{counted(vertices, 'vertex')}, area {chosen.area:.6g}",
        counted(rings - 1, "hole"),
        f"{len(parts):,} polygons united" * (len(parts) > len(every)),
        counted(
            len(every) - 1,
            "other piece",
            f"with {100 * left:.3g}% of the area left out (see piece)",
        ),
        "projected from longitude and latitude, with a degree of arc as the unit (see projection)"
        * projects,
        counted(repairs, "invalid polygon", "mended"),
        counted(others + found.others, "other shape", "with no area left out"),
        *found.notes,
    )
    if notes is not None:
        notes.append(line)
    return shapely.to_wkt(chosen, rounding_precision=-1)


def _shapes(path: Path) -> _Shapes:
    if suffix(path) == ".shp":
        return _shapefile(path)
    if suffix(path) in BINARY_TABLES:
        return _vertices(path, None)
    text = read_text(path)
    if text.lstrip().startswith(("{", "[")):
        return _geojson(json.loads(text))
    if not (named := re.findall(r"(?i)POLYGON[\sZM]*\(\s*\(", text)):
        return _vertices(path, text)
    if len(found := re.findall(_WKT, text)) < len(named):
        raise ValueError("the brackets of its WKT do not match")
    others = len(re.findall(r"(?i)(POINT|LINESTRING)[\sZM]*\(", text))
    try:
        with np.errstate(invalid="ignore"):  # a NaN is refused later
            return _Shapes(shapely.from_wkt(found), others=others)
    except shapely.errors.ShapelyError as error:
        raise ValueError(f"its WKT is not valid ({error})") from None


def _geojson(document: Any) -> _Shapes:
    if isinstance(document, list):
        return _Shapes([_rings_polygon(np.array(document, dtype=float))])
    if document.get("type") == "Topology":
        raise UnknownFormat
    try:
        geometries = _geometries(document)
    except (KeyError, TypeError, IndexError, shapely.errors.ShapelyError) as error:
        raise ValueError(f"it is not valid GeoJSON ({error!r})") from None
    system = document.get("crs")
    return _Shapes(geometries, not system or bool(re.search(_DEGREES, str(system))))


def _geometries(item: Any) -> list[shapely.Geometry]:
    if item is None:
        return []
    match str(item["type"]).casefold():
        case "feature":
            return _geometries(item["geometry"])
        case "featurecollection":
            return [part for feature in item["features"] for part in _geometries(feature)]
    return [shape(item)]


def _shapefile(path: Path) -> _Shapes:
    import shapefile

    with shapefile.Reader(shp=io.BytesIO(read_bytes(path))) as file:
        geometries = [shape(item) for item in file.iterShapes() if item and item.points]
    systems = filter(Path.exists, map(path.with_suffix, (".prj", ".PRJ")))
    return _Shapes(geometries, any(read_text(file).lstrip().startswith("GEOG") for file in systems))


def _vertices(path: Path, text: str | None) -> _Shapes:
    note, is_airfoil = "", suffix(path) == ".dat"
    if is_airfoil and text:
        text, note = _without_remarks(text)
    table = read_table(path, "|".join(axis for axes in _AXES for axis in axes), text=text)
    named = ([place for axis in axes for place in table.named(axis)[:1]] for axes in _AXES)
    places = next((pair for pair in named if len(pair) == 2), table.numeric)
    vertices = table.coordinates(places)
    # Lednicer's layout: the two counts, then each surface from the leading edge.
    if is_airfoil and vertices[0].min() > 1 and vertices[0].sum() == len(vertices) - 1:
        upper, lower = np.split(vertices[1:], [int(vertices[0, 0])])
        if (upper[0] == lower[0]).all() or vertices[1:].max() < vertices[0].min():
            vertices, note = np.vstack([upper[::-1], lower]), "an airfoil in Lednicer's layout"
    rest = [place for place in range(len(table.columns)) if place not in places]
    notes = (note, table.unused(rest), *table.notes)
    return _Shapes([_rings_polygon(vertices)], places[0] in table.named(_AXES[1][0]), notes)


def _without_remarks(text: str) -> tuple[str, str]:
    """An airfoil's points come between its name, such as NACA 0012, and any remarks."""
    lines = text.split("\n")
    pairs = [i for i, line in enumerate(lines) if re.fullmatch(rf"(\s*{NUMBER}(\s+|$)){{2}}", line)]
    if len(pairs) < 3:
        return text, ""
    above = [i for i in range(pairs[0]) if re.search(r"\d", lines[i])]
    below = [i for i in range(pairs[-1] + 1, len(lines)) if lines[i].strip()]
    for place in above + below:
        lines[place] = ""
    return "\n".join(lines), counted(len(above + below), "line", "of title or remarks skipped")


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
