"""Experiments with graph Laplacians. Everything loads on first use, to keep the import quick."""

from importlib import import_module

__version__ = "0.2.0"

_HOMES = {
    "SNAKEFILE": "places",
    "load": "studies.stored",
    "read_graph": "io.graphs",
    "read_points": "io.points",
    "run": "studies.running",
    "Domain": "geometry.own",
    "Eigenpairs": "solvers.lowest",
    "eigenpairs": "solvers.interface",
    "graph_eigenpairs": "solvers.interface",
    "ShapeSpectrum": "beltrami.interface",
    "spectrum": "beltrami.interface",
    "graphwave": "roles.graphwave",
}
_SUBMODULES = (
    "geometry",
    "graphs",
    "kernels",
    "manifold",
    "metrics",
    "plots",
    "rkhs",
    "roles",
    "solvers",
)
__all__ = [*_HOMES, *_SUBMODULES]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
