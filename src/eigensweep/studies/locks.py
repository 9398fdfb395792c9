"""One run at a time in a folder. The system frees these locks however their holder dies."""

import fcntl
import os
import sys

from eigensweep.places import STATE

BUSY = "another run is at work in this folder. Wait for it to end, or stop it"


def _open(name: str) -> int:
    STATE.mkdir(parents=True, exist_ok=True)
    return os.open(STATE / name, os.O_RDWR | os.O_CREAT, 0o666)


def _take(file: int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def claim_folder() -> bool:
    """Hold the folder until this process ends; False if another run has it."""
    if not _take(_open("run.lock")):
        return False
    if not _take(jobs := _open("jobs.lock")):
        print("Waiting for the jobs that an interrupted run left behind.", file=sys.stderr)
        fcntl.flock(jobs, fcntl.LOCK_EX)
    os.close(jobs)
    return True


def announce_job() -> None:
    """Make the next run wait for this job, should it outlive its own run."""
    fcntl.flock(_open("jobs.lock"), fcntl.LOCK_SH)
