rule reference_spectrum:
    """The limit's eigenpairs by finite elements, where no formula gives them."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/reference_spectrum/{key}/result"),
    log:
        "results/logs/reference_spectrum/{key}.log",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("reference_spectrum"),
    shell:
        RUN
