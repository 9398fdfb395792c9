"""The built-in domains. A new one is a line here."""

import json
from collections.abc import Callable
from functools import cache, partial

from eigensweep.geometry.domain import Domain
from eigensweep.geometry.exact import Box, Circle, Disk, Interval, Sphere, Torus
from eigensweep.geometry.own import Described, OwnDomain
from eigensweep.geometry.spheres import Hypersphere
from eigensweep.user_code import is_python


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
    "interval": Interval,
    "circle": Circle,
    **{f"sphere{dimension}": partial(Hypersphere, dimension) for dimension in range(3, 7)},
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
    """A built-in domain by name, a user's class by its definition, or a polygon from its WKT."""
    if definition in DOMAINS:
        return DOMAINS[definition]()
    if is_python(definition):
        return OwnDomain(definition)
    return _polygon(definition, "polygon", blocks_edges=True)


def description(definition: str) -> str:
    """What a study's folder keeps of a domain. It holds no code."""
    return shape.description() if isinstance(shape := domain(definition), Described) else definition


def described(text: str) -> Domain:
    """The reverse of `description`, as far as figures need it."""
    if is_python(text):
        raise ValueError("a stored domain cannot hold code")
    return Described(*json.loads(text)) if text.startswith("[") else domain(text)
