"""The error over m and ε, the best ε at each size, and the least error."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from eigensweep.continuum.optimal import Trend
from eigensweep.plots.fitting import line_count, tick_plainly, tick_sizes, wrapped
from eigensweep.plots.style import WIDTH, color
from eigensweep.studies.convergence.curves import error_title
from eigensweep.studies.convergence.optimal import MOST_MAPS, ErrorMap


def slope_label(slope: float, high: float) -> str:
    """Empty if there is no slope."""
    margin = high - slope
    digits = 3 if margin < 0.01 else 2
    text = f"slope ${slope:.{digits}f}$" * bool(np.isfinite(slope))
    return text + rf" $\pm\,{margin:.{digits}f}$" * bool(np.isfinite(margin))


def maps_figure(maps: list[ErrorMap]) -> Figure:
    if not (maps := maps[:MOST_MAPS]):
        figure = Figure((WIDTH, 0.5))
        figure.text(0.5, 0.5, "No error is defined at several bandwidths.", ha="center")
        return figure
    titles = [", ".join(filter(None, (error_title(each.error), each.label))) for each in maps]
    titles = [wrapped(title, WIDTH - 0.4) for title in titles]
    heights = [2.2 + 0.16 * line_count(title) for title in titles]
    figure = Figure((WIDTH, sum(heights) + 0.3), layout="constrained")
    parts = figure.subfigures(len(maps), height_ratios=heights, squeeze=False)[:, 0]
    for part, each, title in zip(parts, maps, titles, strict=True):
        part.suptitle(title, x=0.01, ha="left", style="italic")
        (_draw_row if len(each.sizes) > 1 else _draw_one_size)(part, each)
    handles = []
    if not all(each.best.at_edge.all() for each in maps):
        handles.append(Line2D([], [], label="best of those tried, 95%", **_dots(False)))
    if any(np.isfinite(each.best.epsilon.law.slope) for each in maps):
        handles.append(Line2D([], [], label="fit", color=color(1)))
    if any(each.best.at_edge.any() for each in maps):
        handles.append(Line2D([], [], label="at the edge of the range; not fitted", **_dots(True)))
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure


def _dots(at_edge: bool) -> dict:
    marker, face = ("^", "white") if at_edge else ("o", color(1))
    return {"linestyle": "none", "marker": marker, "color": color(1), "mfc": face, "ms": 3.5}


def _draw_one_size(part: SubFigure, each: ErrorMap) -> None:
    axes, best, order = part.subplots(), each.best, each.epsilon[0].argsort()
    axes.plot(each.epsilon[0, order], each.means[0, order], ".-", color=color(0), linewidth=0.9)
    margins = np.abs(np.array([best.error.ci_low, best.error.ci_high]) - best.error.values)
    style: dict = _dots(best.at_edge[0]) | {"ms": 5, "elinewidth": 0.6, "zorder": 3}
    axes.errorbar(best.epsilon.values, best.error.values, margins, **style)
    axes.set(xscale="log", xlabel=r"$\varepsilon$", title=f"mean error at $m$ = {each.sizes[0]:,}")
    tick_plainly(axes.xaxis)
    if each.means.min() > 0:
        axes.set_yscale("log")
        tick_plainly(axes.yaxis)
    axes.grid(color="0.92", linewidth=0.5)


def _draw_row(part: SubFigure, each: ErrorMap) -> None:
    field, best, least = part.subplots(1, 3, width_ratios=[1.1, 1, 1])
    low, high = each.means.min(), each.means.max()
    norm = (LogNorm if 0 < low < high else Normalize)(low, high)
    sides = _cell_edges(each.sizes)
    for place, (epsilon, means) in enumerate(zip(each.epsilon, each.means, strict=True)):
        epsilon, first = np.unique(epsilon, return_index=True)
        mesh = field.pcolormesh(
            sides[place : place + 2], _cell_edges(epsilon), means[first, None], norm=norm,
            cmap="viridis", rasterized=True,
        )  # fmt: skip
    bar = part.colorbar(mesh, ax=field, pad=0.02)
    if isinstance(norm, LogNorm):
        tick_plainly(bar.ax.yaxis)
    for at_edge in (False, True):
        shown = each.best.at_edge == at_edge
        style = _dots(at_edge) | {"mec": "white" if not at_edge else color(1), "mew": 0.5}
        field.plot(each.sizes[shown], each.best.epsilon.values[shown], **style)
    field.set(title="mean error", ylabel=r"$\varepsilon$")
    _draw_trend(best, each, each.best.epsilon, r"best $\varepsilon$")
    _draw_trend(least, each, each.best.error, "least error")
    for axes in (field, best, least):
        axes.set(xscale="log", xlabel="$m$")
        tick_sizes(axes, each.sizes, 5)
        if axes is not least or low > 0:
            axes.set_yscale("log")
            tick_plainly(axes.yaxis)


def _cell_edges(middles: np.ndarray) -> np.ndarray:
    logs = np.log(middles)
    halves = np.diff(logs) / 2 if len(logs) > 1 else np.array([0.1])
    return np.exp([logs[0] - halves[0], *(logs[:-1] + halves), logs[-1] + halves[-1]])


def _draw_trend(axes: Axes, each: ErrorMap, trend: Trend, title: str) -> None:
    margins = np.abs([trend.values - trend.ci_low, trend.ci_high - trend.values])
    for at_edge in (False, True):
        if (shown := each.best.at_edge == at_edge).any():
            points = each.sizes[shown], trend.values[shown], margins[:, shown]
            axes.errorbar(*points, elinewidth=0.6, **_dots(at_edge))
    law, inner = trend.law, each.sizes[~each.best.at_edge]
    axes.plot(inner, np.exp(law.intercept) * inner**law.slope, color=color(1), linewidth=0.9)
    axes.set_title(f"{title}\n{slope_label(law.slope, law.ci_high)}".strip())
    axes.grid(color="0.92", linewidth=0.5)
