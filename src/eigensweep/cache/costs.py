"""What jobs cost: requests to a scheduler, estimates of time, and what could never finish."""

import math
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from eigensweep.checks import require_memory
from eigensweep.places import RESULTS


class Cost(NamedTuple):
    seconds: float = 1
    memory_mb: float = 400
    threads: int = 1
    disk_mb: float = 0
    start_seconds: float = 0.6

    def request_mb(self, attempt: int = 1) -> int:
        """A margin over the estimate, doubled on each retry."""
        return math.ceil((1.3 * self.memory_mb + 150) * 2 ** (attempt - 1))

    def request_minutes(self, attempt: int = 1) -> int:
        # The estimates come from one machine, and a busy node may be several times slower.
        return math.ceil((5 + 5 * (self.start_seconds + self.seconds) / 60) * 2 ** (attempt - 1))


def expected_seconds(jobs: Sequence[Cost], cores: int) -> float:
    times = [job.start_seconds + job.seconds for job in jobs]
    return max([sum(times) / cores, *times])


def in_time_units(seconds: float) -> str:
    unit, length = ("h", 3600) if seconds > 5400 else ("min", 60) if seconds > 90 else ("s", 1)
    return f"{max(1, float(f'{seconds / length:.2g}')):,g} {unit}"


def require_room(jobs: Sequence[Cost], local: bool) -> None:
    """Check jobs against the disk and, if they run on this machine, its memory."""
    if local and jobs:
        advice = "Make the study smaller, or run it on a cluster with a profile"
        require_memory(1e6 * max(job.memory_mb for job in jobs), "the largest job", advice)
    needed = sum(job.disk_mb for job in jobs)
    if needed > (free := shutil.disk_usage(RESULTS if RESULTS.exists() else ".").free / 1e6):
        raise ValueError(f"this run would write about {needed:,.0f} MB, and {free:,.0f} are free")
