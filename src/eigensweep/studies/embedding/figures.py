"""A gallery of embeddings."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib import colormaps, rcParams
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigensweep.manifold.verdicts import distrusted
from eigensweep.plots.graphs import MOST_CLASSES, class_colors, whole
from eigensweep.plots.style import WIDTH, literal
from eigensweep.studies.embedding.scores_figure import scores_figure
from eigensweep.studies.frames import label
from eigensweep.studies.stored import StoredStudy

MOST_DOTS = 50_000
NO_CLASS, DOUBT = "#D9D9D9", "#B2182B"
NAMES = {"pca": "PCA", "tsne": "t-SNE", "lle": "LLE", "isomap": "Isomap", "unfolding": "Unfolding"}
NAMES |= {"hessian": "Hessian eigenmaps", "laplacian": "Laplacian eigenmaps"}
NAMES |= {"diffusion": "Diffusion map"}


@dataclass(frozen=True)
class Picture:
    title: str
    embedding: np.ndarray
    colors: np.ndarray | None
    scores: Any

    def draw(self, axes: Any, palette: dict[str, Any], columns: int) -> PathCollection:
        dots = _scatter(axes, _leading(self.embedding, 2), self.colors, palette, columns)
        axes.set(xticks=[], yticks=[], box_aspect=_panel_aspect(columns))
        axes.set_aspect("equal", "datalim")
        axes.spines[:].set(visible=True, color="0.8")
        r2, trust, order = (self.scores[key] for key in ("r2", "trustworthiness", "order"))
        kept = f"{'trustworthiness' if columns < 3 else 'trust'} {trust:.3f}, order {order:.2f}"
        lines = [*literal(self.title).split(", "), f"$R^2$ = {r2:.3f}" if np.isfinite(r2) else kept]
        size = 8 if columns > 2 else None
        axes.set_title("\n".join(lines), fontsize=size, pad=3, y=1)
        if reasons := self.scores.get("doubts"):
            warning = whole(f"do not trust {distrusted(reasons)}", 120 // columns)
            backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
            style = {"color": DOUBT, "fontsize": size, "bbox": backing, "in_layout": False}
            axes.text(0.5, 0.03, warning, ha="center", transform=axes.transAxes, **style)
        return dots


def _panel_aspect(columns: int) -> float:
    return 0.85 if columns < 3 else 0.7


def gallery_figure(study: StoredStudy) -> Figure:
    swept = [key for key in study.settings.swept if key != "seed"]
    table, variants, pictures = study["embedding"], study.variants("scores", "comparison"), []
    for number in study.arrays("pictures")["variants"]:
        choices, scores = variants[number].choices, variants[number].tables[0].iloc[0]
        rows = table[table["variant"] == number + 1] if "variant" in table else table
        automatic = {key: "auto" for key in ("width", "neighbors") if not choices[key]}
        title = label(choices | automatic, swept)
        if choices["method"] == "auto":
            title = title.replace("method auto", f"method auto: {scores['method_used']}")
            title += f", {NAMES[scores['method_used']]}" * ("method" not in swept)
        colors = study.arrays(f"picture {number}").get("colors")
        pictures.append(Picture(title, rows.filter(regex=r"^x\d+$").to_numpy(), colors, scores))
    palette = _palette([picture.colors for picture in pictures])
    if len(pictures) == 1:
        pca = variants[0].tables[1].iloc[0]
        return _before_and_after(pictures[0], study.arrays("picture 0"), pca, palette)
    # The innermost sweep gets a row to itself.
    columns = len(study.config[swept[-1]])
    columns = 2 if len(pictures) == 4 else min(len(pictures), columns if 2 < columns <= 6 else 4)
    rows, lines = math.ceil(len(pictures) / columns), max(p.title.count(", ") for p in pictures) + 2
    height = 0.2 + rows * (_panel_aspect(columns) * WIDTH / columns + 0.16 * lines)
    figure = Figure((WIDTH, height), layout="constrained")
    for place, picture in enumerate(pictures, start=1):
        picture.draw(figure.add_subplot(rows, columns, place), palette, columns)
    _name_classes(figure, palette)
    return figure


def _before_and_after(
    picture: Picture, before: dict[str, np.ndarray], pca: Any, palette: dict[str, Any]
) -> Figure:
    """Both in the same colours, which show where each part of the data went."""
    figure = Figure((WIDTH, 3.3), layout="constrained")
    colors, method = picture.colors, picture.scores["method_used"]
    meaning = "arc length" if np.isfinite(pca["r2"]) else "colour column"
    if colors is None:
        colors, meaning = picture.embedding[:, 0], f"first coordinate of {NAMES[method]}"
    if "points" in before:
        grid = figure.add_gridspec(1, 2, width_ratios=[2, 3])
        solid: Any = figure.add_subplot(grid[0], projection="3d", elev=15, azim=-72)
        _scatter(solid, before["points"], colors, palette, 3, depthshade=False)
        solid.set(title="The points", aspect="equal", xticks=[], yticks=[], zticks=[])
    else:
        grid = figure.add_gridspec(1, 1 if method == "pca" else 2)
        if method != "pca":
            Picture("PCA", before["pca"], colors, pca).draw(figure.add_subplot(grid[0]), palette, 2)
    axes = figure.add_subplot(grid[-1])
    dots = replace(picture, title=NAMES[method], colors=colors).draw(axes, palette, 2)
    if not palette:
        figure.colorbar(dots, ax=axes, label=meaning, shrink=0.8)
    _name_classes(figure, palette)
    return figure


def _leading(points: np.ndarray, count: int) -> np.ndarray:
    return np.pad(points[:, :count], [(0, 0), (0, max(0, count - points.shape[1]))])


def _scatter(
    axes: Any,
    places: np.ndarray,
    colors: np.ndarray | None,
    palette: dict[str, Any],
    columns: int,
    **style: Any,
) -> PathCollection:
    """In random order, so that no class hides another. Of many points, a part looks the same."""
    drawn = np.random.default_rng(0).permutation(len(places))[:MOST_DOTS]
    area = np.clip(12_000 / len(drawn) / columns, 0.2, 25)
    style |= {"s": area, "linewidths": 0, "rasterized": True}
    if colors is not None and colors.dtype.kind == "U":
        style["color"] = [palette.get(name, NO_CLASS) for name in colors[drawn]]
    elif colors is not None:
        style |= {"c": colors[drawn], "plotnonfinite": True}
        style["cmap"] = colormaps[rcParams["image.cmap"]].with_extremes(bad=NO_CLASS)
    return axes.scatter(*places[drawn].T, **style)


def _palette(columns: list[np.ndarray | None]) -> dict[str, Any]:
    """A colour for each of the commonest classes, the same in every panel, and one for the rest."""
    named = [column for column in columns if column is not None and column.dtype.kind == "U"]
    counts = Counter(name for column in named for name in column.tolist())
    common = [name for name, _ in counts.most_common() if name][:MOST_CLASSES]
    # Numbers within names go by their value.
    common.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    palette = dict(zip(common, class_colors(len(common)), strict=True))
    if rest := counts.keys() - common:
        others = [f"{len(rest - {''})} rarer classes"] * (rest != {""})
        palette[" or ".join(others + ["no label"] * ("" in rest))] = NO_CLASS
    return palette


def _name_classes(figure: Figure, palette: dict[str, Any]) -> None:
    """Below the panels, in a strip that is added to the figure, so that every name fits."""
    if not palette:
        return
    names = [whole(name, 36) for name in palette]
    longest = max(len(line) for name in names for line in name.split("\n"))
    columns = min(len(names), max(1, int(WIDTH / (0.4 + 0.062 * longest))))
    lines = sorted((name.count("\n") + 1 for name in names), reverse=True)
    strip = 0.1 + 0.18 * sum(lines[: math.ceil(len(names) / columns)])
    figure.set_figheight(figure.get_figheight() + strip)
    dots = [Line2D([], [], linestyle="", marker="o", color=shade) for shade in palette.values()]
    spacing: dict[str, Any] = {"handletextpad": 0, "columnspacing": 1}
    figure.legend(dots, names, loc="outside lower center", ncols=columns, **spacing)


FIGURES = {"embedding": gallery_figure, "scores": scores_figure}
