from pathlib import Path

from eigensweep.io.tables import number_parquet
from eigensweep.studies.convergence.trial import run_trial

m, seed = int(snakemake.wildcards.m), int(snakemake.wildcards.seed)
row = run_trial(seed, 4, domain="box", seed=0, bandwidth_factor=1.0, m=m)
Path(snakemake.output[0]).write_bytes(number_parquet(row))
