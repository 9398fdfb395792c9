from pathlib import Path

from eigensweep.continuum.setup import Setup
from eigensweep.continuum.trial import run_trial
from eigensweep.io.tables import number_parquet

setup = Setup(int(snakemake.wildcards.m))
limit = setup.limit.closed_form(4)
rows = [run_trial(setup, seed, limit) for seed in range(30)]
columns = {name: [row[name] for row in rows] for name in rows[0]}
Path(snakemake.output[0]).write_bytes(number_parquet(columns))
