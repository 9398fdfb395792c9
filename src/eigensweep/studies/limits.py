"""Refuse at once what could not finish."""

import shutil
from collections.abc import Sequence

from eigensweep.checks import require_memory
from eigensweep.places import RESULTS
from eigensweep.studies.steps import Step


def require_room(steps: Sequence[Step], local: bool) -> None:
    """Check the jobs that have yet to run against the disk and, if they run here, the memory."""
    if steps and local:
        largest = max(steps, key=lambda step: step.cost.memory_mb)
        advice = "Make it smaller, or run it on a cluster with a profile"
        require_memory(largest.cost.memory_mb * 1e6, f"the job {largest.description}", advice)
    needed = sum(step.cost.disk_mb for step in steps)
    free = shutil.disk_usage(RESULTS if RESULTS.exists() else ".").free / 1e6
    if needed > free:
        raise ValueError(
            f"this run would write about {needed:,.1f} MB, and the disk has {free:,.1f} MB free"
        )
