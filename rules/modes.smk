rule modes_solve:
    """The eigenpairs of one random graph."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/modes_solve/{key}/result"),
    log:
        "results/logs/modes_solve/{key}.log",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("modes_solve"),
    shell:
        RUN


rule modes_tables:
    """The eigenpairs of all variants."""
    input:
        unpack(snapshots),
        solves=lambda wildcards: cached(*map(study(wildcards).solve, study(wildcards).variants())),
        references=references,
        stamp=stamp("modes_tables"),
    output:
        eigenvectors="results/{study}/eigenvectors.parquet",
        eigenvalues=shown("eigenvalues.csv", "eigenvalues"),
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/modes_tables/{study}.log",
    wildcard_constraints:
        study=named("modes_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("modes_tables"),
    shell:
        RUN


rule modes_plot:
    """The graph's eigenvectors."""
    input:
        data=rules.modes_tables.output.data,
        vectors=rules.modes_tables.output.eigenvectors,
        style=style,
        stamp=stamp("modes_plot"),
    output:
        eigenvectors_png=shown("eigenvectors.png", "eigenvectors"),
        eigenvectors_pdf="results/{study}/eigenvectors.pdf",
    log:
        "results/logs/modes_plot/{study}.log",
    wildcard_constraints:
        study=named("modes_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("modes_plot"),
    shell:
        RUN


rule modes_exact_plot:
    """The limit's eigenfunctions, where those are known."""
    input:
        data=rules.modes_tables.output.data,
        vectors=rules.modes_tables.output.eigenvectors,
        style=style,
        stamp=stamp("modes_exact_plot"),
    output:
        exact_png=shown("exact.png", "exact"),
        exact_pdf="results/{study}/exact.pdf",
        comparison_png=shown("comparison.png", "comparison"),
        comparison_pdf="results/{study}/comparison.pdf",
    log:
        "results/logs/modes_exact_plot/{study}.log",
    wildcard_constraints:
        study=named("modes_exact_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("modes_exact_plot"),
    shell:
        RUN
