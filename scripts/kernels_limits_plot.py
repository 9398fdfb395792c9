"""Draw a graph's distances over β."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files, house_style, with_fonts_for
from eigensweep.studies.kernels.limit_figures import distance_animation, limits_figure
from eigensweep.studies.stored import load


def main(data: Path, style: list[Path]) -> Files:
    yield from figure_files({"limits": limits_figure}, study := load(data.parent), style)
    with house_style(style), with_fonts_for(study.arrays("graph")["ids"]):
        yield "distances.gif", distance_animation(study)


if __name__ == "__main__":
    write_output(main)
