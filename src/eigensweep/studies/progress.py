"""Signs of life while long jobs run."""

import logging
import sys
import threading
import time

from eigensweep.studies.steps import Step

QUIET_SECONDS = 20


def in_time_units(seconds: float) -> str:
    unit, length = ("h", 3600) if seconds > 5400 else ("min", 60) if seconds > 90 else ("s", 1)
    return f"{max(1, float(f'{seconds / length:.2g}')):,g} {unit}"


def expected_seconds(jobs: list[Step], cores: int) -> float:
    costs = [job.cost.seconds for job in jobs]
    return max([sum(costs) / cores, *costs])


class Heartbeat:
    """Says something whenever Snakemake has said nothing for a while."""

    def __init__(self) -> None:
        self.started = self.heard = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        self.heard = time.monotonic()
        return True

    def start(self) -> None:
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        while True:
            # Less often as the run goes on, so that a night's work stays a few screens long.
            pause = max(QUIET_SECONDS, (self.heard - self.started) / 5)
            if (left := self.heard + pause - time.monotonic()) > 0:
                time.sleep(left)
            else:
                self.heard = time.monotonic()
                elapsed = in_time_units(self.heard - self.started)
                print(f"Still at work after {elapsed}.", file=sys.stderr, flush=True)
