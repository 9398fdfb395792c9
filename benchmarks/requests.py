"""The peak memory and time of real jobs, beside what they ask a scheduler for."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import ROOT, Row, duration
from eigensweep.cache.blocks import Block, job_cost
from eigensweep.cache.keys import source_stamp
from eigensweep.studies.kinds import resolve

SWEEP = {"kind": "convergence", "trials": 1}
CASES = {f"2^{power}": SWEEP | {"sizes": 2**power} for power in (11, 14, 17, 20)} | {
    f"2^18, {name}": SWEEP | {"sizes": 2**18} | choices
    for name, choices in {
        "13 eigenvectors": {"eigenvectors": 13},
        "Gaussian": {"kernel": "gaussian"},
        "Voronoi": {"connect": "voronoi"},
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
            for computation in resolve({"studies": {"s": study}})["s"].computations():
                block, script = Block(computation), computation.script
                settings = {"work": [block.as_json()], "input": computation.inputs}
                Path("job.json").write_text(json.dumps(settings | {"stamp": source_stamp()}))
                start = time.perf_counter()
                with Path("job.json").open() as given:
                    command = [sys.executable, ROOT / "scripts" / f"{script}.py"]
                    job = subprocess.Popen(command, stdin=given, env=environment)
                _, failed, usage = os.wait4(job.pid, 0)
                if failed:
                    raise RuntimeError(f"{script} failed for {case}")
                peak, cost = usage.ru_maxrss * 1024 / 1e6, job_cost([block])
                estimate = duration(cost.start_seconds + cost.seconds)
                yield (
                    f"{script}, {case}",
                    f"{peak:,.0f} MB, {duration(time.perf_counter() - start)}",
                    f"request: {cost.request_mb():,} MB; estimate: {estimate}",
                    f"{peak / cost.request_mb():.2f} of the request",
                )
