"""Refuse choices that make no graph on a domain, or none with a known limit."""

from collections.abc import Iterator
from contextlib import contextmanager

from eigensweep.continuum.setup import Setup
from eigensweep.geometry.densities import LINEAR
from eigensweep.geometry.sampling import density_ceiling
from eigensweep.studies.base import Variant

MOST_MESH_PAIRS = 200


@contextmanager
def _about(key: str, value: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key} is {value!r}: {error}") from None


def check_choices(setup: Setup, variant: Variant) -> None:
    """This also runs the user's Python once, so that a mistake in it stops no job."""
    shape, _ = setup.shape, setup.weights
    with _about("boundary", setup.boundary):
        if setup.dirichlet and not shape.has_depth and shape.has_boundary:
            raise ValueError(f"nothing says where {shape.title} ends. Use a polygon's file")
    if setup.dirichlet and not shape.has_boundary:
        raise ValueError(f"boundary is 'dirichlet', but the {shape.title} has no boundary")
    with _about("sampler", setup.sampler):
        if setup.sampler != "uniform" and not shape.is_mapped:
            raise ValueError(f"{shape.title} draws its own points. For uneven ones set density")
        if setup.sampler == LINEAR and setup.density:
            raise ValueError("that has a density of its own. With density use uniform or sobol")
    with _about("density", variant["density"]):
        if setup.density == LINEAR:
            raise ValueError("that is a choice of sampler")
        if setup.density:
            density_ceiling(shape, setup.density)
    with _about("ambient_dimension", setup.ambient_dimension):
        if setup.coordinates < shape.coordinates:
            raise ValueError(f"the {shape.title} already has {shape.coordinates} coordinates")
    with _about("ambient_noise", variant["ambient_noise"]):
        if setup.ambient_noise and shape.blocks_edges:
            raise ValueError("noise would move points across the polygon's walls, which cut edges")


def require_meshable(setup: Setup, count: int) -> None:
    if not setup.shape.is_planar and not any(setup.density_powers):
        raise ValueError(
            f"{setup.shape.title} gives no eigenpairs to compare with. Add them, or draw its "
            "eigenvectors alone with kind 'modes'"
        )
    if not setup.shape.is_planar:
        raise ValueError(
            f"under an uneven density this graph does not tend to −Δ, and on the "
            f"{setup.shape.title} there is no reference for its own limit. Use a planar domain, "
            "the circle or the interval, or normalization 'density_corrected' with connect 'radius'"
        )
    if count > MOST_MESH_PAIRS:
        raise ValueError(
            f"it needs {count} eigenpairs from finite elements, and the limit is {MOST_MESH_PAIRS}"
        )
