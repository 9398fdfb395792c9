"""A graph's kernels, and the graph recovered from them."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.graphs.drawing import node_places
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.laplacian import unnormalized
from eigensweep.io.graphs import NamedGraph
from eigensweep.plots.graphs import bare, draw_edges, draw_nodes, name_nodes
from eigensweep.plots.matrices import hinton
from eigensweep.plots.style import COLORS, WIDTH

MOST_BETAS = 6
Arrays = dict[str, np.ndarray]


def hinton_figure(graph: NamedGraph, solved: dict[float, Arrays]) -> Figure:
    figure = Figure((WIDTH, 2.35 * len(solved)), layout="constrained")
    grid = figure.subplots(len(solved), 3, squeeze=False)
    hinton(unnormalized(StoredGraph(graph.weights)).matrix(), grid[0, 0], labels=graph.ids)
    grid[0, 0].set_title("Laplacian $L$")
    for axes in grid[1:, 0]:
        axes.set_axis_off()
    for row, (beta, arrays) in zip(grid, solved.items(), strict=True):
        for axes, name, title in zip(
            row[1:], ("forest", "correlation"), ("forest kernel", "correlation"), strict=True
        ):
            hinton(arrays[name], axes, labels=graph.ids).set_title(rf"{title}, $\beta$ = {beta:g}")
    return figure


def recovered_figure(
    graph: NamedGraph, solved: dict[float, Arrays], scores: pd.DataFrame
) -> Figure:
    columns = min(len(solved), 3)
    rows = math.ceil(len(solved) / columns)
    figure = Figure(
        (WIDTH, 0.3 + rows * (4 if columns == 1 else 7.5 / columns)), layout="constrained"
    )
    places, true = node_places(graph.weights), graph.weights.toarray() > 0
    styles: dict[str, dict[str, Any]] = {
        "recovered": {"color": COLORS[0], "linestyle": "-"},
        "missed": {"color": "0.55", "linestyle": ":"},
        "not in the graph": {"color": COLORS[1], "linestyle": "--"},
    }
    for place, (arrays, score) in enumerate(
        zip(solved.values(), scores.to_dict("records"), strict=False)
    ):
        axes, kept = figure.add_subplot(rows, columns, place + 1), arrays["recovered"]
        for edges, style in reversed(
            list(zip((kept & true, true & ~kept, kept & ~true), styles.values(), strict=True))
        ):
            draw_edges(axes, places, np.argwhere(np.triu(edges)), **style)
        draw_nodes(axes, places, len(places), 0.3, color="0.15")
        name_nodes(axes, places, graph.ids)
        axes.set_title(
            "$\\beta$ = {beta:g}\nprecision {precision:.2f}, recall {recall:.2f}".format(**score)
        )
        bare(axes)
    handles = [Line2D([], [], label=label, **style) for label, style in styles.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure
