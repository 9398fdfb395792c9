"""The files that are made from others: the schema, the key reference and the conda environment.

`python -m eigensweep.studies.reference` rewrites them.
"""

import json
from typing import Any

from eigensweep.places import WORKFLOW
from eigensweep.studies.conda import environment_file
from eigensweep.studies.config import KINDS
from eigensweep.studies.fields import SWEEP

MARK = "<!-- From here on, `make docs` writes this page from the config models. -->\n"


def schema() -> dict[str, Any]:
    kinds = [model.model_json_schema() for model in KINDS.values()]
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
        | {"studies": studies},
        "additionalProperties": False,
    }


def key_reference() -> str:
    lines = []
    for kind, model in KINDS.items():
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


def generated_files() -> dict[str, str]:
    introduction = (WORKFLOW / "config" / "README.md").read_text("utf-8").partition(MARK)[0]
    return {
        "config/schema.json": json.dumps(schema(), indent=1, ensure_ascii=False) + "\n",
        "config/README.md": introduction + MARK + key_reference(),
        "envs/environment.yaml": environment_file(),
    }


if __name__ == "__main__":
    for name, content in generated_files().items():
        (WORKFLOW / name).write_text(content, "utf-8")
