"""Clocks and table rows."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

ROOT = Path(__file__).parents[1]
T = TypeVar("T")
Row = tuple[str, str, str, str]


def best_time(work: Callable[[], object], budget: float = 2, most: int = 50) -> float:
    """The least of as many repeats as fit in `budget` seconds."""
    times: list[float] = []
    while sum(times) < budget and len(times) < most:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def within(seconds: float, work: Callable[[], T]) -> T | None:
    """The result of `work` in a forked process, or None if it takes longer than this."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(work()))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else None
    finally:
        process.kill()
        process.join()


def fresh_process(setup: str, statement: str, threads: int = 1) -> tuple[float, float]:
    """The seconds that `statement` takes in a new Python, and that process's peak memory in GB."""
    program = f"""{setup}
import time
start = time.perf_counter()
{statement}
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(time.perf_counter() - start, int(peak) * 1024 / 1e9)"""
    output = run([sys.executable, "-c", program], OMP_NUM_THREADS=str(threads))
    seconds, memory = map(float, output.split()[-2:])
    return seconds, memory


def run(command: Sequence[object], folder: Path | str | None = None, **variables: str) -> str:
    """Run as a user would, with bytecode written."""
    environment = os.environ | {"PYTHONPATH": f"{ROOT / 'src'}{os.pathsep}{ROOT}"} | variables
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = list(map(str, command))
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


@contextmanager
def first_release() -> Iterator[Path]:
    """A checkout of version 0.1.0, from this repository's history."""
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", "a4934ec"], cwd=ROOT, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def faster(case: str, ours: float, peer: str, theirs: float) -> Row:
    return case, duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.3g}× as fast"


def overhead(case: str, ours: float, floor: str, least: float) -> Row:
    return case, duration(ours), f"{floor}: {duration(least)}", f"{ours / least:.3g}× as long"
