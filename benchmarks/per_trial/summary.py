from pathlib import Path

from eigensweep.io.tables import csv, read_parquets
from eigensweep.studies.convergence.tables import summary

trials = read_parquets(Path(file).read_bytes() for file in snakemake.input)
Path(snakemake.output[0]).write_bytes(csv(summary(trials, ["commutator_error", "subspace_error"])))
