rule roles_block:
    input:
        needs("roles_block"),
    output:
        "results/cache/roles_block/{key}/{block}.json",
    log:
        "results/logs/roles_block/{key}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for("roles_block")
    resources:
        mem_mb=memory_for("roles_block"),
        runtime=minutes_for("roles_block"),
    shell:
        script("roles_block")


rule roles_tables:
    input:
        needs("roles_tables"),
    output:
        "results/{study}/embedding.csv",
        "results/{study}/roles.csv",
        captioned("scores.csv", "role_scores"),
        "results/{study}/study.json",
    log:
        "results/logs/roles_tables/{study}.log",
    wildcard_constraints:
        study=studies_with("roles_tables"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("roles_tables")


rule roles_plot:
    input:
        needs("roles_plot"),
    output:
        captioned("roles.png", "roles"),
        "results/{study}/roles.pdf",
        captioned("components.png", "components"),
        "results/{study}/components.pdf",
    log:
        "results/logs/roles_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("roles_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("roles_plot")


rule roles_heat_plot:
    input:
        needs("roles_heat_plot"),
    output:
        captioned("heat.png", "heat"),
        "results/{study}/heat.pdf",
    log:
        "results/logs/roles_heat_plot/{study}.log",
    wildcard_constraints:
        study=studies_with("roles_heat_plot"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script("roles_heat_plot")
