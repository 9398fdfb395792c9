"""Draw a study's embeddings, and their scores against what it sweeps."""

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import read_table
from eigensweep.plots.embedding import MOST_PANELS, Picture, gallery_figure, scores_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.embedding.source import planned_cloud
from eigensweep.studies.frames import label
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    config = job.spec["config"]
    pictures: dict[str, Picture] = {}
    swept = [name for name in job.spec["swept"] if name != "seed"]
    for variant, cell in zip(job.spec["variants"], job.spec["cells"], strict=True):
        if (
            variant["seed"] == config["seed"][0]
            and cell["key"] not in pictures
            and len(pictures) < MOST_PANELS
        ):
            solved = read_arrays(*job.cached(cell["key"]))
            colors = planned_cloud(config, variant, cell["points"]).table.colors
            title = label(
                {
                    key: "auto" if key in ("width", "neighbors") and not value else value
                    for key, value in variant.items()
                },
                swept,
            )
            pictures[cell["key"]] = Picture(title, solved["embedding"], colors, float(solved["r2"]))
    columns = len(config[swept[-1]]) if swept else 1
    job.write(figure_files("embedding", gallery_figure, list(pictures.values()), columns))
    job.write(figure_files("scores", scores_figure, read_table(job.folder / "scores.csv"), swept))
