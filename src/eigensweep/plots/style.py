"""The one style of all figures, and their files."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from eigensweep import places
from eigensweep.io.fonts import fonts_for

T = TypeVar("T")

# Inches: the text width of a one-column paper, so that type keeps its size on the page.
WIDTH = 6.7
DIVERGING = "RdBu_r"
# Okabe and Ito's colours and two of Paul Tol's, which readers with colour blindness can tell apart.
COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
COLORS += ["#882255", "#999933"]
MARKERS = "os^Dv<>P"

STYLE: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "figure.titlesize": 9.5,
    "legend.fontsize": 8.5,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.frameon": False,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLORS),
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "savefig.dpi": 300,
    # TrueType, since journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
}


def literal(text: object) -> str:
    """A user's text, which matplotlib must not read as a formula."""
    return str(text).replace("$", r"\$")


def color(index: int) -> Any:
    """From the style's cycle, which a user's `matplotlibrc` may replace."""
    colors = matplotlib.rcParams["axes.prop_cycle"].by_key().get("color", COLORS)
    return colors[index % len(colors)]


def series_style(index: int) -> dict[str, Any]:
    """Colours and markers repeat out of step, which gives 80 distinct pairs."""
    turn, place = divmod(index, len(matplotlib.rcParams["axes.prop_cycle"]))
    return {"color": color(index), "marker": MARKERS[(place + turn) % len(MARKERS)]}


def house_style(own: Sequence[Path] | None = None) -> AbstractContextManager[None]:
    """With the user's `own` files of settings on top; by default the folder's `matplotlibrc`."""
    own = [places.STYLE] * places.STYLE.is_file() if own is None else own
    return matplotlib.style.context(["default", STYLE, *own])


def with_fonts_for(texts: Iterable[str]) -> AbstractContextManager[None]:
    """Add to the style whichever of the machine's fonts these texts need."""
    families = matplotlib.rcParams["font.family"]
    return matplotlib.rc_context({"font.family": families + fonts_for(texts, families)[0]})


def legible(draw: Callable[[T], Figure], subject: T) -> Figure:
    """The drawing, made again with further fonts if its text needs them."""
    figure, families = draw(subject), matplotlib.rcParams["font.family"]
    with with_fonts_for(text.get_text() for text in figure.findobj(Text)):
        return figure if matplotlib.rcParams["font.family"] == families else draw(subject)


def figure_files(
    drawings: Mapping[str, Callable[[T], Figure]], subject: T, style: Sequence[Path]
) -> Iterator[tuple[str, bytes]]:
    """Each named drawing of the subject, as PNG and PDF. The same data give the same bytes."""
    options: dict[str, dict[str, Any]] = {
        "png": {"pil_kwargs": {"compress_level": 3}},
        "pdf": {"metadata": {"CreationDate": None}},
    }
    with house_style(style):
        for name, draw in drawings.items():
            figure = legible(draw, subject)
            for extension, extra in options.items():
                figure.savefig(buffer := io.BytesIO(), format=extension, **extra)
                yield f"{name}.{extension}", buffer.getvalue()
                figure.set_layout_engine("none")
