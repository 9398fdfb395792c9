"""Run the named suites, or all of them, and print a Markdown table for each."""

import argparse
import re
from importlib import import_module
from multiprocessing import get_context

from benchmarks.timing import ROOT

PAGE = ROOT / "docs/benchmarks.md"
HEAD = "| case | eigensweep | compared with | ratio |\n|---|---|---|---|\n"
SUITES = {
    "box": "eigensolver.box",
    "graphs": "eigensolver.other_graphs",
    "scale": "eigensolver.scale",
    "families": "networks.families",
    "files": "networks.files",
    "cliffs": "networks.cliffs",
    "workflow": "workflow.shipped_run",
    "sweep": "workflow.big_sweep",
    "laboratory": "laboratory.cheng_wu",
    "voronoi": "spectra.domain_suite",
    "intervals": "spectra.sweep_suite",
    "clouds": "spectra.cloud_suite",
    "spectrum": "spectra.speed_suite",
    "manifold": "manifold.manifold_suite",
    "scanpy": "real_points.scanpy_suite",
    "roles": "roles.roles_suite",
    "kernels": "kernels.kernels_suite",
    "reading": "reading.reading_suite",
    "interfaces": "interfaces.interfaces_suite",
    "requests": "requests.memory_requests",
    "coverage": "coverage.interval_coverage",
    "recovery": "manifold.recovery_suite",
    "pictures": "real_points.real_points_suite",
}


def record(suite: str, table: str) -> None:
    """Put it in the place of the table that follows the suite's marker, if the page has one."""
    marker = f"<!-- {suite} -->\n"
    parts = re.split(rf"{marker}(?:\|.*\n)*", PAGE.read_text("utf-8"))
    PAGE.write_text((marker + table).join(parts), "utf-8")


def run_suite(name: str, recorded: bool) -> None:
    module, function = SUITES[name].split(".")
    print(f"\n{name}\n{HEAD}", end="", flush=True)
    lines = []
    for row in getattr(import_module(f"benchmarks.{module}"), function)():
        lines.append(f"| {' | '.join(row)} |\n")
        print(lines[-1], end="", flush=True)
    if recorded and lines:
        record(name, HEAD + "".join(lines))


parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}")
parser.add_argument("--record", action="store_true", help="also rewrite docs/benchmarks.md")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - SUITES.keys():
    parser.error(f"no such suite: {', '.join(unknown)}")

for name in arguments.suites or SUITES:
    # Each in its own process: a job would inherit the peak memory of earlier suites.
    suite = get_context("fork").Process(target=run_suite, args=(name, arguments.record))
    suite.start()
    suite.join()
    if suite.exitcode:
        parser.exit(1)
