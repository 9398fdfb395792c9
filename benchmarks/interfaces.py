"""Each feature through Python, the command and the workflow: small and large, cold and warm."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.features import FEATURES
from benchmarks.timing import ROOT, Row, best_time, duration, run
from benchmarks.workflow import snakemake


def command(*words: str, **variables: str) -> float:
    return best_time(lambda: run([sys.executable, "-m", "eigensweep", *words], **variables), most=1)


def feature_program(call: str, **variables: str) -> str:
    return run([sys.executable, "-c", f"from benchmarks.features import *; {call}"], **variables)


def both(times: list[float]) -> str:
    return ", then ".join(map(duration, times))


def ratios(ours: list[float], theirs: list[float]) -> str:
    return ", then ".join(f"{b / a:.3g}×" for a, b in zip(ours, theirs, strict=True)) + " as fast"


def feature_rows(name: str, size: int) -> Iterator[Row]:
    feature = FEATURES[name]
    words = [*feature.write(size), "--name=study"]
    case = f"`{words[0]}`, {size:,} {feature.noun}"
    if size == feature.sizes[0] and name in ("modes", "roles"):
        seconds = command(*words, NUMBA_CACHE_DIR="compiled")
        yield f"{case}: command, first use after installing", duration(seconds), "", ""
        shutil.rmtree("results")

    by_command = [command(*words) for _ in range(2)]
    shutil.rmtree("results")
    by_workflow = snakemake(".", ROOT / "Snakefile", "--configfile=study.yaml")
    calls = (f"print_call_times({name!r}, {size}, {side!r})" for side in ("ours", "peer"))
    ours, theirs = (
        list(map(float, feature_program(c, OMP_NUM_THREADS="1").split())) for c in calls
    )
    yield (
        f"{case}: Python",
        both(ours),
        f"{feature.peer_name}: {both(theirs)}",
        ratios(ours, theirs),
    )
    script = best_time(lambda: feature_program(f"plain_script({name!r}, {size})"))
    yield (
        f"{case}: command",
        f"{both(by_command)}; by `snakemake`, {duration(by_workflow)}",
        f"a script: {duration(script)}",
        ratios(by_command, [script] * 2),
    )


def interfaces_suite() -> Iterator[Row]:
    yield "`eigensweep --help`", duration(median(command("--help") for _ in range(9))), "", ""
    with TemporaryDirectory() as folder, chdir(Path(folder)):
        yield "shipped studies: command", both([command("run") for _ in range(2)]), "", ""
    for name, feature in FEATURES.items():
        for size in feature.sizes:
            with TemporaryDirectory() as folder, chdir(Path(folder)):
                yield from feature_rows(name, size)
