"""From layers of YAML to validated studies, or to one clear error."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from eigensweep.io.settings import read_settings
from eigensweep.places import CONFIG, WORKFLOW
from eigensweep.studies.convergence.model import Convergence
from eigensweep.studies.embedding.model import Embedding
from eigensweep.studies.fields import Study, find, suggestion
from eigensweep.studies.kernels.model import Kernels
from eigensweep.studies.modes.model import Modes
from eigensweep.studies.roles.model import Roles

KINDS: dict[str, type[Study]] = {
    "convergence": Convergence,
    "modes": Modes,
    "embedding": Embedding,
    "roles": Roles,
    "kernels": Kernels,
}
RESERVED_NAMES = ("cache", "logs", "report.pdf", "readme.md")


def load_studies(files: Iterable[Path] = (), overrides: Mapping[str, Any] = {}) -> dict[str, Study]:
    """The shipped config, then the folder's own, then `files`, then `overrides`.

    A later key replaces an earlier one whole, `studies` included.
    """
    paths = [path for path in (WORKFLOW / CONFIG, CONFIG) if path.exists()]
    return resolve(*map(read_settings, [*paths, *files]), overrides)


def resolve(*layers: Mapping[str, Any]) -> dict[str, Study]:
    shared = {key: None for model in KINDS.values() for key in model.model_fields if key != "kind"}
    defaults: dict[str, Any] = {}
    for layer in layers:
        defaults |= _known_keys(layer, [*shared, "studies"], "")
    entries = defaults.pop("studies", None)
    if not isinstance(entries, Mapping) or not entries:
        raise ValueError(
            f"studies is {entries!r}: give each study a name and a kind, "
            "as in studies: {box: {kind: modes}}"
        )
    _check_names(map(str, entries))
    studies = {str(name): _study(f"studies.{name}", entries[name], defaults) for name in entries}
    for key, value in defaults.items():
        _check_default(key, value)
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


def _check_names(names: Iterable[str]) -> None:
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


def _study(where: str, entry: object, defaults: dict[str, Any]) -> Study:
    given = [entry[key] for key in entry if find(key, ["kind"])] if isinstance(entry, dict) else []
    if not isinstance(entry, dict) or not given:
        raise ValueError(f"{where} is {entry!r}, which has no kind. Add one of {', '.join(KINDS)}")
    if (kind := find(given[0], KINDS)) is None:
        raise ValueError(f"{where}.kind is {given[0]!r}. {suggestion(given[0], KINDS)}")
    model = KINDS[kind]
    own = _known_keys(entry, model.model_fields, f"{where}.") | {"kind": kind}
    inherited = {key: value for key, value in defaults.items() if key in model.model_fields}
    try:
        return model.model_validate(inherited | own)
    except ValidationError as error:
        key = next(iter(error.errors()[0]["loc"]), None)
        place = where if key is None else key if key in inherited.keys() - own else f"{where}.{key}"
        raise ValueError(_explain(str(place), error, has_value=key is not None)) from None


def _check_default(key: str, value: object) -> None:
    """A top-level value must suit some kind of study, even if no listed study takes it."""
    for model in KINDS.values():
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
