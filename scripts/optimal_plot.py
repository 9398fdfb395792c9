"""Find and draw the best bandwidth at each size."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.io.tables import csv
from eigensweep.plots.style import figure_files
from eigensweep.studies.convergence.optimal import error_maps, optimal_table
from eigensweep.studies.convergence.optimal_figure import maps_figure
from eigensweep.studies.stored import load


def main(data: Path, trials: Path, style: list[Path]) -> Files:
    maps = error_maps(load(data.parent))
    yield "optimal.csv", csv(optimal_table(maps))
    yield from figure_files({"optimal": maps_figure}, maps, style)


if __name__ == "__main__":
    write_output(main)
