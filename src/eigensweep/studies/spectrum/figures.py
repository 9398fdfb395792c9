"""The spectrum with its clusters, and the modes on the cloud or the network."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from eigensweep.io.study_folder import Arrays
from eigensweep.plots.graphs import bare, draw_edges, draw_nodes
from eigensweep.plots.style import WIDTH, color
from eigensweep.projections import principal_components
from eigensweep.studies.stored import StoredStudy

# Its middle is grey, so that the shape shows where a mode is near zero.
COLORMAP = "coolwarm"
MOST_LISTED = 10
# Radians by which a solid is turned and tipped, so that no face is seen edge on.
TURN, TIP = 0.5, 0.3
# Light comes from the reader's upper left, and a surface edge on to it is this much darker.
LIGHT, SHADOW = np.array([-0.36, 0.48, 0.8]), 0.45


class View(NamedTuple):
    places: np.ndarray
    """On the page."""
    order: np.ndarray
    """From far to near."""
    brightness: np.ndarray | float = 1


def spectrum_figure(study: StoredStudy) -> Figure:
    values, picture = study["eigenvalues"], study.arrays("picture")
    sizes = np.bincount(study["clusters"]["cluster"], minlength=picture["clusters"].max() + 1)[1:]
    figure = Figure((WIDTH, 2.9), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[4, 5])
    left.plot(
        "index", "eigenvalue", "o", data=values, color="0.15", ms=min(4, 30 / len(values) ** 0.5)
    )
    left.set(xlabel="index $j$", ylabel=r"eigenvalue $\lambda_j$", title="the spectrum")
    left.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    if len(sizes) < len(values):
        left.axvline(len(sizes) + 0.5, color="0.6", linestyle="--", linewidth=0.7)

    colors = to_rgba_array([color(index) for index in range(len(sizes))])
    _draw(right, picture, _view(picture), colors[picture["clusters"] - 1], 2)
    right.set_title(f"{len(sizes)} spectral cluster{'s' * (len(sizes) > 1)}")
    handles = [
        Line2D(
            [], [], linestyle="", marker="o", color=colors[index], label=f"{index + 1} ({size:,})"
        )
        for index, size in enumerate(sizes[:MOST_LISTED])
    ]
    title = "cluster (size)" if len(sizes) <= MOST_LISTED else "the largest (size)"
    figure.legend(handles=handles, loc="outside right center", title=title)
    return figure


def modes_figure(study: StoredStudy) -> Figure:
    values, picture = study["eigenvalues"]["eigenvalue"].to_numpy(), study.arrays("picture")
    count, view = len(picture["indices"]), _view(picture)
    extent = np.ptp(view.places, axis=0)
    columns = min(count, 3 if count in (5, 6, 9) else 4)
    height = WIDTH / columns * np.clip(extent[1] / (extent[0] or 1), 0.3, 1)
    rows, scale = math.ceil(count / columns), ScalarMappable(Normalize(-1, 1), COLORMAP)
    figure = Figure((WIDTH, rows * (min(0.9 * height, 3) + 0.25) + 0.55), layout="constrained")
    for place, (index, mode) in enumerate(zip(picture["indices"], picture["modes"].T, strict=True)):
        axes = figure.add_subplot(rows, columns, place + 1)
        # A network's mode may peak on a few nodes, which would leave all the others grey.
        shares = mode / (np.quantile(np.abs(mode), 0.98) or np.abs(mode).max() or 1)
        _draw(axes, picture, view, scale.to_rgba(shares), columns, np.abs(shares))
        axes.set_title(rf"$\lambda_{{{index}}}$ = {values[index - 1]:.4g}", pad=2)
    bar = figure.colorbar(scale, ax=figure.axes, location="bottom", shrink=0.3, aspect=25, pad=0.02)
    bar.set_ticks([-1, 0, 1], labels=["negative", "0", "positive"])
    return figure


def _view(picture: Arrays) -> View:
    places = picture["places"]
    if places.shape[1] < 3:
        return View(np.pad(places, [(0, 0), (0, 2 - places.shape[1])]), np.arange(len(places)))
    principal, shares = principal_components(places, 3)
    if shares[2] < 0.01 * shares[1]:
        return View(principal[:, :2], principal[:, 2].argsort())
    # Files differ on whether y or z is up. It is y, unless the shape is tall in z or flat in y.
    (x, y, z), spreads = np.eye(3), places.std(axis=0)
    up, ahead = (z, -y) if spreads.argmax() == 2 or spreads[1] < spreads[2] / 2 else (y, z)
    across, ahead = x * np.cos(TURN) - ahead * np.sin(TURN), x * np.sin(TURN) + ahead * np.cos(TURN)
    up, near = up * np.cos(TIP) - ahead * np.sin(TIP), up * np.sin(TIP) + ahead * np.cos(TIP)
    seen = places @ (frame := np.column_stack([across, up, near]))
    if "normals" not in picture:
        return View(seen[:, :2], seen[:, 2].argsort())
    lit = np.abs(picture["normals"] @ frame @ LIGHT)[:, None]
    return View(seen[:, :2], seen[:, 2].argsort(), 1 - SHADOW * (1 - lit))


def _draw(
    axes: Axes, picture: Arrays, view: View, colors: np.ndarray, columns: int, priority: Any = None
) -> None:
    """Near points cover far ones. In a network, the nodes of highest `priority` lie on top."""
    places, order, brightness = view
    if "edges" in picture:
        order = np.argsort(picture["clusters"] if priority is None else priority)
        draw_edges(axes, places, picture["edges"], most=12_000 // columns)
        draw_nodes(
            axes,
            places[order],
            len(places),
            (1.3 + min(len(places) / 500, 5)) / columns**0.7,
            c=colors[order],
        )
    else:
        area = np.clip(8e5 / len(places) / columns**2, 0.5, 60 / columns)
        (x, y), colors = places[order].T, colors[:, :3] * brightness
        axes.scatter(x, y, s=area, c=colors[order], linewidths=0, rasterized=True)
    bare(axes)


FIGURES = {"spectrum": spectrum_figure, "modes": modes_figure}
