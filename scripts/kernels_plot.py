"""Draw a graph's kernels, and the graph recovered from them."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files
from eigensweep.studies.kernels.figures import hinton_figure, recovered_figure
from eigensweep.studies.stored import load


def main(data: Path, style: list[Path]) -> Files:
    return figure_files(
        {"hinton": hinton_figure, "recovered": recovered_figure}, load(data.parent), style
    )


if __name__ == "__main__":
    write_output(main)
