"""Draw a study's spectrum, clusters and modes."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files
from eigensweep.studies.spectrum.figures import FIGURES
from eigensweep.studies.stored import load


def main(data: Path, style: list[Path]) -> Files:
    return figure_files(FIGURES, load(data.parent), style)


if __name__ == "__main__":
    write_output(main)
