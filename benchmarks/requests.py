"""The peak memory and time of real jobs, beside what they ask a scheduler for."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from tempfile import TemporaryDirectory

from eigensweep.studies.config import resolve
from eigensweep.studies.orders import order_file, write_order

from benchmarks.timing import ROOT, Row, duration

SWEEP = {"kind": "convergence", "trials": 1}
CASES = {f"2^{power}": SWEEP | {"sizes": 2**power} for power in range(5, 21)} | {
    f"2^18, {name}": SWEEP | {"sizes": 2**18} | choices
    for name, choices in {
        "13 eigenvectors": {"eigenvectors": 13},
        "Gaussian": {"kernel": "gaussian"},
        "neighbours": {"connect": "neighbors"},
        "cube, Dirichlet": {"domain": "cube", "boundary": "dirichlet"},
        "torus, Sinkhorn": {"domain": "torus", "eigenvectors": 5, "normalization": "sinkhorn"},
        "polygon": {"domain": str(ROOT / "config/examples/slotted_plate.wkt")},
    }.items()
}
CASES["2^20, modes"] = {"kind": "modes", "size": 2**20}


def memory_requests() -> Iterator[Row]:
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src"), "OMP_NUM_THREADS": "1"}
    with TemporaryDirectory() as folder, chdir(folder):
        for case, study in CASES.items():
            for step in (s for s in resolve({"studies": {"s": study}})["s"].steps("s") if s.cached):
                write_order(step)
                start = time.perf_counter()
                with order_file(step.rule, step.wildcards).open() as order:
                    command = [sys.executable, ROOT / "scripts" / f"{step.rule}.py"]
                    job = subprocess.Popen(
                        command, stdin=order, stderr=subprocess.DEVNULL, env=environment
                    )
                _, failed, usage = os.wait4(job.pid, 0)
                if failed:
                    raise RuntimeError(f"{step.description} failed")
                peak, request = usage.ru_maxrss * 1024 / 1e6, step.cost.request_mb(attempt=1)
                yield (
                    f"{step.rule}, {case}",
                    f"{peak:,.0f} MB, {duration(time.perf_counter() - start)}",
                    f"request: {request:,} MB; estimate: {duration(step.cost.seconds)}",
                    f"{peak / request:.2f} of the request",
                )
