# eigensweep: experiments with graph Laplacians. The studies are listed in config/config.yaml.

from snakemake.utils import min_version

min_version("9.20")


include: "rules/common.smk"
include: "rules/reference.smk"
include: "rules/convergence.smk"
include: "rules/modes.smk"
include: "rules/embedding.smk"
include: "rules/roles.smk"
include: "rules/kernels.smk"
include: "rules/report.smk"


report: "rules/captions/workflow.rst"


rule all:
    default_target: True
    input:
        all_results(),


onstart:
    begin_run()


onsuccess:
    SESSION.succeed()


onerror:
    SESSION.fail()
