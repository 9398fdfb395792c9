"""Write up the studies of this run."""

from eigensweep.report.document import report_pdf
from eigensweep.studies.job import running_job
from eigensweep.studies.sections import section

with running_job() as job:
    sections = [section(job.folder / spec["name"], spec) for spec in job.spec["studies"]]
    job.write({"report.pdf": report_pdf(sections, job.folder)})
