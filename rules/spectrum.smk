rule spectrum_solve:
    """The lowest eigenpairs of a cloud, a mesh or a network."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/spectrum_solve/{key}/result"),
    log:
        "results/logs/spectrum_solve/{key}.log",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("spectrum_solve"),
    shell:
        RUN


rule spectrum_tables:
    """The eigenpairs by id, and the spectral clusters."""
    input:
        unpack(snapshots),
        solves=lambda wildcards: cached(study(wildcards).solve()),
        stamp=stamp("spectrum_tables"),
    output:
        eigenvalues=shown("eigenvalues.csv", "spectrum"),
        eigenvectors="results/{study}/eigenvectors.parquet",
        clusters="results/{study}/clusters.csv",
        summary="results/{study}/summary.csv",
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/spectrum_tables/{study}.log",
    wildcard_constraints:
        study=named("spectrum_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("spectrum_tables"),
    shell:
        RUN


rule spectrum_plot:
    """The spectrum with its clusters, and the modes."""
    input:
        data=rules.spectrum_tables.output.data,
        style=style,
        stamp=stamp("spectrum_plot"),
    output:
        spectrum_png=shown("spectrum.png", "spectrum"),
        spectrum_pdf="results/{study}/spectrum.pdf",
        modes_png=shown("modes.png", "spectrum_modes"),
        modes_pdf="results/{study}/modes.pdf",
    log:
        "results/logs/spectrum_plot/{study}.log",
    wildcard_constraints:
        study=named("spectrum_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("spectrum_plot"),
    shell:
        RUN
