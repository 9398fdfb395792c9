"""The parts that the config models of all studies share."""

import difflib
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    WithJsonSchema,
)


def plain(name: object) -> str:
    """A name without the case and separators that people vary: L-shape is lshape."""
    return re.sub(r"[\s_-]+", "", str(name)).casefold().replace("lis", "liz").replace("bour", "bor")


def find(name: object, choices: Iterable[str]) -> str | None:
    return next((choice for choice in choices if plain(choice) == plain(name)), None)


def suggestion(name: object, choices: Collection[str]) -> str:
    nearest = difflib.get_close_matches(str(name).casefold(), choices, n=1, cutoff=0)[0]
    return f"The nearest is {nearest!r}; the choices are {', '.join(choices)}"


def one_of(choices: Collection[str]) -> tuple[Any, ...]:
    """Annotations for a string that names one of the choices."""

    def resolve(value: object) -> str:
        if (found := find(value, choices)) is None:
            raise ValueError(f"that is not a known choice. {suggestion(value, choices)}")
        return found

    return BeforeValidator(resolve), WithJsonSchema({"enum": list(choices)})


def name_or_file(names: Collection[str]) -> tuple[Any, ...]:
    """Annotations for a string that is one of the built-in names, or the path of a file."""

    def resolve(value: object) -> str:
        if not isinstance(value, str | int):
            raise ValueError("it should be one name or file")
        if Path(file := str(value)).expanduser().is_file():
            # A spreadsheet would take such a name for a formula, and a study for the built-in one.
            return f"./{file}" if file.startswith(("=", "+", "-", "@")) or file in names else file
        if name := find(value, names):
            return name
        if "." in file or "/" in file:
            raise ValueError(f"there is no such file, looking from {Path.cwd()}")
        raise ValueError(f"that is neither a file nor a built-in name. {suggestion(value, names)}")

    return BeforeValidator(resolve), WithJsonSchema({"type": "string", "examples": list(names)})


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    if isinstance(value, str):
        if "," in value:
            raise ValueError("write a list in brackets, as [1, 2], and decimals with a point")
        if power := re.fullmatch(r"\s*(\d{1,2})\s*(?:\^|\*\*)\s*(\d{1,2})\s*", value):
            return int(power[1]) ** int(power[2])
        if re.fullmatch(r"[\d.]+[eE]\+?\d{1,2}", value):
            return float(value)
    return value


NUMBER = BeforeValidator(_number)
TEXT = BeforeValidator(lambda value: str(value) if isinstance(value, int) else value)
Seed = Annotated[int, Field(ge=0, lt=2**63), NUMBER]


class _OneOrMore:
    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        many = handler(schema)
        return {"anyOf": [many["items"], many]}


# For a list that may be written as its one item. Repeats are dropped.
LIST = (
    Field(min_length=1),
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    AfterValidator(lambda values: list(dict.fromkeys(values))),
    _OneOrMore(),
)
SWEEP = "sweep"
# For a parameter that takes one value at a time, and sweeps over a list.
SWEPT = (*LIST, SWEEP)
