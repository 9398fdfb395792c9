"""What the workflow costs around its arithmetic, on two cores."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import ROOT, Row, best_time, faster, overhead, run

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

    peer = "one `script:` job per trial", from_nothing(ROOT / "benchmarks/per_trial/Snakefile")
    sweep = median(from_nothing(ours, SUMMARY) for _ in range(3))
    yield faster("shipped sweep, from nothing to `summary.csv`", sweep, *peer)
    whole = median(from_nothing(ours) for _ in range(3))
    yield faster("shipped studies, figures and report", whole, f"sweep alone, {peer[0]}", peer[1])
