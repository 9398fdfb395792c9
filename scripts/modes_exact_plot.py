"""Draw the exact eigenfunctions, alone and beside the graph's eigenvectors."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files
from eigensweep.studies.modes.figures import comparison_figure, exact_figure
from eigensweep.studies.stored import load


def main(data: Path, vectors: Path, style: list[Path]) -> Files:
    return figure_files(
        {"exact": exact_figure, "comparison": comparison_figure}, load(data.parent), style
    )


if __name__ == "__main__":
    write_output(main)
