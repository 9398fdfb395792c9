"""The edges that a graph depends on, and those that it may lack."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import sparse

from eigensweep.graphs.drawing import node_places
from eigensweep.io.arrays import square_matrix
from eigensweep.plots.graphs import bare, draw_edges, draw_nodes, name_nodes
from eigensweep.plots.style import WIDTH, color
from eigensweep.studies.stored import StoredStudy

MOST_LINKS = 100


def links_figure(study: StoredStudy) -> Figure:
    graph, beta = study.arrays("graph"), study.settings.beta[0]
    places, ids = node_places(weights := square_matrix(graph)), pd.Index(graph["ids"])
    links = study["missing_links"].query("beta == @beta")[: min(MOST_LINKS, 1 + len(ids) // 4)]
    ends = np.transpose([ids.get_indexer(links[end]) for end in ("source", "target")])
    figure = Figure((WIDTH, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[2, 1])
    draw_edges(left, places, np.transpose(sparse.triu(weights).nonzero()))
    draw_nodes(left, places, len(places), 0.3, color="0.4")
    draw_edges(left, places, ends, color=color(1), linewidth=0.9, zorder=3)
    draw_nodes(left, places[np.unique(ends)], 300, 0.6, color=color(1), zorder=3)
    name_nodes(left, places, ids.tolist())
    bare(left)
    names = ["edge", rf"the {len(links)} likeliest missing links, $\beta$ = {beta:g}"]
    lines = [Line2D([], [], color=shade) for shade in ("0.55", color(1))]
    figure.legend(lines, names, loc="outside lower left", ncols=2)

    edges = study["edge_resistances"]
    right.hist((edges["weight"] * edges["resistance"]).round(9).clip(0, 1), 25, range=(0, 1))
    right.set(xlabel="weight × resistance (1 for a bridge)", ylabel="edges", box_aspect=1)
    right.locator_params(axis="y", integer=True)
    return figure
