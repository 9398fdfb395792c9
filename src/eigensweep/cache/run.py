"""What one run tells its jobs, and what it tells the user."""

import os
import pickle
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eigensweep.cache.blocks import cut_into_blocks
from eigensweep.cache.costs import Cost, expected_seconds, in_time_units, require_room
from eigensweep.cache.keys import keep_parsed
from eigensweep.cache.lock import BUSY, claim_folder
from eigensweep.cache.outputs import Studies, missing_jobs, output_keys
from eigensweep.places import LOGS, RESULTS, STATE

QUIET_SECONDS = 20
STARTED = time.time()

# Snakemake reads the Snakefile again for each job on a cluster. This variable tells those apart.
_process = f"{Path.cwd()}::{socket.gethostname()}-{os.getpid()}"
_run = os.getenv("EIGENSWEEP_RUN", "")
IS_JOB = _run.startswith(f"{Path.cwd()}::") and _run != _process
os.environ["EIGENSWEEP_RUN"] = _run if IS_JOB else _process


def same_in_jobs(load: Callable[[], Studies], cores: int, stamp: str) -> tuple[Any, ...]:
    """The studies, their blocks, their outputs' keys, the outputs due, and each job's blocks.

    A job gets these as they were when the run began, whatever has become of the files since.
    """
    if IS_JOB:
        return pickle.loads((STATE / "run.pickle").read_bytes())
    studies, has_folder = load(), claim_folder()
    for line in dict.fromkeys(line for study in studies.values() for line in study.readings()):
        print(f"Read {line}.", file=sys.stderr)
    blocks = cut_into_blocks(c for study in studies.values() for c in study.computations())
    keys, due = output_keys(studies, blocks)
    jobs = [job for jobs in missing_jobs(studies, blocks, due, cores).values() for job in jobs]
    if due or not Path(stamp).exists():
        Path(stamp).write_text(str(time.time_ns()))  # Snakemake ignores a content that it knows
    if has_folder:
        keep_parsed()
        for block in (block for job in jobs for block in job):
            block.set_aside()
        (STATE / "run.pickle").write_bytes(pickle.dumps((studies, blocks, keys, due, jobs)))
    return studies, blocks, keys, due, jobs


@contextmanager
def one_error() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, KeyboardInterrupt) as error:
        sys.exit(f"Error: {str(error) or 'interrupted'}.")


@one_error()
def announce(jobs: Sequence[Cost], cores: int, local: bool) -> None:
    if not claim_folder():
        raise ValueError(BUSY)
    require_room(jobs, local)
    LOGS.mkdir(parents=True, exist_ok=True)  # for a scheduler's logs
    if local and (seconds := expected_seconds(jobs, cores)) > QUIET_SECONDS:
        print(f"All the studies should take about {in_time_units(seconds)}.", file=sys.stderr)
    threading.Thread(target=_signs_of_life, daemon=True).start()


def _signs_of_life() -> None:
    while True:  # less often as time passes, so that a night's work stays a screen long
        time.sleep(max(QUIET_SECONDS, (time.time() - STARTED) / 5))
        print(f"Still at work after {in_time_units(time.time() - STARTED)}.", file=sys.stderr)


def conclude(files: Sequence[str]) -> None:
    shown = (Path(file) for file in files if file.endswith((".csv", ".png", ".gif", "report.pdf")))
    names = (f"  {file.relative_to(RESULTS)}" for file in shown if file.exists())
    print(f"Results are in {RESULTS.resolve()}", *names, sep="\n", file=sys.stderr)
    # Python would wait a second, a seventh of the shipped run, for the scheduler's last timer.
    for timer in (
        thread for thread in threading.enumerate() if isinstance(thread, threading.Timer)
    ):
        timer.cancel()


def explain_failure() -> None:
    logs = (log for log in sorted(LOGS.rglob("*.log")) if log.stat().st_mtime >= STARTED)
    ends = ((log, log.read_text(errors="replace").strip().rpartition("\n")[2]) for log in logs)
    causes = [f"{end}\n  (log: {log})" for log, end in ends if end.startswith("Failed at")]
    unsaid = ["If a job ended without a word, it was stopped, or the disk is full."]
    ending = "Finished work is kept: the same command goes on from here."
    print(*causes or unsaid, ending, sep="\n", file=sys.stderr)
