# eigensweep: experiments with graph Laplacians. The studies are listed in config/config.yaml.

from snakemake.utils import min_version

min_version("9.20")


include: "rules/common.smk"
include: "rules/reference.smk"
include: "rules/convergence.smk"
include: "rules/modes.smk"
include: "rules/spectrum.smk"
include: "rules/embedding.smk"
include: "rules/roles.smk"
include: "rules/kernels.smk"
include: "rules/report.smk"
include: "rules/batches.smk"


report: "rules/captions/workflow.rst"


# Stops here if a file of the user's lies where a result would go.
protect_outputs()


rule all:
    default_target: True
    input:
        [file for output in KEYS for file in files_of(output)],


onstart:
    run.announce(list(map(job_cost, JOBS)), CORES, is_local())


onsuccess:
    run.conclude([file for output in KEYS for file in files_of(output)])


onerror:
    run.explain_failure()
