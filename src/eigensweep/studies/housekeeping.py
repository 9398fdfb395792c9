"""What is cached, what would run, and what is no longer used."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from eigensweep.places import CACHE, LOGS
from eigensweep.studies.locks import BUSY, claim_folder
from eigensweep.studies.plan import Plan
from eigensweep.studies.progress import expected_seconds, in_time_units
from eigensweep.studies.steps import Step


def status(plan: Plan) -> str:
    due = {step.receipt for step in plan.pending}
    pending, cores = plan.jobs(plan.pending), plan.cores
    rows = [("study", "cached", "jobs to run", "time")]
    for name, steps in plan.study_steps.items():
        steps = list({step.receipt: step for step in steps}.values())
        blocks = [step for step in steps if step.cached]
        have = sum(step.items for step in blocks if step.receipt not in plan.outdated)
        waiting = plan.jobs(step for step in steps if step.receipt in due)
        cached = f"{have:,} of {sum(step.items for step in blocks):,}"
        rows.append((name, cached, str(len(waiting)), _duration(waiting, cores)))
    rows.append(("all, with the report", "", str(len(pending)), _duration(pending, cores)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, f"Times are estimates for {cores} core{'s' * (cores > 1)}."])


def _duration(steps: list[Step], cores: int) -> str:
    return f"about {in_time_units(expected_seconds(steps, cores))}" if steps else "up to date"


def unused_entries(plans: Iterable[Plan]) -> list[Path]:
    used = {step.receipt.parent for plan in plans for step in plan.steps}
    return [entry for entry in sorted(CACHE.glob("*/*/")) if entry not in used]


def clean(plans: Iterable[Plan], delete: bool) -> str:
    if delete and not claim_folder():
        raise ValueError(BUSY)
    lines, total = [], 0.0
    for entry in unused_entries(plans):
        sizes = [file.stat().st_size for file in os.scandir(entry)]
        total += sum(sizes) / 1e6
        lines.append(f"{entry}  {len(sizes):,} files, {sum(sizes) / 1e6:,.2f} MB")
        if delete:
            shutil.rmtree(entry)
            for log in (LOGS / entry.parent.name).glob(f"{entry.name}-*"):
                log.unlink()
    if not lines:
        return "Every cache entry is in use."
    summary = (
        f"{len(lines):,} unused cache entr{'y' if len(lines) == 1 else 'ies'}, {total:,.2f} MB"
    )
    ending = f"Removed {summary}." if delete else f"{summary}. To remove them, add --delete."
    return "\n".join([*lines, ending])
