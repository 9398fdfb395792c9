"""The files that `make docs` writes: the schema, the key reference and the conda environment."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from eigensweep.cache.environment import PYTHON, pins
from eigensweep.config.fields import SWEEP
from eigensweep.places import WORKFLOW

Kinds = Mapping[str, type[BaseModel]]
MARK = "<!-- From here on, `make docs` writes this page from the config models. -->\n"


def schema(models: Kinds) -> dict[str, Any]:
    kinds = [model.model_json_schema() for model in models.values()]
    defaults: dict[str, list[Any]] = {}
    for kind in kinds:
        for key, rule in kind["properties"].items():
            if key != "kind" and rule not in defaults.setdefault(key, []):
                defaults[key].append(rule)
    studies = {"type": "object", "minProperties": 1, "additionalProperties": {"oneOf": kinds}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "eigensweep config",
        "type": "object",
        "properties": {key: {"anyOf": rules} for key, rules in defaults.items()}
        | {"studies": studies, "custom": {"description": "Anything, for your own rules."}},
        "additionalProperties": False,
    }


def key_reference(models: Kinds) -> str:
    lines = []
    for kind, model in models.items():
        lines += ["", f"## `kind: {kind}`", "", str(model.__doc__), ""]
        lines += ["| key | default | values | sweeps | meaning |", "|---|---|---|---|---|"]
        rules = model.model_json_schema()["properties"]
        for key, field in model.model_fields.items():
            if key != "kind":
                swept = SWEEP in field.metadata
                default = json.dumps(field.default[0] if swept else field.default).strip('"')
                cells = [
                    f"`{key}`",
                    "" if default in ("", "null") else f"`{default}`",
                    _values(rules[key]),
                    "yes" * swept,
                ]
                lines.append(f"| {' | '.join(cells)} | {field.description} |")
    return "\n".join(lines) + "\n"


def _values(rule: dict[str, Any]) -> str:
    while "anyOf" in rule:
        rule = rule["anyOf"][0]
    if names := rule.get("enum") or rule.get("examples"):
        return ", ".join(f"`{name}`" for name in names) + (
            ", or a file" if "examples" in rule else ""
        )
    if "maximum" in rule and rule["maximum"] < 2**62:
        return f"{rule['minimum']:,.10g} to {rule['maximum']:,.10g}"
    return f"{rule['minimum']:g} or more" if "minimum" in rule else rule["type"]


def environment_file() -> str:
    """Snakemake moves this file before it reads it, so it cannot just refer to the pins."""
    head = "# `make docs` writes this file from requirements.txt.\nchannels:\n  - conda-forge\n"
    packages = f"dependencies:\n  - python={PYTHON}\n  - pip\n  - pip:\n"
    return head + packages + "".join(f"      - {pin}\n" for pin in pins())


def generated_files(models: Kinds) -> dict[str, str]:
    introduction = (WORKFLOW / "config" / "README.md").read_text("utf-8").partition(MARK)[0]
    return {
        "config/schema.json": json.dumps(schema(models), indent=1, ensure_ascii=False) + "\n",
        "config/README.md": introduction + MARK + key_reference(models),
        "envs/environment.yaml": environment_file(),
    }


def write_generated_files(models: Kinds) -> None:
    for name, content in generated_files(models).items():
        (WORKFLOW / name).write_text(content, "utf-8")
