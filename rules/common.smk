# Functions that tie each rule to its steps in the plan.

import atexit
import os
import re
import sys
import time
from pathlib import Path

HOME = Path(workflow.basedir)
# Run the library that came with this Snakefile, even if another copy is installed.
LIBRARY = HOME / "src" if (HOME / "src").is_dir() else HOME.parents[1]
if str(LIBRARY) not in sys.path:
    sys.path.insert(0, str(LIBRARY))
    paths = [str(LIBRARY), os.getenv("PYTHONPATH")]
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, paths)))

from eigensweep.studies.config import load_studies
from eigensweep.studies.outcome import failure_message, is_worth_saying, results_message
from eigensweep.studies.plan import REFRESH, Plan, job_order

try:
    PLAN = Plan(load_studies(workflow.overwrite_configfiles, workflow.config_settings.config))
except ValueError as error:
    sys.exit(f"Error in the config: {error}.")
if workflow.is_main_process:
    PLAN.touch_refresh()
if not workflow.output_settings.verbose:
    logger.addFilter(is_worth_saying)

# Paths travel in the environment: in a rule, they would make a moved folder look like new code.
os.environ.update(EIGENSWEEP_PYTHON=sys.executable, EIGENSWEEP_SCRIPTS=str(HOME / "scripts"))
ENVIRONMENT = str(HOME / "envs" / "environment.yaml")
RUN = {"started": None, "failed": False}


wildcard_constraints:
    key="[0-9a-f]+",
    block=r"\d+-\d+",


def script(rule):
    return (
        f'"$EIGENSWEEP_PYTHON" "$EIGENSWEEP_SCRIPTS/{rule}.py" <<< {{params.order:q}} 2> {{log:q}}'
    )


def order(rule):
    return lambda wildcards: job_order(PLAN.step(rule, wildcards))


def needs(rule):
    """The files that a job reads, and the one that makes it rerun if its receipt is wrong."""

    def inputs(wildcards):
        step = PLAN.step(rule, wildcards)
        files = [file for need in step.needs for file in outputs(need)]
        return [*files, str(REFRESH) if step.receipt in PLAN.outdated else ancient(str(REFRESH))]

    return inputs


def threads_for(rule):
    return lambda wildcards: PLAN.step(rule, wildcards).cost.threads


def studies_with(rule):
    return "|".join(map(re.escape, PLAN.names(rule))) or "(?!)"


def outputs(step):
    return [str(file).format(**step.wildcards) for file in getattr(rules, step.rule).output]


def study_outputs():
    return [file for step in PLAN.steps if not step.cached for file in outputs(step)]


def captioned(file, caption):
    """Show a study's file in `snakemake --report`."""
    text = str(HOME / "rules" / "captions" / f"{caption}.rst")
    return report(f"results/{{study}}/{file}", caption=text, category="{study}")


def begin_run():
    RUN["started"] = time.time()


def explain_failure():
    RUN["failed"] = True
    print(failure_message(RUN["started"]), file=sys.stderr)


@atexit.register
def say_where_results_are():
    """Not an `onsuccess`, which a run with nothing to do skips."""
    executed = workflow.is_main_process and workflow.execution_settings and not workflow.dryrun
    if executed and not RUN["failed"] and (message := results_message(PLAN)):
        print(message, file=sys.stderr)
