# Functions that tie each rule to its steps in the plan.

import atexit
import os
import re
import sys
from pathlib import Path

from snakemake.settings.enums import RerunTrigger

HOME = Path(workflow.basedir)
# Run the library that came with this Snakefile, even if another copy is installed.
LIBRARY = HOME / "src" if (HOME / "src").is_dir() else HOME.parents[1]
PYTHON, PATHS = sys.executable, [os.getenv("PYTHONPATH")]
if str(LIBRARY) not in sys.path:
    sys.path.insert(0, str(LIBRARY))
    PATHS.insert(0, str(LIBRARY))

from eigensweep.studies.orders import ordered_cost

if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    from eigensweep.studies import conda as conda_jobs
    from eigensweep.studies.keys import JOB_VERSIONS

    JOB_VERSIONS.update(conda_jobs.environment_versions())
    PYTHON, PATHS = "python", [str(conda_jobs.library_alone())]

# A job on a cluster reads this file again. It plans nothing: its order has all that it needs.
PLAN = None
if workflow.is_main_process:
    from eigensweep.studies.outcome import is_worth_saying
    from eigensweep.studies.plan import REFRESH
    from eigensweep.studies.session import Session

    OVERRIDES = workflow.config_settings.config
    DRY_RUN, CORES = workflow.output_settings.dryrun, workflow.resource_settings.cores or 1
    SESSION = Session(workflow.overwrite_configfiles, OVERRIDES, DRY_RUN, CORES)
    PLAN = SESSION.plan
    # Not an `onsuccess`, which a run with nothing to do skips.
    atexit.register(lambda: SESSION.end(workflow.execution_settings and not workflow.dryrun))
    if not workflow.output_settings.verbose:
        logger.addFilter(is_worth_saying)
    logger.addFilter(SESSION.heartbeat)

# Paths travel in the environment: in a rule, they would make a moved folder look like new code.
os.environ.update(
    EIGENSWEEP_PYTHON=PYTHON,
    EIGENSWEEP_PATH=os.pathsep.join(filter(None, PATHS)),
    EIGENSWEEP_SCRIPTS=str(HOME / "scripts"),
)
ENVIRONMENT = str(HOME / "envs" / "environment.yaml")


wildcard_constraints:
    key="[0-9a-f]+",
    block=r"\d+-\d+",


def script(rule):
    python = 'PYTHONPATH="$EIGENSWEEP_PATH" "$EIGENSWEEP_PYTHON" -P'
    # Looking for garbage less often takes a tenth off the imports, which are most of a small job.
    python += " -c 'import gc, runpy, sys; gc.set_threshold(10**5); runpy.run_path(sys.argv[1])'"
    return f'{python} "$EIGENSWEEP_SCRIPTS/{rule}.py" < {{log:q}}.json 2> {{log:q}}'


def needs(rule):
    """The files that a job reads, and the one that makes it rerun if its receipt is wrong."""

    def inputs(wildcards):
        # Which jobs feed a step depends on how this run batches them; its key covers the rest.
        workflow.dag_settings.rerun_triggers = set(workflow.rerun_triggers) - {RerunTrigger.INPUT}
        step = PLAN.step(rule, dict(wildcards))
        files = [file for need in PLAN.jobs(step.needs) for file in outputs(need)]
        # A cache entry's key covers what it was made from, however new those files look.
        files = list(map(ancient, files)) if step.cached else files
        return [*files, str(REFRESH) if step.receipt in PLAN.outdated else ancient(str(REFRESH))]

    return inputs if PLAN else []


def cost(rule, wildcards):
    if PLAN:
        return PLAN.step(rule, dict(wildcards)).cost
    return ordered_cost(rule, dict(wildcards))


def threads_for(rule):
    return lambda wildcards: cost(rule, wildcards).threads


def memory_for(rule):
    return lambda wildcards, attempt: cost(rule, wildcards).request_mb(attempt)


def minutes_for(rule):
    return lambda wildcards, attempt: cost(rule, wildcards).request_minutes(attempt)


def studies_with(rule):
    return "|".join(map(re.escape, PLAN.names(rule) if PLAN else [])) or "(?!)"


def outputs(step):
    return [str(file).format(**step.wildcards) for file in getattr(rules, step.rule).output]


def all_results():
    steps = PLAN.steps if PLAN else []
    return [file for step in steps if not step.cached for file in outputs(step)]


def captioned(file, caption):
    """Show a study's file in `snakemake --report`."""
    text = str(HOME / "rules" / "captions" / f"{caption}.rst")
    return report(f"results/{{study}}/{file}", caption=text, category="{study}")


def begin_run():
    SESSION.begin(workflow.local_exec)
    if workflow.local_exec and "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", SESSION.shared_memory_mb())
