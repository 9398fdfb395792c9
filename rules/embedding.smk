rule embedding_solve:
    """One set of points embedded by one method."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/embedding_solve/{key}/result"),
    log:
        "results/logs/embedding_solve/{key}.log",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("embedding_solve"),
    shell:
        RUN


rule embedding_tables:
    """The embeddings of all variants, and their scores."""
    input:
        unpack(snapshots),
        solves=lambda wildcards: cached(*map(study(wildcards).solve, study(wildcards).variants())),
        stamp=stamp("embedding_tables"),
    output:
        embedding="results/{study}/embedding.csv",
        scores=shown("scores.csv", "embedding_scores"),
        comparison=shown("comparison.csv", "embedding_scores"),
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/embedding_tables/{study}.log",
    wildcard_constraints:
        study=named("embedding_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("embedding_tables"),
    shell:
        RUN


rule embedding_plot:
    """The gallery and the scores."""
    input:
        data=rules.embedding_tables.output.data,
        style=style,
        stamp=stamp("embedding_plot"),
    output:
        embedding_png=shown("embedding.png", "embedding"),
        embedding_pdf="results/{study}/embedding.pdf",
        scores_png=shown("scores.png", "embedding_scores"),
        scores_pdf="results/{study}/scores.pdf",
    log:
        "results/logs/embedding_plot/{study}.log",
    wildcard_constraints:
        study=named("embedding_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("embedding_plot"),
    shell:
        RUN
