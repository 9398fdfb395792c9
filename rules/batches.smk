# Short blocks that are missing share a job. Snakemake prefers these rules, which have no wildcards,
# to those that would make the same blocks one by one.

for number, batch in enumerate((job for job in JOBS if len(job) > 1), start=1):

    rule:
        name:
            f"{batch[0].of.script}_batch_{number}"
        input:
            **{name: ancient(path) for name, path in batch[0].of.inputs.items()},
        output:
            [directory(str(block.path)) for block in batch],
        log:
            f"results/logs/{batch[0].of.script}/batch-{number}.log",
        priority: 1
        conda:
            ENVIRONMENT
        threads: lambda wildcards, cost=job_cost(batch): threads_for(cost)
        resources:
            mem_mb=lambda wildcards, attempt, cost=job_cost(batch): cost.request_mb(attempt),
            runtime=lambda wildcards, attempt, cost=job_cost(batch): cost.request_minutes(attempt),
        params:
            **script_params(batch[0].of.script, batch),
        shell:
            RUN
