"""Text that fits its place, and logarithmic axes that stay readable."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import (
    FormatStrFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    NullLocator,
)

from eigensweep.plots.style import literal


def text_inches(text: str, size: float | str | None = None) -> float:
    """The width of one line of plain text."""
    font = FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72


def wrapped(text: str, inches: float, size: float | str | None = None) -> str:
    """A user's text, broken into lines no wider than this."""
    lines, letters = [text], len(text)
    while letters > 4 and (widest := max(text_inches(line, size) for line in lines)) > inches:
        letters = min(letters - 1, int(max(map(len, lines)) * inches / widest))
        lines = textwrap.wrap(text, max(letters, 4), break_on_hyphens=False)
    return literal("\n".join(lines))


def line_count(text: str) -> int:
    return len(text.splitlines())


def tick_sizes(axes: Axes, sizes: np.ndarray, most: int = 8) -> None:
    """Mark some of the sizes on a logarithmic x axis, as powers of two if they are."""
    powers = all(size & (size - 1) == 0 for size in sizes)
    most = most if powers else most * 4 // max(5, len(str(sizes[-1])) + 1)
    ticks = [sizes[0]]
    for size in sizes[1:]:
        if math.log(size / ticks[-1]) * most >= math.log(sizes[-1] / sizes[0]) * 1.001:
            ticks.append(size)
    labels = [f"$2^{{{int(m).bit_length() - 1}}}$" if powers else str(m) for m in ticks]
    axes.set_xticks(ticks, labels)
    axes.xaxis.set_minor_locator(NullLocator())


def tick_plainly(axis: Axis) -> None:
    """Decimals, and enough of them, on a logarithmic axis that spans under three decades."""
    low, high = sorted(axis.get_view_interval())
    if high / low < 1000:
        subs = (1, 2, 5) if high / low > 6 else (1, 1.5, 2, 3, 5, 7)
        axis.set_major_locator(LogLocator(subs=subs) if high / low > 2.5 else MaxNLocator(4))
        axis.set_major_formatter(FormatStrFormatter("%g"))
    axis.set_minor_formatter(NullFormatter())
