"""Orders: the file, beside its log, that tells a job all it needs to know.

They are written as a run starts, so a job on a cluster does what was planned even if the config
has changed since, and can be repeated by hand.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from eigensweep.places import LOGS
from eigensweep.studies.steps import Cost, Step


def order_file(rule: str, wildcards: Mapping[str, str]) -> Path:
    name = "-".join(wildcards[key] for key in ("study", "key", "block") if key in wildcards)
    return LOGS / rule / f"{name or 'all'}.log.json"


def write_order(step: Step) -> None:
    path = order_file(step.rule, step.wildcards)
    path.parent.mkdir(parents=True, exist_ok=True)
    tasks = list(map(_task, [*step.riders, step]))
    path.write_text(json.dumps({"steps": tasks, "cost": asdict(step.cost)}))


def _task(step: Step) -> dict[str, Any]:
    blocks: dict[str, list[str]] = {}
    for need in step.needs:
        if need.cached:
            blocks.setdefault(need.key, []).append(str(need.receipt))
    return {"key": step.key, "receipt": str(step.receipt), "spec": step.spec, "blocks": blocks}


def ordered_cost(rule: str, wildcards: Mapping[str, str]) -> Cost:
    return Cost(**json.loads(order_file(rule, wildcards).read_bytes())["cost"])
