"""The scores of embeddings, beside PCA's and against what a study sweeps."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from eigensweep.plots.graphs import short
from eigensweep.plots.style import WIDTH, color, series_style
from eigensweep.studies.stored import StoredStudy

SCORES = {key: key for key in ("trustworthiness", "continuity", "order", "spread", "accuracy")}
SCORES["r2"] = "$R^2$"


def scores_figure(study: StoredStudy) -> Figure:
    table, swept = study["comparison"], [key for key in study.settings.swept if key != "seed"]
    names = [name for name in SCORES if table[name].notna().any()]
    if keys := [key for key in swept if key != "method"]:
        return _against_settings(study, keys, names)
    return _by_method(table, names)


def _by_method(table: pd.DataFrame, names: list[str]) -> Figure:
    """A bar for each method tried: its mean over the seeds."""
    means = table.groupby("tried", sort=False)[[*names, "chosen"]].mean()
    figure = Figure((WIDTH, 0.7 + 0.26 * len(means)), layout="constrained")
    shades = [color(0) if share else "0.7" for share in means["chosen"]]
    for axes, name in zip(figure.subplots(1, len(names), sharey=True), names, strict=True):
        bars = axes.barh(means.index, means[name], 0.7, color=shades)
        axes.bar_label(bars, [f"{value:.3f}" for value in means[name]], padding=2, fontsize=8)
        axes.set(
            title=SCORES[name], xlim=(0, 1.4), xticks=[0, 0.5, 1], ylim=(len(means) - 0.4, -0.6)
        )
        axes.spines["bottom"].set_bounds(0, 1)
    return figure


def _against_settings(study: StoredStudy, keys: list[str], names: list[str]) -> Figure:
    """A row for each swept key and a line for each method: means over the rest, and their range."""
    scores, pca = study["scores"], study["comparison"].query("tried == 'pca'")
    figure = Figure((WIDTH, 0.5 + 1.8 * len(keys)), layout="constrained")
    methods = scores.get("method", np.full(len(scores), study.config["method"][0]))
    groups = dict(list(scores.groupby(methods, sort=False))) | {"pca": pca}
    for row, key in zip(figure.subplots(len(keys), len(names), squeeze=False), keys, strict=True):
        values = dict.fromkeys(scores[key])
        ticks = [_tick(key, value) for value in values]
        for axes, name in zip(row, names, strict=True):
            for index, (method, group) in enumerate(groups.items()):
                cells = group[name].groupby(group[key], sort=False)
                mean = cells.mean().to_numpy()
                spread = np.abs([mean - cells.min(), cells.max() - mean])
                x = np.arange(len(mean)) + 0.05 * (index - (len(groups) - 1) / 2)
                line = "" if key in ("points", "metric") else "-"
                axes.errorbar(
                    x,
                    mean,
                    spread,
                    linestyle=line,
                    elinewidth=0.5,
                    label=method,
                    **series_style(index),
                )
            axes.set_xticks(range(len(ticks)), ticks, rotation=40 * (len("".join(ticks)) > 12))
            axes.set(xlabel=key, title=SCORES[name], xlim=(-0.4, len(ticks) - 0.6))
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=min(len(labels), 7))
    return figure


def _tick(key: str, value: object) -> str:
    if value == 0 and key in ("width", "neighbors"):
        return "auto"
    return f"{value:g}" if isinstance(value, float) else short(str(value))
