"""How often the L-shape's extrapolated intervals hold the published eigenvalues."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import ROOT, Row
from benchmarks.workflow import snakemake

PI2 = np.pi**2
# Dauge's benchmark; Harmon and Notaroš.
PUBLISHED = [
    1.475621824,
    3.534031367,
    PI2,
    PI2,
    11.3894794,
    12.57238732,
    2 * PI2,
    21.42473354,
    23.34437196,
]


def interval_coverage() -> Iterator[Row]:
    table = "results/lshape spectrum/eigenvalues.csv"
    example = f"--configfile={ROOT / 'config/examples/lshape_spectrum.yaml'}"
    smaller = "sizes=[2048,4096,8192,16384]", "trials=4", f"seed={list(range(1, 21))}"
    with TemporaryDirectory() as folder:
        snakemake(folder, ROOT / "Snakefile", table, example, "--config", *smaller)
        rows = pd.read_csv(Path(folder, table)).query("index > 1")
    truth = np.tile(PUBLISHED, 20)
    held = ((rows["ci_low"] <= truth) & (truth <= rows["ci_high"])).sum()
    width = ((rows["ci_high"] - rows["ci_low"]) / truth / 2).median()
    error = np.abs(rows["estimate"] / truth - 1).median()
    case = "L-shape intervals, 20 root seeds"
    yield (
        case,
        f"{held} of {len(truth)} hold",
        f"median half-width {width:.1%}",
        f"median error {error:.1%}",
    )
