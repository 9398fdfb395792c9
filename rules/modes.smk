rule modes_solve:
    input:
        needs("modes_solve"),
    output:
        "results/cache/modes_solve/{key}/{block}.json",
    log:
        "results/logs/modes_solve/{key}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("modes_solve")
    resources:
        mem_mb=memory_for("modes_solve"),
        runtime=minutes_for("modes_solve"),
    shell:
        script("modes_solve")


rule modes_tables:
    input:
        needs("modes_tables"),
    output:
        "results/{study}/eigenvectors.parquet",
        captioned("eigenvalues.csv", "eigenvalues"),
        "results/{study}/study.json",
    log:
        "results/logs/modes_tables/{study}.log",
    wildcard_constraints:
        study=studies_with("modes_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("modes_tables")


rule modes_plot:
    input:
        needs("modes_plot"),
    output:
        captioned("eigenvectors.png", "eigenvectors"),
        "results/{study}/eigenvectors.pdf",
    log:
        "results/logs/modes_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("modes_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("modes_plot")


rule modes_exact_plot:
    input:
        needs("modes_exact_plot"),
    output:
        captioned("exact.png", "exact"),
        "results/{study}/exact.pdf",
        captioned("comparison.png", "comparison"),
        "results/{study}/comparison.pdf",
    log:
        "results/logs/modes_exact_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("modes_exact_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("modes_exact_plot")
