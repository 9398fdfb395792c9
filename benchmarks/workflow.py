"""What the workflow costs around its arithmetic, on two cores."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import ROOT, Row, best_time, faster, fresh_process, overhead, run

SUMMARY = "results/convergence/summary.csv"


def snakemake(folder: Path | str, snakefile: Path, *words: str) -> float:
    command = [sys.executable, "-m", "snakemake", *words, "--cores=2", f"--snakefile={snakefile}"]
    return best_time(lambda: run([*command, "--scheduler=greedy"], folder), most=1)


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

    # Ours runs before and after the peer, so that a slow spell of the machine hits both.
    runs = [(from_nothing(ours, SUMMARY), from_nothing(ours)) for _ in range(2)]
    peer = "one `script:` job per trial", from_nothing(ROOT / "benchmarks/per_trial/Snakefile")
    runs += [(from_nothing(ours, SUMMARY), from_nothing(ours)) for _ in range(3)]
    sweep, whole = map(median, zip(*runs, strict=True))
    yield faster("shipped sweep, from nothing to `summary.csv`", sweep, *peer)
    yield faster("shipped studies, figures and report", whole, f"sweep alone, {peer[0]}", peer[1])


def big_sweep() -> Iterator[Row]:
    trials = 3334
    loop = f"""
from multiprocessing import Pool
from eigensweep.continuum.trial import run_trial
from eigensweep.continuum.setup import Setup

def half(first):
    for setup in (Setup(2**power) for power in range(5, 11)):
        limit = setup.closed_form(4)
        rows = [run_trial(setup, trial, limit) for trial in range(first, {trials}, 2)]
"""
    arithmetic = fresh_process(loop, "Pool(2).map(half, [0, 1])")[0]
    with TemporaryDirectory() as folder:
        words = SUMMARY, "--config", f"trials={trials}"
        first, *idle = (snakemake(folder, ROOT / "Snakefile", *words) for _ in range(4))
    yield overhead(f"{6 * trials:,} trials", first, "a plain loop in two processes", arithmetic)
    yield overhead("the same, nothing to do", median(idle), "its first run", first)
