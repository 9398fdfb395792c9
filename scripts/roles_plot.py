"""Draw a graph's roles."""

from pathlib import Path

from eigensweep.cache.job import write_output
from eigensweep.cache.manifest import Files
from eigensweep.plots.style import figure_files
from eigensweep.studies.roles.figures import components_figure, roles_figure
from eigensweep.studies.stored import load


def main(data: Path, style: list[Path]) -> Files:
    return figure_files(
        {"roles": roles_figure, "components": components_figure}, load(data.parent), style
    )


if __name__ == "__main__":
    write_output(main)
