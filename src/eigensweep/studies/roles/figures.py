"""A graph's roles, and the heat that they come from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import sparse

from eigensweep.graphs.adjacency import NamedGraph
from eigensweep.graphs.drawing import node_places
from eigensweep.io.arrays import square_matrix
from eigensweep.plots.graphs import (
    MOST_CLASSES,
    bare,
    class_colors,
    draw_edges,
    draw_nodes,
    name_nodes,
    short,
)
from eigensweep.plots.style import MARKERS, WIDTH, literal
from eigensweep.projections import principal_components
from eigensweep.roles.statistics import with_statistics
from eigensweep.studies.roles.config import MOST_DRAWN
from eigensweep.studies.stored import StoredStudy

# Of the heat in a picture: less than this looks the same.
FAINTEST = 1e-5
# In characters of a legend.
HALF_A_LINE = 58


@dataclass(frozen=True)
class RoleSet:
    label: str
    graph: NamedGraph
    rows: np.ndarray
    clusters: np.ndarray
    descriptions: list[str]

    @cached_property
    def places(self) -> np.ndarray:
        return node_places(self.graph.weights)

    @cached_property
    def edges(self) -> np.ndarray:
        return np.transpose(sparse.triu(self.graph.weights).nonzero())

    def scatter(self, axes: Axes, places: np.ndarray, scale: float = 1) -> None:
        """Clusters are numbered by size, so the rare ones end up on top."""
        for cluster in range(1, self.clusters.max() + 1):
            members = self.clusters == cluster
            # In a large graph, a rare role would be lost at the others' size.
            crowd = min(len(places), 300 + 5 * members.sum())
            draw_nodes(axes, places[members], crowd, scale, **_style(cluster))

    def legend(self, axes: Axes, described: bool) -> None:
        """Below the axes."""
        sizes, more = np.bincount(self.clusters)[1:], self.clusters.max() - MOST_CLASSES
        names = [
            f"{cluster}: {words} ({size:,})" if described else f"{cluster} ({size:,})"
            for cluster, (words, size) in enumerate(zip(self.descriptions, sizes, strict=True), 1)
        ][:MOST_CLASSES]
        dots = [Line2D([], [], linestyle="", **_style(i + 1)) for i in range(len(names))]
        title = "role (nodes)" + f"; {more} smaller ones are not listed" * int(more > 0)
        options: dict[str, Any] = {"handletextpad": 0, "columnspacing": 0.8, "title_fontsize": 8.5}
        options |= {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 0}
        columns = 5 if not described else 2 if max(map(len, names)) <= HALF_A_LINE else 1
        axes.legend(dots, names, title=title, ncols=columns, **options)


def _style(cluster: int) -> dict[str, Any]:
    """Colours and markers repeat out of step."""
    shade = class_colors(MOST_CLASSES)[(cluster - 1) % MOST_CLASSES]
    return {"color": shade, "marker": MARKERS[(cluster - 1) % (len(MARKERS) - 1)]}


def _role_sets(study: StoredStudy) -> list[RoleSet]:
    embedding, sets = study["embedding"].drop(columns="node"), []
    variants = study.variants("roles", "profiles")[:MOST_DRAWN]
    for number, (_, label, (roles, profiles)) in enumerate(variants, start=1):
        graph = NamedGraph(roles["node"].tolist(), square_matrix(study.arrays(f"graph {number}")))
        rows = embedding[(number - 1) * len(roles) : number * len(roles)]
        # Variants with other scales have other columns.
        rows = rows.drop(columns="variant", errors="ignore").dropna(axis=1)
        space = rows.to_numpy()
        space = space if study.settings.heat_only else with_statistics(space, graph.weights)
        words = profiles["description"].tolist()
        sets.append(RoleSet(label, graph, space, roles["cluster"].to_numpy(), words))
    return sets


def roles_figure(study: StoredStudy) -> Figure:
    sets = _role_sets(study)
    columns = min(len(sets), 2)
    rows = math.ceil(len(sets) / columns)
    listed = min(MOST_CLASSES, max(len(roles.descriptions) for roles in sets))
    height = 4.6 + 0.09 * listed if columns == 1 else rows * (3.2 + 0.04 * listed)
    figure = Figure((WIDTH, height), layout="constrained")
    for place, roles in enumerate(sets, start=1):
        axes = figure.add_subplot(rows, columns, place, title=literal(roles.label))
        draw_edges(axes, roles.places, roles.edges)
        roles.scatter(axes, roles.places, np.clip(len(roles.places) / 300, 1.2, 3) / columns)
        name_nodes(axes, roles.places, roles.graph.ids)
        bare(axes)
        roles.legend(axes, described=columns == 1)
    return figure


def components_figure(study: StoredStudy) -> Figure:
    sets = _role_sets(study)
    figure = Figure((WIDTH, 2.8 * len(sets)), layout="constrained")
    for (left, right), roles in zip(
        figure.subplots(len(sets), 2, squeeze=False), sets, strict=True
    ):
        coordinates, shares = principal_components(roles.rows, 2)
        roles.scatter(left, coordinates.round(12), np.clip(len(coordinates) / 500, 1, 2))
        suffix = f"\n{literal(roles.label)}" if roles.label else ""
        left.set(
            title=f"by role: principal components{suffix}",
            xlabel=f"first, {shares[0]:.1%} of the variance",
        )
        left.set_ylabel(f"second, {shares[1]:.1%}")
        roles.scatter(right, roles.places)
        right.set(
            title=f"by proximity: scaling of hop counts{suffix}", xlabel="hops", ylabel="hops"
        )
        right.set_aspect("equal", "datalim")
    return figure


def heat_figure(study: StoredStudy) -> Figure:
    """For a typical node of the largest cluster, a middling one and the smallest."""
    roles = _role_sets(study)[0]
    waves = study.settings.waves(next(study.settings.variants())).on(roles.graph.weights)
    last = roles.clusters.max()
    clusters = list(dict.fromkeys([1, (last + 1) // 2, last]))
    sources = []
    for cluster in clusters:
        members = np.flatnonzero(roles.clusters == cluster)
        spread = np.linalg.norm(roles.rows[members] - roles.rows[members].mean(axis=0), axis=1)
        sources.append(members[spread.round(10).argmin()])
    middle = len(waves.scales) // 2
    heats = waves.heat(np.array(sources))[middle].T
    norm = LogNorm(FAINTEST, max(1, heats.max()))

    figure = Figure((WIDTH, 5.6), layout="constrained")
    grid = figure.subplots(3, len(sources), squeeze=False, height_ratios=[1.5, 1, 1])
    times = np.linspace(0, np.abs(waves.times).max(), 400)
    for (picture, histogram, function), cluster, source, heat in zip(
        grid.T, clusters, sources, heats, strict=True
    ):
        color, order, shown = (
            _style(cluster)["color"],
            heat.argsort(),
            heat.clip(FAINTEST),
        )
        draw_edges(picture, roles.places, roles.edges, most=2500, color="0.7")
        dots = draw_nodes(
            picture,
            roles.places[order],
            len(heat),
            # Among thousands of nodes, the few hot ones need more ink.
            0.4 * (shown[order] / FAINTEST) ** min(0.3, len(heat) / 5000),
            c=shown[order],
            cmap="YlOrRd",
            norm=norm,
            edgecolors="0.5",
        )
        draw_nodes(
            picture,
            roles.places[[source]],
            1,
            facecolors="none",
            edgecolors="black",
            linewidths=0.7,
        )
        picture.set_title(f"role {cluster}, from node\n{short(roles.graph.ids[source])}")
        bare(picture)
        histogram.hist(shown, np.geomspace(FAINTEST, norm.vmax or 1, 21), color=color, log=True)
        histogram.set(
            xscale="log",
            xlabel=f"heat at $s={waves.scales[middle]:.3g}$",
            ylim=(0.6, 1.5 * len(heat)),
        )
        values = np.array([np.exp(1j * time * heat).mean() for time in times])
        function.plot(times, 1 - values.real, color=color, label=r"$1-\mathrm{Re}\,\varphi$")
        function.plot(times, values.imag, "--", color=color, label=r"$\mathrm{Im}\,\varphi$")
        function.set_xlabel("$t$")
        if function is not grid[2, 0]:
            function.sharey(grid[2, 0])
    grid[1, 0].set_ylabel("nodes")
    grid[2, 0].set_ylabel(r"characteristic function $\varphi$")
    grid[2, 0].autoscale()
    figure.legend(*grid[2, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.colorbar(dots, ax=grid[0].tolist(), label="heat", shrink=0.8, pad=0.01)
    return figure


FIGURES = {"roles": roles_figure, "components": components_figure, "heat": heat_figure}
