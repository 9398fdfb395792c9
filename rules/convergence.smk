# One job runs a block of seeds. Each trial writes its own parquet file beside the output,
# which is the receipt that lists them. These rules form a run's longest chain, so they go first.
rule convergence_trials:
    input:
        needs("convergence_trials"),
    output:
        "results/cache/convergence_trials/{key}/{block}.json",
    log:
        "results/logs/convergence_trials/{key}-{block}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for("convergence_trials")
    resources:
        mem_mb=memory_for("convergence_trials"),
        runtime=minutes_for("convergence_trials"),
    shell:
        script("convergence_trials")


rule convergence_tables:
    input:
        needs("convergence_tables"),
    output:
        "results/{study}/trials.parquet",
        captioned("summary.csv", "summary"),
        captioned("rates.csv", "rates"),
        captioned("eigenvalues.csv", "eigenvalues"),
        "results/{study}/extrapolation.csv",
        "results/{study}/study.json",
    log:
        "results/logs/convergence_tables/{study}.log",
    wildcard_constraints:
        study=studies_with("convergence_tables"),
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("convergence_tables")


rule convergence_plot:
    input:
        needs("convergence_plot"),
    output:
        captioned("convergence.png", "convergence"),
        "results/{study}/convergence.pdf",
    log:
        "results/logs/convergence_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("convergence_plot"),
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("convergence_plot")


rule extrapolation_plot:
    input:
        needs("extrapolation_plot"),
    output:
        captioned("extrapolation.png", "extrapolation"),
        "results/{study}/extrapolation.pdf",
    log:
        "results/logs/extrapolation_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("extrapolation_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("extrapolation_plot")
