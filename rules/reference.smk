rule reference_spectrum:
    input:
        needs("reference_spectrum"),
    output:
        "results/cache/reference_spectrum/{key}/{block}.json",
    log:
        "results/logs/reference_spectrum/{key}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("reference_spectrum")
    resources:
        mem_mb=memory_for("reference_spectrum"),
        runtime=minutes_for("reference_spectrum"),
    shell:
        script("reference_spectrum")
