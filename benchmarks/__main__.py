"""Run the named suites, or all of them, and print a Markdown table."""

import argparse
from importlib import import_module

SUITES = {
    "box": "eigensolver.box",
    "graphs": "eigensolver.other_graphs",
    "scale": "eigensolver.scale",
    "workflow": "workflow.shipped_run",
    "sweep": "workflow.big_sweep",
    "requests": "requests.memory_requests",
    "coverage": "coverage.interval_coverage",
    "manifold": "manifold.manifold_suite",
    "recovery": "manifold.recovery_suite",
    "roles": "roles.roles_suite",
    "kernels": "kernels.kernels_suite",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}")
names = parser.parse_args().suites or list(SUITES)
if unknown := set(names) - SUITES.keys():
    parser.error(f"no such suite: {', '.join(unknown)}")

print("| case | eigensweep | compared with | ratio |\n|---|---|---|---|")
for name in names:
    module, function = SUITES[name].split(".")
    for row in getattr(import_module(f"benchmarks.{module}"), function)():
        print(f"| {' | '.join(row)} |", flush=True)
