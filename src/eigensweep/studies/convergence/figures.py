"""Errors against the sample size, on logarithmic axes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter, NullLocator

from eigensweep.continuum.errors import ERRORS
from eigensweep.plots.style import WIDTH, literal, series_style
from eigensweep.studies.convergence.extrapolation_figure import extrapolation_figure
from eigensweep.studies.stored import StoredStudy

# More dots than this per size would hide each other and bloat the PDF.
MOST_DOTS = 100


@dataclass(frozen=True)
class Curve:
    label: str
    trials: pd.DataFrame
    summary: pd.DataFrame
    rates: pd.DataFrame
    dimension: int


def convergence_figure(study: StoredStudy) -> Figure:
    variants = zip(study.variants("trials", "summary", "rates"), study.domains(), strict=True)
    curves = [
        Curve(label, trials, summary, rates, domain.dimension)
        for (_, label, (trials, summary, rates)), domain in variants
    ]
    legend_lines, rows = 0 if len(curves) == 1 else len(curves) + 2, math.ceil(len(ERRORS) / 2)
    figure = Figure((WIDTH, rows * (2.9 + 0.17 * legend_lines)), layout="constrained")
    for place, (error, measure) in enumerate(ERRORS.items()):
        axes = figure.add_subplot(rows, 2, place + 1, sharey=figure.axes[-1] if place % 2 else None)
        axes.tick_params(labelleft=not place % 2)
        axes.set_xscale("log", base=2)
        axes.set_yscale("log")
        for index, curve in enumerate(curves):
            _draw_curve(axes, curve, error, index, alone=len(curves) == 1)
        if len({curve.dimension for curve in curves}) == 1:
            _draw_guides(axes, curves[0], error)
        axes.set(
            xlabel="number of points $m$", ylabel="", title=f"{measure.title}  {measure.formula}"
        )
        if legend_lines:
            axes.legend(loc="upper left", bbox_to_anchor=(0, -0.2), borderaxespad=0, fontsize=8)
        else:
            axes.legend(loc="lower left", borderaxespad=0.2, labelspacing=0.3)
    for axes in figure.axes:
        _label_axes(axes, curves[0].summary["m"].to_numpy())
    figure.axes[0].set_ylabel("error")
    return figure


def _draw_curve(axes: Axes, curve: Curve, error: str, index: int, alone: bool) -> None:
    style, summary = series_style(index), curve.summary
    sizes, means = summary["m"].to_numpy(), summary[f"{error}_mean"].to_numpy()
    low, high = (curve.trials.groupby("m")[error].quantile(share) for share in (0.1, 0.9))
    axes.fill_between(sizes, low, high, color=style["color"], alpha=0.13 if alone else 0.08, lw=0)
    if alone:
        dots = curve.trials[curve.trials["seed"] < MOST_DOTS]
        # Spread sideways by the golden ratio: even, and the same in every run.
        spread = 2 ** (0.24 * (dots["seed"] * 0.618034 % 1 - 0.5))
        axes.scatter(dots["m"] * spread, dots[error], 4, style["color"], alpha=0.35, linewidths=0)
    rate = curve.rates.set_index("error").loc[error]
    label = literal(curve.label) or "mean"
    if np.isfinite(rate["slope"]):
        margin = rate["ci_high"] - rate["slope"]
        digits = 3 if margin < 0.01 else 2
        slope = f"slope ${rate['slope']:.{digits}f}$"
        if np.isfinite(margin):
            slope += rf" $\pm\,{margin:.{digits}f}$"
        label = f"{label}, {slope}"
        axes.plot(sizes, np.exp(rate["intercept"]) * sizes ** rate["slope"], color=style["color"])
    half = summary[f"{error}_ci_high"] - means
    axes.errorbar(
        sizes, means, half, linestyle="none", capsize=2, elinewidth=0.8, markerfacecolor="white",
        label=label, zorder=3, **style,
    )  # fmt: skip


def _draw_guides(axes: Axes, curve: Curve, error: str) -> None:
    """The published rates, through the first mean."""
    sizes, start = curve.summary["m"].to_numpy(), curve.summary[f"{error}_mean"].iloc[0]
    guides = {2 * curve.dimension: "--", curve.dimension + 4: ":"}
    for denominator, dashes in guides.items() if len(sizes) > 1 else ():
        values = start * (sizes / sizes[0]) ** (-1 / denominator)
        label = f"guide $m^{{-1/{denominator}}}$"
        axes.plot(sizes, values, dashes, color="0.3", linewidth=0.8, label=label)


def _label_axes(axes: Axes, sizes: np.ndarray) -> None:
    ticks = sizes[:: math.ceil(len(sizes) / 8)]
    powers = all(size & (size - 1) == 0 for size in ticks)
    axes.set_xticks(ticks, [f"$2^{{{int(m).bit_length() - 1}}}$" if powers else m for m in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    low, high = axes.get_ylim()
    if high / low < 1000:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low > 4 else range(1, 10)))
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(color="0.92", linewidth=0.5)
    axes.set_axisbelow(True)


FIGURES = {"convergence": convergence_figure, "extrapolation": extrapolation_figure}
