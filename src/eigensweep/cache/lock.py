"""One run at a time in a folder. The system frees these locks however their holder dies."""

import atexit
import fcntl
import os
import sys
from functools import cache

from eigensweep.places import STATE

BUSY = "another run is at work in this folder. Wait for it to end, or stop it"


def lock(name: str, mode: int) -> int | None:
    """The open file that holds the lock; None if it is taken and `mode` says not to wait."""
    STATE.mkdir(parents=True, exist_ok=True)
    file = os.open(STATE / name, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if not os.getenv("EIGENSWEEP_NO_LOCK"):
            fcntl.flock(file, mode)
    except BlockingIOError:
        return None
    except OSError as error:
        raise OSError(
            f"this file system cannot lock files ({error.strerror}). Work in a folder on another, "
            "or set EIGENSWEEP_NO_LOCK=1 and start only one run at a time here"
        ) from None
    return file


@cache
def claim_folder() -> bool:
    """Hold the folder until this process ends; False if another run has it."""
    if (run := lock("run.lock", fcntl.LOCK_EX | fcntl.LOCK_NB)) is None:
        return False
    if os.read(run, 1):
        advice = "If Snakemake stops at its lock, add --nolock --rerun-incomplete"
        print(f"The last run was killed; going on once its jobs end. {advice}.", file=sys.stderr)
    os.pwrite(run, b"\n", 0)
    atexit.register(os.ftruncate, run, 0)
    if jobs := lock("jobs.lock", fcntl.LOCK_EX):
        os.close(jobs)
    return True
