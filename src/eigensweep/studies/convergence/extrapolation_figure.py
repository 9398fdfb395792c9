"""Eigenvalues against ε, and the fit that carries them to zero."""

import math

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from scipy.interpolate import PchipInterpolator

from eigensweep.geometry.domain import eigenspaces
from eigensweep.plots.fitting import line_count, wrapped
from eigensweep.plots.style import WIDTH, color
from eigensweep.studies.convergence.config import BANDWIDTH_KEYS
from eigensweep.studies.stored import StoredStudy, StoredVariant

MOST_PANELS, MOST_VARIANTS, COLUMNS = 12, 12, 3


def extrapolation_figure(study: StoredStudy) -> Figure:
    variants = study.variants("eigenvalues", "extrapolation", merging=BANDWIDTH_KEYS)[
        :MOST_VARIANTS
    ]
    shown = [_by_eigenspace(variant.tables[0])[:MOST_PANELS] for variant in variants]
    rows = [max(1, math.ceil(len(values) / COLUMNS)) for values in shown]
    titles = [wrapped(variant.label, WIDTH - 0.4) for variant in variants]
    height = 1.65 if max(map(len, shown)) >= COLUMNS else 2.3
    heights = [height * n + 0.2 * line_count(title) for n, title in zip(rows, titles, strict=True)]
    figure = Figure((WIDTH, sum(heights) + 0.35), layout="constrained")
    parts = figure.subfigures(len(variants), height_ratios=heights, squeeze=False)[:, 0]
    for part, variant, values, count in zip(parts, variants, shown, rows, strict=True):
        _draw_variant(part, variant, values, count)
    for part, title in zip(parts, titles, strict=True):
        if title:
            part.suptitle(title, x=0.01, ha="left", style="italic")
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(
            list(entries.values()),
            list(entries),
            loc="outside lower center",
            ncols=5,
            columnspacing=1.2,
        )
    return figure


def _by_eigenspace(values: pd.DataFrame) -> pd.DataFrame:
    """The first row of each nonzero eigenvalue, with the `last` index that repeats it."""
    spaces = eigenspaces(values["reference"].to_numpy())
    firsts = values.iloc[[space.start for space in spaces]]
    return firsts.assign(last=[space.stop for space in spaces]).query("reference > 0")


def _draw_variant(part: SubFigure, variant: StoredVariant, values: pd.DataFrame, rows: int) -> None:
    cells = variant.tables[1]
    for place, (_, value) in enumerate(values.iterrows()):
        axes = part.add_subplot(rows, min(COLUMNS, len(values)), place + 1)
        members = cells[cells["index"].between(value["index"], value["last"])]
        means = members.groupby(["bandwidth", "m"])[
            ["epsilon", "mean", "corrected", "fitted"]
        ].mean()
        _draw(axes, value, means.reset_index())
        if place >= len(values) - COLUMNS:
            axes.set_xlabel(r"$\varepsilon$", labelpad=1)


def _draw(axes: Axes, value: pd.Series, cells: pd.DataFrame) -> None:
    axes.axhline(value["reference"], color="0.2", linestyle="--", linewidth=0.7, label="reference")
    for _, line in cells.groupby("bandwidth"):
        axes.plot(
            "epsilon", "mean", "o-", data=line, color="0.65", ms=2, lw=0.6, label="mean of trials"
        )
    indices = dict.fromkeys(f"{value[end]:.0f}" for end in ("index", "last"))
    title = rf"$\lambda_{{{'-'.join(indices)}}}$".replace("-", r"\text{–}")
    if value["estimate"] > 0:
        used = cells.dropna(subset="fitted").groupby("epsilon")["fitted"].mean()
        curve = PchipInterpolator([0, *used.index], [value["estimate"], *used])
        lengths = np.linspace(0, used.index[-1], 100)
        axes.plot(lengths, curve(lengths), color=color(0), lw=0.9, label="fit")
        # One bandwidth is fitted only for a graph whose degree has no effect.
        if cells["bandwidth"].nunique() > 1:
            style = {"color": color(0), "ms": 2.5, "label": "at infinite degree"}
            axes.plot("epsilon", "corrected", "o", data=cells, **style)
        half = (value["ci_high"] - value["ci_low"]) / 2
        axes.errorbar(
            0,
            value["estimate"],
            half,
            fmt="s",
            color=color(1),
            ms=3,
            capsize=2,
            label="estimate, 95%",
            zorder=4,
        )
        title += f" = {_measured(value['estimate'], half)}"
    axes.set_title(title if value["estimate"] > 0 else f"{title}: no estimate")
    axes.set_xlim(left=-0.05 * cells["epsilon"].max())
    axes.locator_params(nbins=4)
    axes.ticklabel_format(axis="y", useOffset=False)


def _measured(value: float, half: float) -> str:
    """Both to the interval's second digit."""
    exponent = math.floor(math.log10(value))
    if not -3 <= exponent <= 4:
        scaled = _measured(value / 10.0**exponent, half / 10.0**exponent)
        return rf"({scaled})$\times10^{{{exponent}}}$"
    digits = max(0, 1 - math.floor(math.log10(half)))
    return f"{value:.{digits}f} ± {half:.{digits}f}"
