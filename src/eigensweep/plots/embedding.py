"""A gallery of embeddings, and their scores."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.plots.graphs import short
from eigensweep.plots.style import WIDTH, literal, series_style

MOST_PANELS, MOST_CLASSES = 48, 16
SCORES = {
    "trustworthiness": "trustworthiness",
    "continuity": "continuity",
    "r2": "$R^2$ of the true coordinates",
}


@dataclass(frozen=True)
class Picture:
    title: str
    embedding: np.ndarray
    colors: np.ndarray | None
    r2: float


def gallery_figure(pictures: list[Picture], columns: int) -> Figure:
    """`columns` is the length of the innermost sweep, which then gets a row to itself."""
    columns = min(len(pictures), columns if 2 < columns <= 6 else 4)
    rows, lines = math.ceil(len(pictures) / columns), pictures[0].title.count(", ") + 2
    figure = Figure(
        (WIDTH, 0.2 + rows * (min(0.7 * WIDTH / columns, 3.4) + 0.13 * lines)), layout="constrained"
    )
    handles: list[Line2D] = []
    for place, picture in enumerate(pictures, start=1):
        axes, size = figure.add_subplot(rows, columns, place), len(picture.embedding)
        x, y = np.column_stack([picture.embedding, np.zeros(size)]).T[:2]
        style: dict[str, Any] = {
            "s": np.clip(12_000 / size / columns, 0.2, 25),
            "linewidths": 0,
            "rasterized": True,
        }
        classes = _classes(picture.colors)
        if classes is None:
            dots = axes.scatter(x, y, c=picture.colors, **style)
        else:
            handles = []
            for index, name in enumerate(classes):
                members = picture.colors == name
                axes.scatter(x[members], y[members], **style, **series_style(index))
                text = f"{name:g}" if isinstance(name, float) else str(name)
                handles.append(
                    Line2D([], [], linestyle="", label=short(text), **series_style(index))
                )
        score = [f"$R^2$ = {picture.r2:.3f}"] if np.isfinite(picture.r2) else []
        title = "\n".join(filter(None, [*literal(picture.title).split(", "), *score]))
        axes.set_title(title, fontsize=8 if columns > 2 else None, pad=3, y=1)
        axes.set_aspect("equal", "datalim")
        if len(pictures) > 1:
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set(visible=True, color="0.8")
        else:
            axes.set(xlabel="first coordinate", ylabel="second coordinate")
            if classes is None and picture.colors is not None:
                figure.colorbar(dots, label="arc length" if score else "colour column", shrink=0.8)
    if handles:
        figure.legend(handles=handles, loc="outside right center")
    return figure


def _classes(colors: np.ndarray | None) -> list[Any] | None:
    """The commonest values of text or of a few numbers; none for what suits a colour scale."""
    if colors is None:
        return None
    values, counts = np.unique(colors, return_counts=True)
    if colors.dtype.kind != "U" and len(values) > MOST_CLASSES:
        return None
    return values[np.argsort(-counts, kind="stable")].tolist()


def scores_figure(scores: pd.DataFrame, swept: list[str]) -> Figure:
    """A row for each swept key and a line for each method: means over the rest, and their range."""
    names = [name for name in SCORES if scores[name].notna().any()]
    keys = [key for key in swept if key != "method"] or swept or [""]
    figure = Figure((WIDTH, 0.4 + 2 * len(keys)), layout="constrained")
    by_method = "method" in swept and keys != ["method"]
    groups = list(scores.groupby("method", sort=False)) if by_method else [("", scores)]
    for row, key in zip(figure.subplots(len(keys), len(names), squeeze=False), keys, strict=True):
        values = list(dict.fromkeys(scores[key])) if key else [""]
        ticks = [
            "auto"
            if v == 0 and key in ("width", "neighbors")
            else f"{v:g}"
            if isinstance(v, float)
            else short(str(v))
            for v in values
        ]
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
