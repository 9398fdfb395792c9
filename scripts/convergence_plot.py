"""Draw the errors against the sample size."""

from eigensweep.plots.convergence import Curve, convergence_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.frames import domains_of, stored_variants
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    variants = stored_variants(job.folder, job.spec, "trials.parquet", "summary.csv", "rates.csv")
    curves = [
        Curve(label, trials, summary, rates, domain.dimension)
        for (_, label, (trials, summary, rates)), domain in zip(
            variants, domains_of(job.spec), strict=True
        )
    ]
    job.write(figure_files("convergence", convergence_figure, curves))
