"""A graph's kernels, and the graph recovered from them."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.graphs.drawing import node_places
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.normalizations import unnormalized
from eigensweep.io.arrays import square_matrix
from eigensweep.plots.graphs import MOST_EDGES, bare, draw_edges, draw_nodes, name_nodes
from eigensweep.plots.matrices import hinton
from eigensweep.plots.style import WIDTH, color
from eigensweep.studies.kernels.limit_figures import limits_figure
from eigensweep.studies.kernels.link_figures import links_figure
from eigensweep.studies.stored import StoredStudy

MOST_BETAS = 6


def hinton_figure(study: StoredStudy) -> Figure:
    betas, weights = study.settings.beta[:MOST_BETAS], square_matrix(study.arrays("graph"))
    size, ids = weights.shape[0], study.arrays("graph")["ids"].tolist()
    figure = Figure((WIDTH, 2.35 * len(betas)), layout="constrained")
    grid = figure.subplots(len(betas), 3, squeeze=False)
    hinton(unnormalized(StoredGraph(weights)).matrix(), grid[0, 0], labels=ids)
    grid[0, 0].set_title("Laplacian $L$")
    for axes in grid[1:, 0]:
        axes.set_axis_off()
    titles = {"forest": "forest kernel", "correlation": "correlation"}
    for column, (name, title) in zip(grid.T[1:], titles.items(), strict=True):
        matrices = study[name].iloc[:, 1 : size + 1].to_numpy().reshape(-1, size, size)
        for axes, beta, matrix in zip(column, betas, matrices, strict=False):
            hinton(matrix, axes, labels=ids).set_title(rf"{title}, $\beta$ = {beta:g}")
    return figure


def recovered_figure(study: StoredStudy) -> Figure:
    graph, scores = study.arrays("graph"), study["scores"][:MOST_BETAS]
    columns = min(len(scores), 3)
    rows = math.ceil(len(scores) / columns)
    figure = Figure(
        (WIDTH, 0.3 + rows * (4 if columns == 1 else 7.5 / columns)), layout="constrained"
    )
    places, true = node_places(weights := square_matrix(graph)), weights.toarray() > 0
    styles: dict[str, dict[str, Any]] = {
        "recovered": {"color": color(0), "linestyle": "-"},
        "missed": {"color": "0.1", "linestyle": ":"},
        "not in the graph": {"color": color(1), "linestyle": "-", "zorder": 3},
    }
    for place, score in enumerate(scores.to_dict("records")):
        axes, kept = figure.add_subplot(rows, columns, place + 1), graph["recovered"][place]
        kinds = [np.argwhere(np.triu(x)) for x in (kept & true, true & ~kept, kept & ~true)]
        # Mistakes go on top, and unless there are very many, at full strength.
        for edges, style in zip(kinds, styles.values(), strict=True):
            draw_edges(axes, places, edges, **style)
        draw_nodes(axes, places, len(places), 0.3, color="0.15")
        name_nodes(axes, places, graph["ids"].tolist())
        counts = "{:,} recovered, {:,} missed, {:,} false".format(*map(len, kinds))
        thinned = f"\nat most {MOST_EDGES:,} of each are drawn" * (
            max(map(len, kinds)) > MOST_EDGES
        )
        axes.set_title(
            f"$\\beta$ = {score['beta']:g}\n{counts}{thinned}", fontsize=9.5 - columns / 2
        )
        bare(axes)
    handles = [Line2D([], [], label=label, **style) for label, style in styles.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure


FIGURES = {
    "hinton": hinton_figure,
    "recovered": recovered_figure,
    "limits": limits_figure,
    "links": links_figure,
}
