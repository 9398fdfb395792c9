"""Write up the studies of this run."""

from eigensweep.report.document import report_pdf
from eigensweep.studies.job import Job, job_script
from eigensweep.studies.sections import section


@job_script
def main(job: Job) -> None:
    sections = [section(job.folder / spec["name"], spec) for spec in job.spec["studies"]]
    job.write({"report.pdf": report_pdf(sections, job.folder)})
