"""What the workflow costs around its arithmetic, on two cores."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import (
    ROOT,
    Row,
    best_time,
    faster,
    first_release,
    fresh_process,
    overhead,
    run,
)

SUMMARY = "results/convergence/summary.csv"


def snakemake(folder: Path | str, snakefile: Path, *words: str) -> float:
    command = [sys.executable, "-m", "snakemake", *words, "--cores=2", f"--snakefile={snakefile}"]
    own = snakefile.with_name("src")
    variables = {"PYTHONPATH": str(own)} if own.exists() else {}
    return best_time(lambda: run([*command, "--scheduler=greedy"], folder, **variables), most=1)


def from_nothing(snakefile: Path, *words: str) -> float:
    with TemporaryDirectory() as folder:
        return snakemake(folder, snakefile, *words)


def shipped_run() -> Iterator[Row]:
    ours = ROOT / "Snakefile"
    with TemporaryDirectory() as done, TemporaryDirectory() as empty:
        snakemake(done, ours)
        (nothing := Path(empty, "Snakefile")).touch()
        times = [(snakemake(done, ours), snakemake(empty, nothing)) for _ in range(7)]
    idle, floor = map(median, zip(*times, strict=True))
    yield overhead("shipped studies, nothing to do", idle, "empty Snakefile", floor)

    # In alternating rounds, so that a slow spell of the machine hits all alike.
    per_size, per_trial = (ROOT / f"benchmarks/per_{job}/Snakefile" for job in ("size", "trial"))
    with first_release() as old:
        cases = [(ours, SUMMARY), (per_size,), (ours,), (old / "Snakefile",)]
        _, *rounds = ([from_nothing(*case) for case in cases] for _ in range(6))
    sweep, plain, whole, earlier = map(median, zip(*rounds, strict=True))
    case = "shipped sweep, from nothing to `summary.csv`"
    yield faster(case, sweep, "a plain Snakefile, one job per size", plain)
    yield faster(case, sweep, "a plain Snakefile, one job per trial", from_nothing(per_trial))
    yield overhead("shipped studies, figures and report", whole, "version 0.1.0", earlier)


def big_sweep() -> Iterator[Row]:
    trials = 3334
    loop = f"""
from multiprocessing import Pool
from eigensweep.continuum.trial import run_trial
from eigensweep.continuum.setup import Setup

def half(first):
    for setup in (Setup(2**power) for power in range(5, 11)):
        limit = setup.limit.closed_form(4)
        rows = [run_trial(setup, trial, limit) for trial in range(first, {trials}, 2)]
"""
    arithmetic = fresh_process(loop, "Pool(2).map(half, [0, 1])")[0]
    with TemporaryDirectory() as folder:
        words = SUMMARY, "--config", f"trials={trials}"
        first, *idle = (snakemake(folder, ROOT / "Snakefile", *words) for _ in range(4))
    with first_release() as old:
        from_nothing(old / "Snakefile", SUMMARY)  # compiles its bytecode
        earlier = from_nothing(old / "Snakefile", *words)
    yield overhead(f"{6 * trials:,} trials", first, "version 0.1.0", earlier)
    yield overhead(f"{6 * trials:,} trials", first, "a plain loop in two processes", arithmetic)
    yield overhead("the same, nothing to do", median(idle), "its first run", first)
