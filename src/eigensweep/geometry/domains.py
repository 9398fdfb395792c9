"""The built-in domains. A new one is a line here."""

from collections.abc import Callable
from functools import cache

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.exact import Box, Disk, Sphere, Torus


def _polygon(
    wkt: str, title: str, blocks_edges: bool = False, length: float | None = None
) -> Domain:
    from eigensweep.geometry.polygon import Polygon

    return Polygon(wkt, title, blocks_edges, length)


DOMAINS: dict[str, Callable[[], Domain]] = {
    "box": lambda: Box("unit square", 1, 1),
    "rectangle": lambda: Box("2 × 1 rectangle", 2, 1),
    "cube": lambda: Box("unit cube", 1, 1, 1),
    "disk": Disk,
    "sphere": Sphere,
    "torus": Torus,
    # Made of unit squares, it keeps the unit square's rule for ε.
    "lshape": lambda: _polygon(
        "POLYGON ((0 0, 2 0, 2 1, 1 1, 1 2, 0 2, 0 0))", "L-shape", length=1
    ),
    # The isospectral pair of Gordon, Webb and Wolpert.
    "drum1": lambda: _polygon(
        "POLYGON ((-1 -1, 1 -1, 1 -3, 3 -1, 3 1, -1 1, -1 3, -3 1, -1 -1))", "first drum"
    ),
    "drum2": lambda: _polygon(
        "POLYGON ((1 1, -1 1, -1 3, -3 3, -3 1, 1 -3, 1 -1, 3 -1, 1 1))", "second drum"
    ),
}


@cache
def domain(definition: str) -> Domain:
    """A built-in domain by name, or a polygon from its WKT."""
    if definition in DOMAINS:
        return DOMAINS[definition]()
    return _polygon(definition, "polygon", blocks_edges=True)
