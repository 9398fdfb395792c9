"""Draw the errors against the sample size."""

from eigensweep.geometry.domains import DOMAINS
from eigensweep.plots.convergence import Curve, convergence_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.frames import stored_variants
from eigensweep.studies.job import running_job

with running_job() as job:
    variants = stored_variants(job.folder, job.spec, "trials.parquet", "summary.csv", "rates.csv")
    curves = [
        Curve(label, trials, summary, rates, DOMAINS[choices["domain"]].dimension)
        for choices, label, (trials, summary, rates) in variants
    ]
    job.write(figure_files("convergence", convergence_figure, curves))
