"""One invocation of Snakemake, from reading the config to the last message."""

import gc
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from eigensweep.checks import machine_memory
from eigensweep.studies.config import load_studies
from eigensweep.studies.limits import require_room
from eigensweep.studies.locks import BUSY, claim_folder
from eigensweep.studies.orders import write_order
from eigensweep.studies.outcome import failure_message, results_message
from eigensweep.studies.plan import Plan
from eigensweep.studies.progress import QUIET_SECONDS, Heartbeat, expected_seconds, in_time_units


class Session:
    def __init__(
        self, files: Iterable[Path], overrides: Mapping[str, Any], dry_run: bool, cores: int
    ) -> None:
        self.started, self.failed = time.time(), False
        self.heartbeat = Heartbeat()
        gc.freeze()  # the collector need not search all of Snakemake again and again
        try:
            studies = load_studies(files, overrides)
            # Before planning, since the plan depends on what is in the cache.
            self.has_folder = not dry_run and claim_folder()
            self.plan = Plan(studies, cores)
            self.plan.touch_refresh()
        except ValueError as error:
            sys.exit(f"Error in the config: {error}.")
        except OSError as error:
            sys.exit(f"Error: {error}.")

    def begin(self, local: bool) -> None:
        """Called only if there are jobs to run."""
        try:
            if not self.has_folder:
                raise ValueError(BUSY)
            require_room(self.plan.pending, local)
            for step in self.plan.steps:
                write_order(self.plan.step(step.rule, step.wildcards))
        except (ValueError, OSError) as error:
            self.failed = True
            sys.exit(f"Error: {error}.")
        seconds = expected_seconds(self.plan.jobs(self.plan.pending), self.plan.cores)
        if local and seconds > QUIET_SECONDS:
            print(f"All the studies should take about {in_time_units(seconds)}.", file=sys.stderr)
        self.heartbeat.start()

    def shared_memory_mb(self) -> int:
        """What the jobs on this machine may ask for together; any one of them may run alone."""
        requests = (step.cost.request_mb(attempt=1) for step in self.plan.steps)
        return max(machine_memory() // 10**6, *requests)

    def succeed(self) -> None:
        """Snakemake leaves a timer running, for which Python would wait up to a second."""
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()

    def fail(self) -> None:
        self.failed = True
        print(failure_message(self.started), file=sys.stderr)

    def end(self, executed: bool) -> None:
        if executed and not self.failed and (message := results_message(self.plan)):
            print(message, file=sys.stderr)
        gc.freeze()  # nor once more on the way out
