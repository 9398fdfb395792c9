rule roles_block:
    """GraphWave for a block of the graph's nodes: a parquet file for each share of them."""
    input:
        unpack(block_inputs),
    output:
        directory("results/cache/roles_block/{key}/shares={first}-{last}"),
    log:
        "results/logs/roles_block/{key}-{first}-{last}.log",
    wildcard_constraints:
        last=r"\d+",
    conda:
        ENVIRONMENT
    threads: block_threads
    resources:
        mem_mb=block_memory,
        runtime=block_minutes,
    params:
        **script_params("roles_block"),
    shell:
        RUN


rule roles_tables:
    """The embedding of each variant, its clusters and their scores."""
    input:
        unpack(snapshots),
        shares=lambda wildcards: cached(*study(wildcards).computations()),
        stamp=stamp("roles_tables"),
    output:
        embedding="results/{study}/embedding.csv",
        roles="results/{study}/roles.csv",
        profiles=shown("profiles.csv", "role_profiles"),
        scores=shown("scores.csv", "role_scores"),
        data="results/{study}/data.zip",
        record="results/{study}/study.json",
    log:
        "results/logs/roles_tables/{study}.log",
    wildcard_constraints:
        study=named("roles_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("roles_tables"),
    shell:
        RUN


rule roles_plot:
    """The graph by role."""
    input:
        data=rules.roles_tables.output.data,
        style=style,
        stamp=stamp("roles_plot"),
    output:
        roles_png=shown("roles.png", "roles"),
        roles_pdf="results/{study}/roles.pdf",
        components_png=shown("components.png", "components"),
        components_pdf="results/{study}/components.pdf",
    log:
        "results/logs/roles_plot/{study}.log",
    wildcard_constraints:
        study=named("roles_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("roles_plot"),
    shell:
        RUN


rule roles_heat_plot:
    """Heat from a few nodes."""
    input:
        data=rules.roles_tables.output.data,
        style=style,
        stamp=stamp("roles_heat_plot"),
    output:
        heat_png=shown("heat.png", "heat"),
        heat_pdf="results/{study}/heat.pdf",
    log:
        "results/logs/roles_heat_plot/{study}.log",
    wildcard_constraints:
        study=named("roles_heat_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **script_params("roles_heat_plot"),
    shell:
        RUN
