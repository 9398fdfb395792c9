from pathlib import Path

from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.io.tables import number_parquet

m, seed = int(snakemake.wildcards.m), int(snakemake.wildcards.seed)
row = run_trial(Setup(m), seed, Setup(m).limit.closed_form(4))
Path(snakemake.output[0]).write_bytes(number_parquet(row))
