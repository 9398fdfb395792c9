# Reads the config, and defines the few functions that the rules share.

import json
import math
import re
import shlex
import sys
from pathlib import Path

# In a checkout, run its own library even if another copy is installed.
if Path(workflow.basedir, "src/eigensweep").is_dir():
    sys.path.insert(0, str(Path(workflow.basedir, "src")))

from eigensweep.cache import outputs, run
from eigensweep.cache.blocks import Block, job_cost
from eigensweep.cache.environment import python_command
from eigensweep.cache.keys import code_key, source_stamp
from eigensweep.cache.lock import BUSY, claim_folder
from eigensweep.checks import machine_memory
from eigensweep.places import SCRIPTS, STATE, WORKFLOW
from eigensweep.studies.invocation import Invocation

ENVIRONMENT = str(WORKFLOW / "envs/environment.yaml")
STAMP = str(STATE / "stamp")
PYTHON = python_command(workflow.deployment_settings.deployment_method)
try:
    CORES = workflow.cores
except WorkflowError:  # on a cluster
    CORES = 1

with run.one_error():
    INVOCATION = Invocation(config, workflow.configfiles, workflow.basedir)
    STUDIES, BLOCKS, KEYS, DUE, JOBS = run.same_in_jobs(INVOCATION.studies, CORES, STAMP)
    INVOCATION.fill(config)


envvars:
    "EIGENSWEEP_RUN",


def study(wildcards):
    return STUDIES[wildcards.study]


def named(script):
    """A pattern for the studies that use this script."""
    return "|".join(re.escape(name) for used, name in KEYS if used == script and name) or "(?!)"


def blocks(computation):
    return [block for block in BLOCKS[computation.key] if block.first < computation.count]


def cached(*computations):
    """Their blocks. Not `ancient`: Snakemake would skip a job that is due, if one of these reran."""
    return [str(block.path) for each in computations for block in blocks(each)]


def references(wildcards):
    variants = study(wildcards).variants()
    return cached(*(mesh for variant in variants for mesh in study(wildcards).references(variant)))


def snapshots(wildcards):
    return {name: ancient(files) for name, files in study(wildcards).sources().items()}


def style(wildcards):
    return ancient(outputs.style_snapshot())


def stamp(script):
    """Snakemake cannot see an edit to imported code. This input is newer while the key is wrong."""
    return lambda wildcards: (
        STAMP if (script, wildcards.get("study", "")) in DUE else ancient(STAMP)
    )


def block_of(wildcards):
    bounds = (int(wildcards.get(end, 0)) for end in ("first", "last"))
    return Block(BLOCKS[wildcards.key][0].of, *bounds)


def block_inputs(wildcards):
    return {name: ancient(path) for name, path in block_of(wildcards).of.inputs.items()}


def is_local():
    return not workflow.executor_plugin or workflow.executor_plugin.common_settings.local_exec


def threads_for(cost):
    """A local job also takes as large a share of the cores as it needs of the memory."""
    share = (
        CORES * cost.request_mb() * 1e6 / machine_memory() if is_local() and not run.IS_JOB else 0
    )
    return max(cost.threads, math.ceil(share))


def block_threads(wildcards):
    return threads_for(block_of(wildcards).of.cost)


def block_memory(wildcards, attempt):
    return job_cost([block_of(wildcards)]).request_mb(attempt)


def block_minutes(wildcards, attempt):
    return job_cost([block_of(wildcards)]).request_minutes(attempt)


def script_params(name, batch=()):
    """The params that run a script. They take `input`, so Snakemake leaves them to the key."""

    def settings(wildcards, input):
        if batch or wildcards.get("key"):
            work = [block.as_json() for block in batch or [block_of(wildcards)]]
        else:
            output = outputs.Output(name, wildcards.get("study", ""))
            work = (
                str(output.manifest),
                KEYS[output],
                output.study and study(wildcards).model_dump(),
                output.study and study(wildcards).readings(),
            )
        files = {label: paths for label, paths in input.items() if label != "stamp"}
        return json.dumps(dict(work=work, input=files, code=code_key(name), stamp=source_stamp()))

    command = f"{PYTHON} {shlex.quote(str(SCRIPTS / name))}.py"
    command = command if run.IS_JOB or claim_folder() else f"echo {BUSY}; false"
    return {"script": lambda wildcards, input: command, "settings": settings}


RUN = "{params.script} <<< {params.settings:q} 2> {log:q}"


def shown(file, caption):
    """A study's file, with a caption in `snakemake --report`."""
    text = str(WORKFLOW / f"rules/captions/{caption}.rst")
    return report(f"results/{{study}}/{file}", caption=text, category="{study}")


# The outputs whose rule is not named after their script.
RULE_NAMES = {
    output: "study_report" for output in KEYS if output.script == "write_report" and output.study
}


def files_of(output):
    name = RULE_NAMES.get(output, output.script)
    return [str(file).format(study=output.study) for file in getattr(rules, name).output]


def covered(study, ending):
    """The files that end so, of the studies in one report."""
    sources = outputs.reported_in(study, STUDIES, KEYS)
    return [file for source in sources for file in files_of(source) if file.endswith(ending)]


@run.one_error()
def protect_outputs():
    for output in KEYS if not run.IS_JOB and claim_folder() else ():
        outputs.protect(files_of(output), output in DUE)
