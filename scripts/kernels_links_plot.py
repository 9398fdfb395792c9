"""Draw a graph's likeliest missing links, and its edges' resistances."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files
from eigensweep.studies.kernels.link_figures import links_figure
from eigensweep.studies.stored import load


def main(data: Path, style: list[Path]) -> Files:
    return figure_files({"links": links_figure}, load(data.parent), style)


if __name__ == "__main__":
    write_output(main)
