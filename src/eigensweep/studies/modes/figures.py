"""Eigenvectors as coloured pictures of their domain."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from scipy.spatial import KDTree

from eigensweep.geometry.densities import coordinate_names
from eigensweep.geometry.domain import Domain
from eigensweep.plots.fitting import line_count, wrapped
from eigensweep.plots.style import DIVERGING, WIDTH, color
from eigensweep.projections import principal_axes, principal_components
from eigensweep.studies.modes.config import has_functions
from eigensweep.studies.stored import StoredStudy

PIXELS = 400
COLUMNS = 4
MOST_DOTS = 20_000
SCALE = r"value $\times\sqrt{m}$"


@dataclass(frozen=True)
class ModeSet:
    """The stored tables of one graph."""

    label: str
    domain: Domain
    vectors: pd.DataFrame
    values: pd.DataFrame
    """Indexed from 1."""
    show: list[int]

    def column(self, name: str, index: int) -> np.ndarray:
        """A unit vector, scaled to a mean square of one so that colours do not depend on m."""
        return self.vectors[f"{name}_{index}"].to_numpy() * math.sqrt(len(self.vectors))

    @cached_property
    def points(self) -> np.ndarray:
        # In a sweep over domains, the table also has the others' coordinates.
        count = self.vectors.iloc[0].filter(regex=r"^([xyzw]|x\d+)$").count()
        return self.vectors[coordinate_names(count)].to_numpy()

    @cached_property
    def box(self) -> Bbox:
        """Of a map. Of another picture it has only the shape."""
        if self.domain.picture == "map":
            return self.border.get_extents()
        return Bbox.from_bounds(0, 0, 1, 0.8 if self.domain.picture == "curve" else 1)

    @cached_property
    def border(self) -> Path:
        return Path.make_compound_path(*(Path(ring, closed=True) for ring in self.domain.outline()))

    @cached_property
    def nearest(self) -> np.ndarray:
        """The point nearest each pixel: every colour drawn is a value that was computed."""
        (left, bottom), (right, top) = self.border.get_extents().get_points()
        steps = (np.arange(PIXELS) + 0.5) / PIXELS
        x, y = np.meshgrid(left + (right - left) * steps, bottom + (top - bottom) * steps)
        pixels = self.domain.chart(np.column_stack([x.ravel(), y.ravel()]))
        points = self.points
        # Far from every point a search is slow, and the pixel is outside the domain anyway.
        reach = 4 * (self.domain.volume * math.log(len(points)) / len(points)) ** (
            1 / self.domain.dimension
        )
        found = KDTree(points, balanced_tree=False).query(pixels, distance_upper_bound=reach)[1]
        return found.reshape(x.shape).clip(max=len(points) - 1)


@dataclass(frozen=True)
class Panel:
    modes: ModeSet
    title: str
    values: np.ndarray
    subject: np.ndarray
    """The vector that chooses the view, where each has its own: one for a column of panels."""


def eigenvector_figure(study: StoredStudy) -> Figure:
    return _grid([[_computed(modes, j) for j in chunk] for modes, chunk in _rows(study)])


def exact_figure(study: StoredStudy) -> Figure:
    return _grid([[_exact(modes, j) for j in chunk] for modes, chunk in _rows(study, known=True)])


def comparison_figure(study: StoredStudy) -> Figure:
    rows = []
    for modes, chunk in _rows(study, known=True):
        rotated = [_computed(modes, j, "aligned", r"\tilde q") for j in chunk]
        exact = [_exact(modes, j) for j in chunk]
        differences = []
        for j, first, second in zip(chunk, rotated, exact, strict=True):
            difference = first.values - second.values
            size = math.sqrt(np.mean(difference**2))
            title = rf"$\tilde q_{{{j}}}-\psi_{{{j}}}$,  norm ${size:.{2 if size >= 0.01 else 4}f}$"
            differences.append(Panel(modes, title, difference, second.subject))
        rows += [rotated, exact, differences]
    return _grid(rows)


def _rows(study: StoredStudy, known: bool = False) -> list[tuple[ModeSet, list[int]]]:
    """Each graph with the eigenvectors of a row of panels; if `known`, those with a reference."""
    variants = zip(study.variants("eigenvectors", "eigenvalues"), study.domains(), strict=True)
    sets = [
        ModeSet(label, domain, vectors, values.set_index("index"), study.settings.show)
        for (_, label, (vectors, values)), domain in variants
        if not known or has_functions(values)
    ]
    if not sets:
        raise ValueError("this study has no reference to draw. Set finite_elements: true")
    count = len(sets[0].show)
    width = math.ceil(count / math.ceil(count / COLUMNS))
    return [(modes, modes.show[i : i + width]) for modes in sets for i in range(0, count, width)]


def _computed(modes: ModeSet, j: int, name: str = "q", symbol: str = "q") -> Panel:
    value = _number(modes.values.loc[j, "estimate"])
    title = rf"${symbol}_{{{j}}}$,  $\hat\lambda_{{{j}}}={value}$"
    subject = modes.column("psi" if name == "aligned" else name, j)
    return Panel(modes, title, modes.column(name, j), subject)


def _exact(modes: ModeSet, j: int) -> Panel:
    value = _number(modes.values.loc[j, "reference"])
    exact = modes.column("psi", j)
    return Panel(modes, rf"$\psi_{{{j}}}$,  $\lambda_{{{j}}}={value}$", exact, exact)


def _number(value: float) -> str:
    digits, _, exponent = (f"{value:#.3g}" if value else "0").partition("e")
    return digits.rstrip(".") + (rf"\times10^{{{int(exponent)}}}" if exponent else "")


def _grid(rows: list[list[Panel]]) -> Figure:
    """Laid out in inches by hand: equal panels, and none of a layout engine's passes."""
    panels = [panel for row in rows for panel in row]
    extents = [panel.modes.box for panel in panels]
    aspect = min(max(box.height / box.width for box in extents), 1.6)
    columns, left, right, gap, below = len(rows[0]), 0.42, 0.78, 0.14, 0.26
    if are_curves := all(panel.modes.domain.picture == "curve" for panel in panels):
        left, right = 0.5, 0.1  # no colour bar
    # Map coordinates have many digits.
    left += 0.06 * max(0, max(len(f"{box.y1:.0f}") for box in extents) - 3)
    side = min((WIDTH - left - right - gap * (columns - 1)) / columns, 2.4)
    width = left + right + columns * side + gap * (columns - 1)
    labels = [wrapped(row[0].modes.label, width - left - 0.2) for row in rows]
    lines = max(map(line_count, labels))
    above = 0.26 + (0.18 + 0.16 * lines if lines else 0)
    # Rows of one graph share their axes, so only the last of them needs tick labels.
    ends = [upper[0].modes is not lower[0].modes for upper, lower in pairwise(rows)]
    starts, ends = [True, *ends], [*ends, True]
    heights = [
        (above if start else 0.28) + side * aspect + (below if end else 0.04)
        for start, end in zip(starts, ends, strict=True)
    ]
    figure = Figure((width, sum(heights)))

    def place(x: float, y: float, across: float, up: float) -> Axes:
        return figure.add_axes((x / width, y / sum(heights), across / width, up / sum(heights)))

    # A spike on a few points must not bleach every other panel.
    limit = max(np.quantile(np.abs(panel.values), 0.99) for panel in panels) or 1.0
    colors = ScalarMappable(Normalize(-1.05 * limit, 1.05 * limit), DIVERGING)
    for index, row in enumerate(rows):
        bottom = sum(heights[index + 1 :]) + (below if ends[index] else 0.04)
        for column, panel in enumerate(row):
            axes = place(left + column * (side + gap), bottom, side, side * aspect)
            PICTURES[panel.modes.domain.picture](axes, panel, colors)
            axes.set_title(panel.title, pad=4, y=1)
            axes.tick_params(length=2, pad=2, labelleft=column == 0, labelbottom=ends[index])
            axes.set_ylabel(SCALE if are_curves and column == 0 else "", labelpad=1)
        if starts[index] and row[0].modes.label:
            y = (bottom + side * aspect + 0.29) / sum(heights)
            figure.text(left / width, y, labels[index], style="italic", va="bottom")
    if are_curves:
        return figure
    clipped = max(np.abs(panel.values).max() for panel in panels) > 1.05 * limit
    bar = place(width - right + 0.16, below, 0.09, side * aspect)
    figure.colorbar(
        colors,
        bar,
        extend="both" if clipped else "neither",
        label=SCALE,
        ticks=MaxNLocator(5, integer=True),
    )
    return figure


def _draw_map(axes: Axes, panel: Panel, colors: ScalarMappable) -> None:
    box = panel.modes.box
    border = PathPatch(panel.modes.border, fill=False, linewidth=0.6, clip_on=False)
    axes.add_patch(border)
    axes.imshow(
        colors.to_rgba(panel.values, bytes=True)[panel.modes.nearest],
        extent=(box.x0, box.x1, box.y0, box.y1),
        origin="lower",
        interpolation="none",
        aspect="equal",
    ).set_clip_path(border)
    axes.spines[:].set_visible(False)
    axes.locator_params(nbins=2, steps=[1, 2, 5, 10])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: f"{value:.7g}".replace("-", "\N{MINUS SIGN}"))


def _draw_curve(axes: Axes, panel: Panel, colors: ScalarMappable) -> None:
    domain, reach = panel.modes.domain, 1.15 * colors.get_clim()[1]
    order = (lengths := domain.along(panel.modes.points)).argsort()
    axes.axhline(0, color="0.85", linewidth=0.5)
    axes.plot(lengths[order], panel.values[order], color=color(0), linewidth=0.8)
    axes.set(xlim=(0, domain.volume), ylim=(-reach, reach))
    marks = ["0", "0.5", "1"] if domain.has_boundary else ["0", r"$\pi$", r"$2\pi$"]
    axes.set_xticks(np.linspace(0, domain.volume, 3), marks)
    axes.locator_params("y", nbins=4, integer=True)


def _draw_dots(axes: Axes, places: np.ndarray, panel: Panel, colors: ScalarMappable) -> None:
    """`places` has three columns, and the third points at the reader."""
    order = places[:MOST_DOTS, 2].argsort()
    size = np.clip(9000 / len(order), 1.2, 8)
    fills = colors.to_rgba(panel.values[order])
    axes.scatter(places[order, 0], places[order, 1], size, fills, linewidths=0, rasterized=True)
    # On grey, since the colour of zero is white.
    axes.set(facecolor="0.8", xticks=[], yticks=[])
    axes.set_aspect("equal", adjustable="datalim")
    axes.spines[:].set_visible(False)


def _draw_cloud(axes: Axes, panel: Panel, colors: ScalarMappable) -> None:
    _draw_dots(axes, principal_components(panel.modes.points, 3)[0], panel, colors)


def _draw_shadow(axes: Axes, panel: Panel, colors: ScalarMappable) -> None:
    """A slice of a sphere in many dimensions is nearly empty, and most planes show only noise.

    Take the plane that holds most of a quadratic fit's gradient, with the points near it on top.
    """
    points, values = panel.modes.points[:MOST_DOTS], panel.subject[:MOST_DOTS]
    count = points.shape[1]
    products = (points[:, :, None] * points[:, None]).reshape(len(points), -1)
    fit = np.linalg.lstsq(np.hstack([points, products]), values)[0]
    gradients = fit[:count] + 2 * points @ fit[count:].reshape(count, count)
    flat = points @ principal_axes(gradients)[1][:, :2]
    _draw_dots(axes, np.column_stack([flat, np.hypot(*flat.T)]), panel, colors)


PICTURES = {"map": _draw_map, "curve": _draw_curve, "cloud": _draw_cloud, "shadow": _draw_shadow}
FIGURES = {
    "eigenvectors": eigenvector_figure,
    "exact": exact_figure,
    "comparison": comparison_figure,
}
