"""Nodes and edges, kept readable at any size."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection

from eigensweep.plots.style import COLORS, color, literal

MOST_EDGES = 10_000
MOST_NAMED = 40
MOST_CLASSES = 20
FURTHER_COLORS = ["#7B3FE4", "#F0E442", "#8C510A", "#00E0C6", "#FF1FA0"]
FURTHER_COLORS += ["#1B1B7A", "#8EE53F", "#FFB8A0", "#14501E", "#C9B6FF"]


def draw_edges(
    axes: Axes, places: np.ndarray, edges: np.ndarray, most: int = MOST_EDGES, **style: Any
) -> None:
    """`edges` has a row per edge. Many are thinned, and drawn as a faint bitmap."""
    segments = places[edges[:: (len(edges) - 1) // most + 1 or 1]]
    crowding = max(1, len(segments) / 200)
    style = {"color": "0.55", "linewidth": 0.7 / crowding**0.25, "alpha": crowding**-0.4} | style
    style = {"zorder": 1, "rasterized": crowding > 10} | style
    axes.add_collection(LineCollection(list(segments), **style))


def draw_nodes(
    axes: Axes, places: np.ndarray, count: int, scale: float | np.ndarray = 1, **style: Any
) -> PathCollection:
    """Sized for a picture of `count` nodes in all."""
    area = scale * min(60, max(1.2, 2500 / count))
    usual: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.3 * (count < 500), "zorder": 2}
    return axes.scatter(places[:, 0], places[:, 1], area, rasterized=count > 2000, **usual | style)


def short(name: str) -> str:
    """For a tick or a node. Long names often differ only at their ends, so the middle goes."""
    return literal(name if len(name) <= 24 else f"{name[:13]}…{name[-10:]}")


def whole(name: str, width: int = 26) -> str:
    """For a legend or a title: on several lines, and cut only if it is a paragraph."""
    return literal(textwrap.fill(name, width, max_lines=4, placeholder="…"))


def class_colors(count: int) -> list[Any]:
    """Up to `MOST_CLASSES` colours, no two alike: the style's own, and then others."""
    cycle = dict.fromkeys(map(color, range(count)))
    return [*cycle, *(shade for shade in FURTHER_COLORS + COLORS if shade not in cycle)][:count]


def name_nodes(axes: Axes, places: np.ndarray, ids: list[str]) -> None:
    if len(ids) <= MOST_NAMED:
        for name, place in zip(ids, places, strict=True):
            axes.annotate(short(name), place, (3, 3), textcoords="offset points", fontsize=7)


def bare(axes: Axes) -> None:
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
