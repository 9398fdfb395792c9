"""Clocks and table rows."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
Row = tuple[str, str, str, str]


def best_time(work: Callable[[], object], budget: float = 2, most: int = 50) -> float:
    """The least of as many repeats as fit in `budget` seconds."""
    times: list[float] = []
    while sum(times) < budget and len(times) < most:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(command: Sequence[object], folder: Path | str | None = None, **variables: str) -> str:
    """Run as a user would, with bytecode written."""
    environment = os.environ | {"PYTHONPATH": f"{ROOT / 'src'}{os.pathsep}{ROOT}"} | variables
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = list(map(str, command))
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def faster(case: str, ours: float, peer: str, theirs: float) -> Row:
    return case, duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.3g}× as fast"


def overhead(case: str, ours: float, floor: str, least: float) -> Row:
    return case, duration(ours), f"{floor}: {duration(least)}", f"{ours / least:.3g}× as long"
