# The sweep: a trial for each variant, size m and seed. Starting a job takes as long as many
# trials, so one job runs a block of seeds. This is a run's longest chain, so it has priority.

TRIALS = "results/cache/convergence_trials/m={m}/{key}/seeds={first}-{last}"


rule convergence_trials:
    """A parquet file for each seed of the block. The key stands for the variant and the code."""
    input:
        unpack(block_inputs),
    output:
        directory(TRIALS),
    log:
        "results/logs/convergence_trials/m={m}-{key}-{first}-{last}.log",
    wildcard_constraints:
        last=r"\d+",
    priority: 1
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("convergence_trials"),
    shell:
        RUN


rule convergence_tables:
    """The trials together, their means at each size, and the fits."""
    input:
        unpack(snapshots),
        trials=lambda wildcards: [
            TRIALS.format(m=m, key=block.of.key, first=block.first, last=block.last)
            for variant in study(wildcards).variants()
            for m in study(wildcards).sizes
            for block in blocks(study(wildcards).trials_at(variant, m))
        ],
        references=references,
        stamp=stamp("convergence_tables"),
    output:
        trials="results/{study}/trials.parquet",
        summary=shown("summary.csv", "summary"),
        rates=shown("rates.csv", "rates"),
        eigenspaces=shown("eigenspaces.csv", "eigenspaces"),
        eigenvalues=shown("eigenvalues.csv", "eigenvalues"),
        extrapolation="results/{study}/extrapolation.csv",
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/convergence_tables/{study}.log",
    wildcard_constraints:
        study=named("convergence_tables"),
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("convergence_tables"),
    shell:
        RUN


rule convergence_plot:
    """The errors against m."""
    input:
        data=rules.convergence_tables.output.data,
        trials=rules.convergence_tables.output.trials,
        style=style,
        stamp=stamp("convergence_plot"),
    output:
        convergence_png=shown("convergence.png", "convergence"),
        convergence_pdf="results/{study}/convergence.pdf",
    log:
        "results/logs/convergence_plot/{study}.log",
    wildcard_constraints:
        study=named("convergence_plot"),
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("convergence_plot"),
    shell:
        RUN


rule extrapolation_plot:
    """The eigenvalues against ε, where the sweep is rich enough to extrapolate."""
    input:
        data=rules.convergence_tables.output.data,
        style=style,
        stamp=stamp("extrapolation_plot"),
    output:
        extrapolation_png=shown("extrapolation.png", "extrapolation"),
        extrapolation_pdf="results/{study}/extrapolation.pdf",
    log:
        "results/logs/extrapolation_plot/{study}.log",
    wildcard_constraints:
        study=named("extrapolation_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("extrapolation_plot"),
    shell:
        RUN


rule optimal_plot:
    """The errors over m and ε, and the best ε at each size, where there are several bandwidths."""
    input:
        data=rules.convergence_tables.output.data,
        trials=rules.convergence_tables.output.trials,
        style=style,
        stamp=stamp("optimal_plot"),
    output:
        optimal_csv=shown("optimal.csv", "optimal"),
        optimal_png=shown("optimal.png", "optimal"),
        optimal_pdf="results/{study}/optimal.pdf",
    log:
        "results/logs/optimal_plot/{study}.log",
    wildcard_constraints:
        study=named("optimal_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("optimal_plot"),
    shell:
        RUN
