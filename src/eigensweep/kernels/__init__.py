"""From a graph to kernels and distances, and back. The names follow the affinis package."""

from eigensweep.kernels.distances import (
    adjusted_forest_dists,
    bilinear_dists,
    bilinear_kern,
    generalized_graph_dists,
    resistance,
)
from eigensweep.kernels.filters import (
    doubly_stochastic_filter,
    sinkhorn,
    threshold_connected,
    threshold_value,
)
from eigensweep.kernels.proximities import forest, forest_correlation, heat, pagerank

__all__ = [
    "adjusted_forest_dists",
    "bilinear_dists",
    "bilinear_kern",
    "doubly_stochastic_filter",
    "forest",
    "forest_correlation",
    "generalized_graph_dists",
    "heat",
    "pagerank",
    "resistance",
    "sinkhorn",
    "threshold_connected",
    "threshold_value",
]
