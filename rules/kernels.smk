# The tables of the studies whose graph is too large for its matrices.
ONLY_LISTS = [
    output
    for output in KEYS
    if output.script == "kernels_tables" and ("kernels_plot", output.study) not in KEYS
]
RULE_NAMES.update(dict.fromkeys(ONLY_LISTS, "kernels_lists"))


rule kernels_solve:
    """A graph's matrices for one β, or those that span all β."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/kernels_solve/{key}/result"),
    log:
        "results/logs/kernels_solve/{key}.log",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("kernels_solve"),
    shell:
        RUN


rule kernels_tables:
    """The matrices with node ids, and the recovered edges."""
    input:
        unpack(snapshots),
        limits=lambda wildcards: cached(study(wildcards).matrices(None))[0],
        solves=lambda wildcards: cached(*map(study(wildcards).matrices, study(wildcards).beta)),
        stamp=stamp("kernels_tables"),
    output:
        forest="results/{study}/forest.csv",
        correlation="results/{study}/correlation.csv",
        forest_distances="results/{study}/forest_distances.csv",
        generalized_distances="results/{study}/generalized_distances.csv",
        resistance="results/{study}/resistance.csv",
        edges="results/{study}/edges.csv",
        limits="results/{study}/limits.csv",
        scores=shown("scores.csv", "recovery"),
        nearest="results/{study}/nearest.csv",
        missing_links=shown("missing_links.csv", "links"),
        edge_resistances="results/{study}/edge_resistances.csv",
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/kernels_tables/{study}.log",
    wildcard_constraints:
        study=named("kernels_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("kernels_tables"),
    shell:
        RUN


use rule kernels_tables as kernels_lists with:
    output:
        nearest="results/{study}/nearest.csv",
        missing_links=shown("missing_links.csv", "links"),
        edge_resistances="results/{study}/edge_resistances.csv",
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    wildcard_constraints:
        study="|".join(re.escape(output.study) for output in ONLY_LISTS) or "(?!)",


rule kernels_links_plot:
    """The likeliest missing links, and the edges' resistances."""
    input:
        data="results/{study}/data.zip",
        style=style,
        stamp=stamp("kernels_links_plot"),
    output:
        links_png=shown("links.png", "links"),
        links_pdf="results/{study}/links.pdf",
    log:
        "results/logs/kernels_links_plot/{study}.log",
    wildcard_constraints:
        study=named("kernels_links_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("kernels_links_plot"),
    shell:
        RUN


rule kernels_plot:
    """The matrices, and the recovered graph."""
    input:
        data=rules.kernels_tables.output.data,
        style=style,
        stamp=stamp("kernels_plot"),
    output:
        hinton_png=shown("hinton.png", "hinton"),
        hinton_pdf="results/{study}/hinton.pdf",
        recovered_png=shown("recovered.png", "recovery"),
        recovered_pdf="results/{study}/recovered.pdf",
    log:
        "results/logs/kernels_plot/{study}.log",
    wildcard_constraints:
        study=named("kernels_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("kernels_plot"),
    shell:
        RUN


rule kernels_limits_plot:
    """The distances over β."""
    input:
        data=rules.kernels_tables.output.data,
        style=style,
        stamp=stamp("kernels_limits_plot"),
    output:
        limits_png=shown("limits.png", "limits"),
        limits_pdf="results/{study}/limits.pdf",
        distances=shown("distances.gif", "limits"),
    log:
        "results/logs/kernels_limits_plot/{study}.log",
    wildcard_constraints:
        study=named("kernels_limits_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("kernels_limits_plot"),
    shell:
        RUN
