"""Write up some studies."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.report.document import report_pdf
from eigensweep.report.markup import Section
from eigensweep.studies.stored import StoredStudy, load


def section_of(study: StoredStudy) -> Section:
    """Each kind is imported only if it is wanted: the others' libraries take half a second."""
    match study.config["kind"]:
        case "convergence":
            from eigensweep.studies.convergence.section import convergence_section as write
        case "modes":
            from eigensweep.studies.modes.section import modes_section as write
        case "spectrum":
            from eigensweep.studies.spectrum.section import spectrum_section as write
        case "embedding":
            from eigensweep.studies.embedding.section import embedding_section as write
        case "roles":
            from eigensweep.studies.roles.section import roles_section as write
        case "kernels":
            from eigensweep.studies.kernels.section import kernels_section as write
    return write(study)


def main(data: list[Path], figures: list[Path]) -> Files:
    studies = [load(file.parent) for file in data]
    sections = list(map(section_of, studies))
    readings = [line for study in studies for line in study.record.get("read", [])]
    yield "report.pdf", report_pdf(sections, readings, results=figures[0].parents[1])


if __name__ == "__main__":
    write_output(main)
