"""The values that a bandwidth, a density or a user's function may take in a config."""

import math
from collections.abc import Callable, Collection
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from eigensweep.config.fields import SWEPT, find, name_or_file, one_of
from eigensweep.formulas import evaluate
from eigensweep.geometry.domains import DOMAINS
from eigensweep.studies.base import MOST_VARIANTS
from eigensweep.studies.python_files import names_python, python_name

RANGE = ("from", "to", "steps")


def or_python(annotations: tuple[Any, ...], examples: Collection[str]) -> tuple[Any, ...]:
    """Annotations that also take `my.py:name`."""
    resolve: Callable[[Any], str] = annotations[0].func
    return (
        BeforeValidator(lambda value: (python_name if names_python(value) else resolve)(value)),
        WithJsonSchema({"type": "string", "examples": list(examples)}),
    )


def name_or_python(names: Collection[str]) -> tuple[Any, ...]:
    return or_python(one_of(names), names)


def number_or_formula(value: object, variable: str) -> float | str:
    """A number if it does not depend on the variable."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError(f"it should be a number, or a formula in {variable}")
    try:
        number = float(value)
    except (ValueError, OverflowError):
        text = " ".join(str(value).split())
        if "," in text and "(" not in text:
            raise ValueError(
                "write a list in brackets, as [1, 2], and decimals with a point"
            ) from None
        results = evaluate(text, **{variable: np.ones(2)})
        if results.ndim:
            return text
        number = float(results)
    if not math.isfinite(number):
        raise ValueError("it should be finite")
    return number


def _bandwidth(value: object) -> float | str:
    if value == "":
        return ""
    if not isinstance(result := number_or_formula(value, "m"), str) and result <= 0:
        raise ValueError("it should be greater than 0")
    return result


def _noise(value: object) -> float | str:
    if not isinstance(result := number_or_formula(value, "m"), str) and result < 0:
        raise ValueError("it should be 0 or more")
    return result


def _ranges_spelled_out(value: object) -> list[object]:
    items = value if isinstance(value, list | tuple) else [value]
    return [each for item in items for each in (_range(item) if isinstance(item, dict) else [item])]


def _range(given: dict[str, object]) -> list[float]:
    parts = {find(key, RANGE): number_or_formula(value, "m") for key, value in given.items()}
    numbers = [part for key in RANGE if isinstance(part := parts.get(key), float) and part > 0]
    if len(numbers) != 3 or len(given) != 3:
        raise ValueError("a range is three positive numbers, as {from: 0.1, to: 0.4, steps: 9}")
    first, last, steps = numbers
    if steps % 1 or not 2 <= steps <= MOST_VARIANTS:
        raise ValueError(f"steps should be a whole number from 2 to {MOST_VARIANTS:,}")
    return [float(f"{value:.14g}") for value in np.geomspace(first, last, int(steps))]


def _of_one_type(values: list[float | str]) -> list[Any]:
    """They become a table's column."""
    texts = [str(value).removesuffix(".0" * isinstance(value, float)) for value in values]
    return texts if any(isinstance(value, str) for value in values) else values


def _density(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError("it should be a formula in the coordinates, or my.py:name")
    return python_name(str(value)) if names_python(value) else " ".join(str(value).split())


_SCALAR: list[Any] = [{"type": "number"}, {"type": "string"}]
_RANGE = {"type": "object", "required": list(RANGE)}
Bandwidths = Annotated[
    list[
        Annotated[
            float | str, BeforeValidator(_bandwidth), WithJsonSchema({"anyOf": [*_SCALAR, _RANGE]})
        ]
    ],
    *SWEPT,
    BeforeValidator(_ranges_spelled_out),
    AfterValidator(_of_one_type),
]
Noises = Annotated[
    list[Annotated[float | str, BeforeValidator(_noise)]], *SWEPT, AfterValidator(_of_one_type)
]
Slopes = Annotated[
    list[Annotated[float | str, BeforeValidator(lambda value: number_or_formula(value, "d"))]],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    WithJsonSchema({"anyOf": [*_SCALAR, {"type": "array", "items": {"anyOf": _SCALAR}}]}),
]
DensityName = Annotated[str, BeforeValidator(_density), WithJsonSchema({"anyOf": _SCALAR[::-1]})]
DomainName = Annotated[str, *or_python(name_or_file(DOMAINS), DOMAINS)]
