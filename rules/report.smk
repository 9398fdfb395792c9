rule write_report:
    """The studies of the run, written up together."""
    input:
        data=lambda wildcards: covered("", "data.zip"),
        figures=lambda wildcards: covered("", ".pdf"),
        stamp=stamp("write_report"),
    output:
        report("results/report.pdf", caption="captions/report.rst", category="Report"),
    log:
        "results/logs/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("write_report"),
    shell:
        RUN


rule study_report:
    """A study with `report: own`, written up alone."""
    input:
        data=lambda wildcards: covered(wildcards.study, "data.zip"),
        figures=lambda wildcards: covered(wildcards.study, ".pdf"),
        stamp=stamp("write_report"),
    output:
        shown("report.pdf", "report"),
    log:
        "results/logs/write_report/{study}.log",
    wildcard_constraints:
        study=named("write_report"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("write_report"),
    shell:
        RUN
