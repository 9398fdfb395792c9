# eigensweep run --profile profiles/generic
# For any scheduler with a submit command. Keep the three lines for yours.
executor: cluster-generic
jobs: 100 # in the queue at once
local-cores: 2 # for tables, figures and the report, which stay on this host
retries: 2 # each with twice the memory and time
latency-wait: 60 # seconds for a result to show on a network file system
seconds-between-status-checks: 10

# The status command need only say when a job has left the queue. One that failed or was killed
# leaves no result, which Snakemake then notices. A scheduler that does not answer means "running".

# Slurm
cluster-generic-submit-cmd: mkdir -p results/logs && sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime} --output=results/logs/cluster-%j.out
cluster-generic-status-cmd: sh -c '(squeue -h -o %i-queued -j "$0" 2>&1 && echo answered) | grep -m 1 -o -e queued -e answered -e "Invalid job id" | grep -q -v queued && echo success || echo running'
cluster-generic-cancel-cmd: scancel

# PBS Professional and OpenPBS
# cluster-generic-submit-cmd: mkdir -p results/logs && qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime}*60)) -j oe -o results/logs/
# cluster-generic-status-cmd: sh -c 'qstat "$0" 2>&1 | grep -q -e "Unknown Job Id" -e "Job has finished" && echo success || echo running'
# cluster-generic-cancel-cmd: qdel

# Grid Engine (SGE). Memory is per slot; your parallel environment may not be called smp.
# Do not ask by h_vmem: it limits virtual memory, of which the libraries map far more than they use.
# cluster-generic-submit-cmd: mkdir -p results/logs && qsub -terse -V -cwd -pe smp {threads} -l mem_free=$(({resources.mem_mb}/{threads}))M -l h_rt=$(({resources.runtime}*60)) -j y -o results/logs/
# cluster-generic-status-cmd: sh -c 'qstat -j "$0" 2>&1 | grep -q "do not exist" && echo success || echo running'
# cluster-generic-cancel-cmd: qdel
