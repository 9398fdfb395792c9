"""Every step of a config, and the answers that the rules need about each."""

import time
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from eigensweep.places import STATE
from eigensweep.studies.batches import batches
from eigensweep.studies.fields import Study
from eigensweep.studies.orders import order_file
from eigensweep.studies.steps import Step, limit_jobs, study_step

# Snakemake reruns a job whose input is newer than its output, whatever else it has forgotten.
# So every job takes this file as input: as it is if its receipt is wrong, else marked ancient.
REFRESH = STATE / "refresh"


class Plan:
    def __init__(self, studies: Mapping[str, Study], cores: int = 1) -> None:
        self.studies, self.cores = studies, cores
        self.study_steps = {name: study.steps(name) for name, study in studies.items()}
        steps = [step for group in self.study_steps.values() for step in group]
        limit_jobs(len(steps))
        sections = [{"name": name, **study.table_spec()} for name, study in studies.items()]
        written = [step for step in steps if not step.cached]
        steps.append(study_step("write_report", None, {"studies": sections}, written))
        self._steps = {order_file(step.rule, step.wildcards): step for step in steps}

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def step(self, rule: str, wildcards: Mapping[str, str]) -> Step:
        """With its riders, if it leads a batch."""
        step = self._steps[order_file(rule, wildcards)]
        return job if (job := self._job(step)).receipt == step.receipt else step

    def jobs(self, steps: Iterable[Step]) -> list[Step]:
        """The jobs that take these steps."""
        return list({job.receipt: job for job in map(self._job, steps)}.values())

    def _job(self, step: Step) -> Step:
        return self._leaders.get(step.receipt, step)

    @cached_property
    def _leaders(self) -> dict[Path, Step]:
        """Each study has its own batches, so that asking for one runs little of another."""
        waiting = {step.receipt: step for step in self.pending if step.cached}
        leaders: dict[Path, Step] = {}
        for steps in self.study_steps.values():
            own = [waiting.pop(step.receipt) for step in steps if step.receipt in waiting]
            for leader in batches((s for s in own if not s.receipt.exists()), self.cores):
                leaders |= {step.receipt: leader for step in (*leader.riders, leader)}
        return leaders

    def names(self, rule: str) -> list[str]:
        """The studies that use this rule."""
        return [step.wildcards["study"] for step in self.steps if step.rule == rule]

    @cached_property
    def outdated(self) -> set[Path]:
        """The receipts that are missing or wrong."""
        return {step.receipt for step in self.steps if not step.is_current()}

    @cached_property
    def pending(self) -> list[Step]:
        """The steps that a run for every result would take."""
        due = set(self.outdated)
        # A block that is gone from the cache is made again only for a step that needs it.
        due -= {step.receipt for step in self.steps if step.cached and not step.receipt.exists()}
        for step in reversed(self.steps):
            if step.receipt in due:
                due |= {need.receipt for need in step.needs} & self.outdated
        for step in self.steps:
            if any(need.receipt in due for need in step.needs):
                due.add(step.receipt)
        return [step for step in self.steps if step.receipt in due]

    def touch_refresh(self) -> None:
        if self.outdated or not REFRESH.exists():
            REFRESH.parent.mkdir(parents=True, exist_ok=True)
            # New content too: Snakemake ignores a newer file whose checksum it knows.
            REFRESH.write_text(str(time.time_ns()))
