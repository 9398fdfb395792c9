"""Write up some studies."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.report.document import report_pdf
from eigensweep.studies.convergence.section import convergence_section
from eigensweep.studies.embedding.section import embedding_section
from eigensweep.studies.kernels.section import kernels_section
from eigensweep.studies.modes.section import modes_section
from eigensweep.studies.roles.section import roles_section
from eigensweep.studies.spectrum.section import spectrum_section
from eigensweep.studies.stored import load

SECTIONS = {
    "convergence": convergence_section,
    "modes": modes_section,
    "spectrum": spectrum_section,
    "embedding": embedding_section,
    "roles": roles_section,
    "kernels": kernels_section,
}


def main(data: list[Path], figures: list[Path]) -> Files:
    studies = [load(file.parent) for file in data]
    sections = [SECTIONS[study.config["kind"]](study) for study in studies]
    readings = [line for study in studies for line in study.record.get("read", [])]
    yield "report.pdf", report_pdf(sections, readings, results=figures[0].parents[1])


if __name__ == "__main__":
    write_output(main)
