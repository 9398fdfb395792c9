"""A gallery of embeddings."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.plots.graphs import short
from eigensweep.plots.style import WIDTH, literal, series_style
from eigensweep.studies.embedding.scores_figure import scores_figure
from eigensweep.studies.frames import label
from eigensweep.studies.stored import StoredStudy

MOST_CLASSES, MOST_DOTS = 16, 50_000


@dataclass(frozen=True)
class Picture:
    title: str
    embedding: np.ndarray
    colors: np.ndarray | None
    r2: float

    @property
    def heading(self) -> str:
        score = [f"$R^2$ = {self.r2:.3f}"] if np.isfinite(self.r2) else []
        return "\n".join(filter(None, [*literal(self.title).split(", "), *score]))


def gallery_figure(study: StoredStudy) -> Figure:
    swept = [key for key in study.settings.swept if key != "seed"]
    table, variants, pictures = study["embedding"], study.variants("scores"), []
    for number in study.arrays("pictures")["variants"]:
        choices, _, (scores,) = variants[number]
        rows = table[table["variant"] == number + 1] if "variant" in table else table
        automatic = {key: "auto" for key in ("width", "neighbors") if not choices[key]}
        embedding = rows.filter(regex=r"^x\d+$").to_numpy()
        colors, score = study.arrays(f"picture {number}").get("colors"), scores["r2"].iloc[0]
        pictures.append(Picture(label(choices | automatic, swept), embedding, colors, score))
    if len(pictures) == 1:
        return _before_and_after(pictures[0], study.arrays("picture 0"))
    # The innermost sweep gets a row to itself.
    columns = len(study.config[swept[-1]])
    columns = min(len(pictures), columns if 2 < columns <= 6 else 4)
    rows, lines = math.ceil(len(pictures) / columns), pictures[0].title.count(", ") + 2
    height = 0.2 + rows * (0.7 * WIDTH / columns + 0.13 * lines)
    figure = Figure((WIDTH, height), layout="constrained")
    for place, picture in enumerate(pictures, start=1):
        axes = figure.add_subplot(rows, columns, place, xticks=[], yticks=[])
        _scatter(axes, _leading(picture.embedding, 2), picture.colors, columns)
        axes.set_title(picture.heading, fontsize=8 if columns > 2 else None, pad=3, y=1)
        axes.set_aspect("equal", "datalim")
        axes.spines[:].set(visible=True, color="0.8")
    _name_classes(figure, pictures[-1].colors)
    return figure


def _before_and_after(picture: Picture, before: dict[str, np.ndarray]) -> Figure:
    """Both in the same colours, which show where each part of the data went."""
    figure = Figure((WIDTH, 3.1), layout="constrained")
    grid = figure.add_gridspec(1, 2, width_ratios=[2, 3])
    colors, meaning = picture.colors, "arc length" if np.isfinite(picture.r2) else "colour column"
    if colors is None:
        colors, meaning = picture.embedding[:, 0], "first coordinate"

    points, title = before["points"], "the points"
    title += ", on three principal axes" if before["is_projected"] else ""
    solid: Any = figure.add_subplot(grid[0], projection="3d", title=title, elev=15, azim=-72)
    _scatter(solid, _leading(points, 3), colors, 3, depthshade=False)
    solid.set(aspect="equal", xticks=[], yticks=[], zticks=[])

    axes = figure.add_subplot(grid[1], xlabel="first coordinate", ylabel="second coordinate")
    dots = _scatter(axes, _leading(picture.embedding, 2), colors, 2)
    axes.set_aspect("equal", "datalim")
    axes.set_title(picture.heading or "the embedding")
    if _classes(colors) is None:
        figure.colorbar(dots, ax=axes, label=meaning, shrink=0.8)
    _name_classes(figure, colors)
    return figure


def _leading(points: np.ndarray, count: int) -> np.ndarray:
    return np.pad(points[:, :count], [(0, 0), (0, max(0, count - points.shape[1]))])


def _scatter(
    axes: Any, places: np.ndarray, colors: np.ndarray | None, columns: int, **style: Any
) -> PathCollection:
    """Of many points, a random part looks the same and is drawn far sooner."""
    drawn = np.random.default_rng(0).permutation(len(places))[:MOST_DOTS]
    area = np.clip(12_000 / len(drawn) / columns, 0.2, 25)
    style |= {"s": area, "linewidths": 0, "rasterized": True}
    if colors is None or (classes := _classes(colors)) is None:
        return axes.scatter(*places[drawn].T, c=None if colors is None else colors[drawn], **style)
    rare = drawn[~np.isin(colors[drawn], classes)]
    dots = axes.scatter(*places[rare].T, color="0.8", **style)
    for index, name in enumerate(classes):
        axes.scatter(*places[drawn[colors[drawn] == name]].T, **style, **series_style(index))
    return dots


def _name_classes(figure: Figure, colors: np.ndarray | None) -> None:
    names = (
        f"{name:g}" if isinstance(name, float) else str(name) for name in _classes(colors) or ()
    )
    handles = [
        Line2D([], [], linestyle="", label=short(name), **series_style(index))
        for index, name in enumerate(names)
    ]
    if handles:
        figure.legend(handles=handles, loc="outside right center")


def _classes(colors: np.ndarray | None) -> list[Any] | None:
    """The commonest values of text or of a few numbers; none for what suits a colour scale."""
    if colors is None:
        return None
    values, counts = np.unique(colors, return_counts=True)
    if colors.dtype.kind != "U" and len(values) > MOST_CLASSES:
        return None
    return sorted(values[np.argsort(-counts, kind="stable")[:MOST_CLASSES]].tolist())


FIGURES = {"embedding": gallery_figure, "scores": scores_figure}
