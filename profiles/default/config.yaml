# Snakemake always applies this profile, over any other: keep cores and executors out of it.
scheduler: greedy
rerun-incomplete: true
# The workflow takes a lock of its own, which cannot outlive a killed run.
nolock: true
quiet: [rules, host]
