"""Which curves a convergence figure has, and how a large sweep is shared among panels."""

from fractions import Fraction
from typing import Any, NamedTuple

from eigensweep.continuum.errors import ERRORS
from eigensweep.studies.frames import label
from eigensweep.studies.stored import StoredStudy, StoredVariant

# Up to this many curves, each error has one panel, whose legend gives the slopes.
MOST_TOGETHER = 6
MOST_IN_PANEL, MOST_PANELS = 8, 24


def error_title(column: str) -> str:
    name = column.removesuffix("_error")
    return ERRORS[name].title if name in ERRORS else f"{name.removesuffix('_error')} error"


def slope_text(slope: float) -> str:
    fraction = Fraction(slope).limit_denominator(24)
    return str(fraction) if abs(fraction - slope) < 1e-9 else f"{slope:.3g}"


def shared_guides(study: StoredStudy) -> list[float]:
    """None where they differ between the study's domains."""
    slopes = {tuple(study.settings.guide_slopes(domain.dimension)) for domain in study.domains()}
    return list(slopes.pop()) if len(slopes) == 1 else []


class Panels(NamedTuple):
    key: str
    """Its values tell the curves of a panel apart."""
    values: list[Any]
    is_scale: bool
    """Whether they are too many for a legend, and numbers, which a colour scale can show."""
    groups: list[tuple[str, list[StoredVariant]]]
    """The title and the curves of each panel of one error."""


def into_panels(study: StoredStudy, variants: list[StoredVariant]) -> Panels:
    choices = study.settings.choices()
    key = max(study.settings.swept, key=lambda name: len(choices[name]))
    values, others = choices[key], [name for name in study.settings.swept if name != key]
    is_scale = len(values) > MOST_IN_PANEL and not isinstance(values[0], str)
    groups: dict[tuple[str, int], list[StoredVariant]] = {}
    for variant in variants:
        value = variant.choices[key]
        part = 0 if is_scale or value is None else values.index(value) // MOST_IN_PANEL
        groups.setdefault((label(variant.choices, others), part), []).append(variant)
    shown = [(title, curves) for (title, _), curves in groups.items()]
    return Panels(key, values, is_scale, shown[: max(1, MOST_PANELS // len(study.settings.errors))])
