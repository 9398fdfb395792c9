"""From layers of YAML to validated studies, or to one clear error."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from eigensweep.config.fields import find, plain, suggestion

Model = TypeVar("Model", bound=BaseModel)
RESERVED_NAMES = ("cache", "logs", "report.pdf", "readme.md")


def top_level_keys(kinds: Mapping[str, type[BaseModel]]) -> list[str]:
    """`custom` is for the user's own rules, and may hold anything."""
    shared = {key: None for model in kinds.values() for key in model.model_fields if key != "kind"}
    return [*shared, "studies", "custom"]


def without_foreign_keys(layer: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """For a config shared with another workflow. A likely slip for a key of ours stays."""
    ours = list(map(plain, keys))
    return {k: v for k, v in layer.items() if difflib.get_close_matches(plain(k), ours, cutoff=0.8)}


def validated_studies(
    kinds: Mapping[str, type[Model]], layers: Iterable[Mapping[str, Any]]
) -> dict[str, Model]:
    """A later layer's key replaces an earlier one's whole, `studies` included."""
    defaults: dict[str, Any] = {}
    for layer in layers:
        defaults |= _known_keys(layer, top_level_keys(kinds), "")
    entries, _ = defaults.pop("studies", None), defaults.pop("custom", None)
    if not isinstance(entries, Mapping) or not entries:
        raise ValueError(
            f"studies is {entries!r}: give each study a name and a kind, "
            "as in studies: {box: {kind: modes}}"
        )
    check_names(map(str, entries))
    studies = {str(n): _study(kinds, f"studies.{n}", entries[n], defaults) for n in entries}
    for key, value in defaults.items():
        _check_default(kinds.values(), key, value)
    return studies


def _known_keys(entry: Mapping[str, Any], keys: Collection[str], where: str) -> dict[str, Any]:
    known = {}
    for key, value in entry.items():
        if (found := find(key, keys)) is None:
            shown = "" if isinstance(value, Mapping) else f" (set to {value!r})"
            raise ValueError(f"{where}{key}{shown} is not a known key. {suggestion(key, keys)}")
        if found in known:
            raise ValueError(f"{where}{found} is set twice")
        known[found] = value
    return known


def check_names(names: Iterable[str]) -> None:
    """A study's name is also its folder's, on file systems that ignore case too."""
    taken = set(RESERVED_NAMES)
    for name in names:
        if not re.fullmatch(r"\w([\w .,+=()&'-]{0,98}[\w)+'])?", name):
            raise ValueError(
                f"the study name {name!r} cannot name a folder. Use up to 100 letters, digits, "
                "spaces and _ . , + = ( ) & ' -, beginning and ending with a letter or digit"
            )
        if name.casefold() in taken:
            raise ValueError(f"the study name {name!r} is already taken in results/. Rename it")
        taken.add(name.casefold())


def _study(
    kinds: Mapping[str, type[Model]], where: str, entry: object, defaults: dict[str, Any]
) -> Model:
    given = [entry[key] for key in entry if find(key, ["kind"])] if isinstance(entry, dict) else []
    if not isinstance(entry, dict) or not given:
        raise ValueError(f"{where} is {entry!r}, which has no kind. Add one of {', '.join(kinds)}")
    if (kind := find(given[0], kinds)) is None:
        raise ValueError(f"{where}.kind is {given[0]!r}. {suggestion(given[0], kinds)}")
    model = kinds[kind]
    own = _known_keys(entry, model.model_fields, f"{where}.") | {"kind": kind}
    inherited = {key: value for key, value in defaults.items() if key in model.model_fields}
    try:
        return model.model_validate(inherited | own)
    except ValidationError as error:
        key = next(iter(error.errors()[0]["loc"]), None)
        place = where if key is None else key if key in inherited.keys() - own else f"{where}.{key}"
        raise ValueError(_explain(str(place), error, has_value=key is not None)) from None


def _check_default(models: Iterable[type[BaseModel]], key: str, value: object) -> None:
    """A top-level value must suit some kind of study, even if no listed study takes it."""
    for model in models:
        if field := model.model_fields.get(key):
            try:
                annotation: Any = Annotated[field.annotation, field]
                TypeAdapter(annotation).validate_python(value)
                return
            except ValidationError as error:
                problem = _explain(key, error, has_value=True)
    raise ValueError(problem)


def _explain(place: str, error: ValidationError, has_value: bool) -> str:
    first = error.errors()[0]
    if first["type"] == "missing":
        return f"{place} is missing"
    reason = first["msg"].removeprefix("Value error, ").partition(", unable to")[0]
    reason = re.sub(r"^(Input|List|Value) should", "it should", reason)
    reason = reason.removesuffix(" after validation, not 0")
    return f"{place} is {first['input']!r}: {reason}" if has_value else f"{place}: {reason}"
