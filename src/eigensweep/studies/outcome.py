"""What a run says."""

import logging

from eigensweep.io.receipts import folder_of, read_receipt
from eigensweep.places import LOGS, RESULTS
from eigensweep.studies.job import FINISHED
from eigensweep.studies.plan import Plan

# Snakemake's lines that add nothing to its count of steps done, or to `failure_message`.
_CHATTER = (
    "Select jobs to execute",
    "Execute ",
    "Finished jobid",
    "Using shell",
    "Rules claiming more threads",
    "Missing metadata for file results/cache/",  # of a step that shared a job
    "Conda environments: ignored",
    "RuleException:\nCalledProcessError",
)


def is_worth_saying(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith(_CHATTER)


def results_message(plan: Plan) -> str:
    lines = []
    for step in plan.steps:
        if not step.cached and step.is_current():
            names = read_receipt(step.receipt).files
            shown = (
                name for name in names if name.endswith((".csv", ".png", ".gif", "report.pdf"))
            )
            lines += [
                f"  {(folder_of(step.receipt) / name).relative_to(RESULTS)}" for name in shown
            ]
    return "\n".join([f"Results are in {RESULTS.resolve()}", *lines]) if lines else ""


def failure_message(started: float) -> str:
    """The cause from each log, written since `started`, of a job that did not finish."""
    lines = []
    for log in sorted(LOGS.rglob("*.log")):
        if log.stat().st_mtime >= started:
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            if last != FINISHED:
                cause = last or "A job ended without a word: it was stopped, or the disk is full."
                lines.append(f"{cause}\n  (log: {log})")
    return "\n".join([*lines, "Finished work is kept: the same command goes on from here."])
