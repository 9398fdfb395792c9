"""The figures of a kernels study."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from eigensweep.graphs.drawing import node_places
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.laplacian import unnormalized
from eigensweep.io.graphs import NamedGraph
from eigensweep.plots.graphs import bare, draw_edges, draw_nodes, name_nodes
from eigensweep.plots.matrices import hinton, label_matrix
from eigensweep.plots.style import COLORS, WIDTH, house_style

MOST_BETAS, MOST_PAIRS = 6, 120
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


def limits_figure(limits: Arrays) -> Figure:
    figure = Figure((WIDTH, 2.7), layout="constrained")
    left, right = figure.subplots(1, 2)
    betas, (first, second) = limits["betas"], np.triu_indices(len(limits["drawn"]), 1)
    some = np.random.default_rng(0).permutation(len(first))[:MOST_PAIRS]
    pairs = np.s_[:, first[some], second[some]]
    left.semilogx(betas, limits["frames"][pairs], color="0.3", linewidth=0.5, alpha=0.4)
    ends = zip((betas[0] / 3, betas[-1] * 3), limits["ends"][pairs], limits["gaps"].T, strict=True)
    for (beta, end, gaps), name, color in zip(
        ends, ("hop count", "resistance"), COLORS, strict=False
    ):
        left.plot(np.full(len(end), beta), end, "o", color=color, markersize=2.5, label=name)
        right.loglog(betas, gaps, "o-", color=color, markersize=2.5, label=f"from the {name}")
    left.set(xlabel=r"$\beta$", ylabel="generalised distance", title="pairs of nodes", ylim=0)
    right.set(xlabel=r"$\beta$", ylabel="relative difference", title="the whole matrix")
    left.legend()
    right.legend()
    return figure


def distance_animation(ids: list[str], limits: Arrays) -> bytes:
    """A GIF of the distance matrix, as β goes up and comes back."""
    frames = []
    with house_style():
        canvas = FigureCanvasAgg(figure := Figure((4.6, 4), dpi=130, layout="constrained"))
        axes = figure.subplots()
        image = axes.imshow(limits["frames"][0], "viridis", vmin=0, interpolation="nearest")
        label_matrix(axes, [ids[node] for node in limits["drawn"]])
        figure.colorbar(image, label="generalised distance", format="%6.3g")
        for beta, distances in zip(limits["betas"], limits["frames"], strict=True):
            image.set(data=distances, clim=(0, distances.max()))
            axes.set_title(rf"$\beta=10^{{{math.log10(beta):.1f}}}$")
            canvas.draw()
            figure.set_layout_engine("none")
            pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            frames.append(pixels.quantize(method=Image.Quantize.FASTOCTREE))
    buffer = io.BytesIO()
    frames[0].save(
        buffer,
        "GIF",
        save_all=True,
        append_images=frames[1:] + frames[-2:0:-1],
        duration=150,
        loop=0,
    )
    return buffer.getvalue()
