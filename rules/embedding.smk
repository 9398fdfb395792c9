rule embedding_solve:
    input:
        needs("embedding_solve"),
    output:
        "results/cache/embedding_solve/{key}/{block}.json",
    log:
        "results/logs/embedding_solve/{key}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("embedding_solve")
    resources:
        mem_mb=memory_for("embedding_solve"),
        runtime=minutes_for("embedding_solve"),
    shell:
        script("embedding_solve")


rule embedding_tables:
    input:
        needs("embedding_tables"),
    output:
        "results/{study}/embedding.csv",
        captioned("scores.csv", "embedding_scores"),
        "results/{study}/study.json",
    log:
        "results/logs/embedding_tables/{study}.log",
    wildcard_constraints:
        study=studies_with("embedding_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("embedding_tables")


rule embedding_plot:
    input:
        needs("embedding_plot"),
    output:
        captioned("embedding.png", "embedding"),
        "results/{study}/embedding.pdf",
        captioned("scores.png", "embedding_scores"),
        "results/{study}/scores.pdf",
    log:
        "results/logs/embedding_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("embedding_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("embedding_plot")
