"""Pictures of a matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import FuncNorm
from scipy import sparse

from eigensweep.checks import real_array
from eigensweep.plots.graphs import short
from eigensweep.plots.style import DIVERGING

MOST_SQUARES, MOST_PIXELS, MOST_LABELS = 70, 500, 25
POSITIVE, NEGATIVE = "#B2182B", "#2166AC"


def hinton(matrix: Any, ax: Axes | None = None, *, labels: Sequence[object] | None = None) -> Axes:
    """A Hinton diagram: a square for each entry, with area by its size, red if positive, else blue.

    A matrix with over 70 rows or columns is drawn as a heat map, in which a pixel that covers
    several entries shows the largest, and the colours span the entries off the diagonal.
    `labels` name the rows and columns of a square matrix; of over 25, five are shown.

    Parameters
    ----------
    matrix : 2-D array or sparse matrix
    ax : Axes, optional
        By default pyplot's current one.
    labels : list, optional

    Returns
    -------
    Axes
    """
    values = matrix if sparse.issparse(matrix) else real_array(matrix, "the matrix")
    if values.ndim != 2 or 0 in values.shape:
        raise ValueError(f"the matrix must have rows and columns, not shape {values.shape}")
    if labels is not None and set(values.shape) != {len(labels)}:
        raise ValueError(f"{len(labels)} labels do not fit a matrix of shape {values.shape}")
    entries = sparse.csr_array(values, dtype=float).tocoo()
    largest = np.abs(real_array(entries.data, "the matrix's entries")).max(initial=0) or 1
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    height, width = values.shape
    if max(values.shape) > MOST_SQUARES:
        _heat_map(ax, entries, largest)
    else:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.47
        sides = np.sqrt(np.abs(entries.data) / largest)[:, None, None]
        squares = np.column_stack([entries.col, entries.row])[:, None] + sides * corners
        colors = np.where(entries.data > 0, POSITIVE, NEGATIVE).tolist()
        ax.add_collection(PolyCollection(list(squares), facecolors=colors, linewidths=0))
    ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
    label_matrix(ax, labels)
    return ax


def label_matrix(axes: Axes, labels: Sequence[object] | None) -> None:
    axes.spines[:].set_visible(True)
    axes.tick_params(length=0, pad=2)
    axes.locator_params(integer=True, nbins=5)
    if labels is not None:
        # Row numbers beside a graph's matrix would be taken for its ids.
        size = len(labels)
        rows = range(size) if size <= MOST_LABELS else range(size // 10, size, -(-size // 5))
        names = [short(str(labels[row])) for row in rows]
        turn = 90 * (max(map(len, names)) * len(names) > 30)
        axes.set_xticks(rows, names, fontsize=6, rotation=turn)
        axes.set_yticks(rows, names, fontsize=6)


def _heat_map(axes: Axes, entries: sparse.coo_array, largest: float) -> None:
    height, width = entries.shape
    # A kernel's diagonal would bleach the rest.
    limit = np.abs(entries.data[entries.row != entries.col]).max(initial=0) or largest
    shape = min(height, MOST_PIXELS), min(width, MOST_PIXELS)
    pixels = (
        entries.row.astype(np.int64) * shape[0] // height,
        entries.col.astype(np.int64) * shape[1] // width,
    )
    high, low = np.zeros(shape), np.zeros(shape)
    np.maximum.at(high, pixels, entries.data)
    np.minimum.at(low, pixels, entries.data)
    # Like a square's side, the colour follows the root, so that small entries still show.
    norm = FuncNorm(
        (lambda v: np.sign(v) * np.sqrt(np.abs(v)), lambda v: v * np.abs(v)), -limit, limit
    )
    extent = (-0.5, width - 0.5, height - 0.5, -0.5)
    image = axes.imshow(
        np.where(high >= -low, high, low), DIVERGING, norm, extent=extent, interpolation="none"
    )
    extend = "both" if limit < largest else "neither"
    bar = axes.figure.colorbar(image, ax=axes, shrink=0.7, extend=extend)
    bar.set_ticks([-limit, 0, limit], labels=[f"\N{MINUS SIGN}{limit:.2g}", "0", f"{limit:.2g}"])
