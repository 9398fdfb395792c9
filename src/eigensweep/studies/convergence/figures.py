"""Errors against the sample size, on logarithmic axes."""

import math
from itertools import cycle, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.continuum.errors import ERRORS
from eigensweep.plots.fitting import line_count, text_inches, tick_plainly, tick_sizes, wrapped
from eigensweep.plots.style import WIDTH, series_style
from eigensweep.studies.convergence.curves import (
    MOST_TOGETHER,
    Panels,
    error_title,
    into_panels,
    shared_guides,
    slope_text,
)
from eigensweep.studies.convergence.extrapolation_figure import extrapolation_figure
from eigensweep.studies.convergence.optimal import error_maps
from eigensweep.studies.convergence.optimal_figure import maps_figure, slope_label
from eigensweep.studies.frames import label
from eigensweep.studies.stored import StoredStudy, StoredVariant

# More dots than this per size would hide each other and bloat the PDF.
MOST_DOTS = 100
# Points, and the inches of one line of a legend at that size.
LEGEND_SIZE, LINE = 8, 0.17
SIZES = "number of points $m$"


def convergence_figure(study: StoredStudy) -> Figure:
    curves, errors = study.variants("trials", "summary", "rates"), study.settings.error_columns
    if len(curves) <= MOST_TOGETHER:
        return _together(curves, errors, shared_guides(study))
    return _in_panels(into_panels(study, curves), errors, shared_guides(study))


def _together(curves: list[StoredVariant], errors: list[str], guides: list[float]) -> Figure:
    """A panel for each error, with the slopes in its legend."""
    alone, columns = len(curves) == 1, min(2, len(errors))
    rows, width = math.ceil(len(errors) / columns), WIDTH / 2 if columns > 1 else 0.65 * WIDTH
    names = [wrapped(curve.label or "mean", width - 0.8, LEGEND_SIZE) for curve in curves]
    names = [
        name + (",\n" if text_inches(name.split("\n")[-1], LEGEND_SIZE) > width - 2 else ", ")
        for name in names
    ]
    lines = 0 if alone else sum(name.count("\n") + 1 for name in names) + len(guides)
    height = (2.9 if rows == 1 else 2.5) + LINE * lines
    figure = Figure((columns * width, rows * height), layout="constrained")
    parts = figure.subfigures(rows, columns, squeeze=False).flat
    for part, error in zip(parts, errors, strict=False):
        # The two errors of a span have one scale.
        twin = figure.axes[0] if errors[:2] == ["commutator_error", error] else None
        axes = part.add_subplot(sharey=twin if error == "subspace_error" else None)
        for index, (curve, name) in enumerate(zip(curves, names, strict=True)):
            _draw_curve(axes, curve, error, series_style(index), name, alone)
        _draw_guides(axes, curves[0], error, guides)
        measure = ERRORS.get(error.removesuffix("_error"))
        title = wrapped(error_title(error), width - 0.8)
        axes.set(xlabel=SIZES, title=f"{title}  {measure.formula}" if measure else title)
        if alone:
            # Searching for the best place is slow, and these two always fall.
            place: Any = "lower left" if error in ("commutator_error", "subspace_error") else "best"
            axes.legend(loc=place, borderaxespad=0.2, labelspacing=0.3)
        else:
            part.legend(loc="outside lower center", fontsize=LEGEND_SIZE)
    for axes, error in zip(figure.axes, errors, strict=True):
        _label_axes(axes, curves, error, 8)
    return figure


def _in_panels(panels: Panels, errors: list[str], guides: list[float]) -> Figure:
    """Small panels with one legend or colour scale. The slopes are left to the tables."""
    count = len(panels.groups) * len(errors)
    columns = min(count, 3 if len(errors) not in (2, 4) else 2 if count <= 6 else 4)
    rows, width = math.ceil(count / columns), WIDTH if count > 1 else 0.65 * WIDTH
    room = (width - 0.8 * panels.is_scale) / columns - 0.55
    places = list(product(panels.groups, errors))
    titles = [
        f"{wrapped(error_title(error), room, 8.5)}\n{wrapped(title, room, 8.5)}".strip()
        for (title, _), error in places
    ]
    entries = (
        [] if panels.is_scale else [label({panels.key: v}, [panels.key]) for v in panels.values]
    )
    longest = max((text_inches(entry, LEGEND_SIZE) for entry in entries), default=0.9)
    across = max(1, min(4, int((width - 0.2) / (longest + 0.6))))
    entries = [wrapped(entry, width - 0.8, LEGEND_SIZE) for entry in entries]
    lines = math.ceil((sum(map(line_count, entries)) + len(guides)) / across)
    height = min(2.6, 0.75 * width / columns + 0.2) + 0.14 * max(map(line_count, titles))
    figure = Figure((width, rows * height + LINE * lines + 0.4), layout="constrained")

    scale = _scale(panels.values) if panels.is_scale else None
    for place, (((_, curves), error), title) in enumerate(zip(places, titles, strict=True)):
        twin = figure.axes[place % len(errors)] if place >= len(errors) else None
        axes = figure.add_subplot(rows, columns, place + 1, sharey=twin)
        for curve in curves:
            _draw_means(axes, curve, error, panels, scale)
        guide_lines = _draw_guides(axes, curves[0], error, guides)
        axes.set_title(title, fontsize=8.5)
        axes.set_xlabel(SIZES if place >= count - columns else "")
    every = [curve for _, curves in panels.groups for curve in curves]
    for axes, (_, error) in zip(figure.axes, places, strict=True):
        _label_axes(axes, every, error, 12 // max(2, columns))
    if scale:
        bar = figure.colorbar(
            scale, ax=figure.axes, aspect=25, shrink=min(1, 2 / rows), pad=0.02,
            label=panels.key.replace("_", " "),
        )  # fmt: skip
        if isinstance(scale.norm, LogNorm):
            tick_plainly(bar.ax.yaxis)
    handles = [Line2D([], [], label=e, **series_style(i)) for i, e in enumerate(entries)]
    if handles := handles + guide_lines:
        figure.legend(
            handles=handles, loc="outside lower center", ncols=across, fontsize=LEGEND_SIZE
        )
    return figure


def _scale(values: list[float]) -> ScalarMappable:
    low, high = min(values), max(values)
    return ScalarMappable((LogNorm if 0 < 3 * low < high else Normalize)(low, high), "viridis")


def _draw_means(
    axes: Axes, curve: StoredVariant, error: str, panels: Panels, scale: ScalarMappable | None
) -> None:
    summary, value = curve.tables[1], curve.choices[panels.key]
    sizes, means = summary["m"].to_numpy(), summary[f"{error}_mean"].to_numpy()
    if value is not None and scale:
        marker = "o" if len(sizes) == 1 else ""
        axes.plot(sizes, means, marker=marker, color=scale.to_rgba(value), linewidth=0.7)
        return
    style = {"color": "0.2"} if value is None else series_style(panels.values.index(value))
    half = summary[f"{error}_ci_high"] - means
    axes.errorbar(sizes, means, half, linewidth=0.9, elinewidth=0.6, markersize=3, **style)


def _draw_curve(
    axes: Axes, curve: StoredVariant, error: str, style: dict[str, Any], name: str, alone: bool
) -> None:
    trials, summary, rates = curve.tables
    sizes, means = summary["m"].to_numpy(), summary[f"{error}_mean"].to_numpy()
    low, high = (trials.groupby("m")[error].quantile(share) for share in (0.1, 0.9))
    axes.fill_between(sizes, low, high, color=style["color"], alpha=0.13 if alone else 0.08, lw=0)
    if alone:
        dots = trials[trials["seed"] < MOST_DOTS]
        # Spread sideways by the golden ratio: even, and the same in every run.
        step = min([1, *np.diff(np.log2(sizes))])
        spread = 2 ** (0.24 * step * (dots["seed"] * 0.618034 % 1 - 0.5))
        axes.scatter(dots["m"] * spread, dots[error], 4, style["color"], alpha=0.35, linewidths=0)
    rate = rates.set_index("error").loc[error]
    name = name + slope_label(rate["slope"], rate["ci_high"])
    if np.isfinite(rate["slope"]):
        axes.plot(sizes, np.exp(rate["intercept"]) * sizes ** rate["slope"], color=style["color"])
    axes.errorbar(
        sizes, means, summary[f"{error}_ci_high"] - means, linestyle="none", capsize=2,
        elinewidth=0.8, markerfacecolor="white", label=name.rstrip(", \n"), zorder=3, **style,
    )  # fmt: skip


def _draw_guides(axes: Axes, curve: StoredVariant, error: str, slopes: list[float]) -> list[Line2D]:
    """Through the first mean."""
    summary, lines = curve.tables[1], []
    sizes, start = summary["m"].to_numpy(), summary[f"{error}_mean"].iloc[0]
    dashes = cycle(["--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5))])
    for slope in slopes if len(sizes) > 1 and start > 0 else ():
        lines += axes.plot(
            sizes, start * (sizes / sizes[0]) ** slope, linestyle=next(dashes), color="0.3",
            linewidth=0.8, label=f"guide $m^{{{slope_text(slope)}}}$",
        )  # fmt: skip
    return lines


def _label_axes(axes: Axes, curves: list[StoredVariant], error: str, most_ticks: int) -> None:
    sizes = curves[0].tables[1]["m"].to_numpy()
    axes.update_datalim([(sizes[0], 0), (sizes[-1], 0)], updatey=False)
    axes.set_xscale("log", base=2)
    if len(sizes) == 1:
        axes.set_xlim(sizes[0] / 2, sizes[0] * 2)
    tick_sizes(axes, sizes, most_ticks)
    # A user's error may be zero or negative, and the mean over no eigenpairs is NaN.
    means = np.concatenate([curve.tables[1][f"{error}_mean"] for curve in curves])
    if (means > 0).any() and not (means < 0).any():
        axes.set_yscale("log")
        tick_plainly(axes.yaxis)
    axes.grid(color="0.92", linewidth=0.5)
    axes.set_axisbelow(True)


FIGURES = {
    "convergence": convergence_figure,
    "extrapolation": extrapolation_figure,
    "optimal": lambda study: maps_figure(error_maps(study)),
}
