"""The scores of embeddings, against what a study sweeps."""

import numpy as np
from matplotlib.figure import Figure

from eigensweep.plots.graphs import short
from eigensweep.plots.style import WIDTH, series_style
from eigensweep.studies.stored import StoredStudy

SCORES = {
    "trustworthiness": "trustworthiness",
    "continuity": "continuity",
    "r2": "$R^2$ of the true coordinates",
}


def scores_figure(study: StoredStudy) -> Figure:
    """A row for each swept key and a line for each method: means over the rest, and their range."""
    scores, swept = study["scores"], [key for key in study.settings.swept if key != "seed"]
    names = [name for name in SCORES if scores[name].notna().any()]
    keys = [key for key in swept if key != "method"] or swept or [""]
    figure = Figure((WIDTH, 0.4 + 2 * len(keys)), layout="constrained")
    by_method = "method" in swept and keys != ["method"]
    groups = list(scores.groupby("method", sort=False)) if by_method else [("", scores)]
    for row, key in zip(figure.subplots(len(keys), len(names), squeeze=False), keys, strict=True):
        values = list(dict.fromkeys(scores[key])) if key else [""]
        ticks = [_tick(key, value) for value in values]
        for axes, name in zip(row, names, strict=True):
            for index, (method, group) in enumerate(groups):
                cells = group[name].groupby(group[key] if key else np.zeros(len(group)), sort=False)
                mean = cells.mean().to_numpy()
                spread = np.abs([mean - cells.min(), cells.max() - mean])
                x = np.arange(len(mean)) + 0.05 * (index - (len(groups) - 1) / 2)
                line = "" if key in ("method", "points", "") else "-"
                axes.errorbar(
                    x,
                    mean,
                    spread,
                    linestyle=line,
                    elinewidth=0.5,
                    label=method,
                    **series_style(index),
                )
            axes.set_xticks(range(len(ticks)), ticks, rotation=40 * (len("".join(ticks)) > 22))
            axes.set(xlabel=key, title=SCORES[name], xlim=(-0.4, len(ticks) - 0.6))
    if by_method:
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6
        )
    return figure


def _tick(key: str, value: object) -> str:
    if value == 0 and key in ("width", "neighbors"):
        return "auto"
    return f"{value:g}" if isinstance(value, float) else short(str(value))
