rule kernels_solve:
    input:
        needs("kernels_solve"),
    output:
        "results/cache/kernels_solve/{key}/{block}.json",
    log:
        "results/logs/kernels_solve/{key}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("kernels_solve")
    resources:
        mem_mb=memory_for("kernels_solve"),
        runtime=minutes_for("kernels_solve"),
    shell:
        script("kernels_solve")


rule kernels_tables:
    input:
        needs("kernels_tables"),
    output:
        "results/{study}/forest.csv",
        "results/{study}/correlation.csv",
        "results/{study}/forest_distances.csv",
        "results/{study}/generalized_distances.csv",
        "results/{study}/resistance.csv",
        "results/{study}/edges.csv",
        "results/{study}/limits.csv",
        captioned("scores.csv", "recovery"),
        "results/{study}/study.json",
    log:
        "results/logs/kernels_tables/{study}.log",
    wildcard_constraints:
        study=studies_with("kernels_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("kernels_tables")


rule kernels_plot:
    input:
        needs("kernels_plot"),
    output:
        captioned("hinton.png", "hinton"),
        "results/{study}/hinton.pdf",
        captioned("recovered.png", "recovery"),
        "results/{study}/recovered.pdf",
    log:
        "results/logs/kernels_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("kernels_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("kernels_plot")


rule kernels_limits_plot:
    input:
        needs("kernels_limits_plot"),
    output:
        captioned("limits.png", "limits"),
        "results/{study}/limits.pdf",
        captioned("distances.gif", "limits"),
    log:
        "results/logs/kernels_limits_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("kernels_limits_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("kernels_limits_plot")
