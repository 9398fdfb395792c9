"""Every step of a config, and the answers that the rules need about each."""

import json
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from eigensweep.studies.fields import Study
from eigensweep.studies.steps import Step, study_step

# Snakemake reruns a job whose input is newer than its output, whatever else it has forgotten.
# So every job takes this file as input: as it is if its receipt is wrong, else marked ancient.
REFRESH = Path(".snakemake/eigensweep/refresh")


class Plan:
    def __init__(self, studies: Mapping[str, Study]) -> None:
        self.studies = studies
        self.study_steps = {name: study.steps(name) for name, study in studies.items()}
        steps = [step for group in self.study_steps.values() for step in group]
        sections = [{"name": name, **study.table_spec()} for name, study in studies.items()]
        written = [step for step in steps if not step.cached]
        steps.append(study_step("write_report", None, {"studies": sections}, written))
        self._steps = {self._address(step.rule, step.wildcards): step for step in steps}

    @staticmethod
    def _address(rule: str, wildcards: Mapping[str, str]) -> tuple[str, ...]:
        return rule, *(value for _, value in sorted(wildcards.items()))

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def step(self, rule: str, wildcards: Mapping[str, str]) -> Step:
        return self._steps[self._address(rule, wildcards)]

    def names(self, rule: str) -> list[str]:
        """The studies that use this rule."""
        return [step.wildcards["study"] for step in self.steps if step.rule == rule]

    @cached_property
    def outdated(self) -> set[Path]:
        """The receipts that are missing or wrong."""
        return {step.receipt for step in self.steps if not step.is_current()}

    def touch_refresh(self) -> None:
        if self.outdated or not REFRESH.exists():
            REFRESH.parent.mkdir(parents=True, exist_ok=True)
            # New content too: Snakemake ignores a newer file whose checksum it knows.
            REFRESH.write_text(str(time.time_ns()))


def job_order(step: Step) -> str:
    """What `job.running_job` reads."""
    blocks: dict[str, list[str]] = {}
    for need in step.needs:
        if need.cached:
            blocks.setdefault(need.key, []).append(str(need.receipt))
    order = {"key": step.key, "receipt": str(step.receipt), "spec": step.spec, "blocks": blocks}
    return json.dumps(order)
