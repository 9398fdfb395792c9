# Snakemake always applies this profile, over any other: keep cores and executors out of it.
scheduler: greedy
# Keys and receipts cover parameters and code, and exactly.
rerun-triggers: [mtime]
# Outputs appear whole or not at all, so one that is there after a crash is good.
ignore-incomplete: true
# The workflow takes a lock of its own, which cannot outlive a killed run.
nolock: true
quiet: [rules, host]
