# Snakemake always applies this profile, over any other: keep cores and executors out of it.
scheduler: greedy
# Keys and receipts cover parameters and code, and exactly.
rerun-triggers: [mtime]
rerun-incomplete: true
quiet: [rules, host]
