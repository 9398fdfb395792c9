# eigensweep run --profile profiles/slurm
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for tables, figures and the report, which stay on this host
retries: 2 # each with twice the memory and time
latency-wait: 60 # seconds for a result to show on a network file system

# squeue works without job accounting. Use sacct if your cluster forgets finished jobs quickly.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
seconds-between-status-checks: 10

# default-resources:
#   slurm_partition: short
#   slurm_account: my_project
