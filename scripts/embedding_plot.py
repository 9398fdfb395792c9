"""Draw a study's embeddings, and their scores against what it sweeps."""

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import read_table
from eigensweep.plots.embedding import MOST_PANELS, Picture, gallery_figure
from eigensweep.plots.embedding_scores import scores_figure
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
        is_drawn = variant["seed"] == config["seed"][0] and len(pictures) < MOST_PANELS
        if is_drawn and cell["key"] not in pictures:
            solved = read_arrays(*job.cached(cell["key"]))
            table = planned_cloud(config, variant, cell["points"]).table
            automatic = {key: "auto" for key in ("width", "neighbors") if not variant[key]}
            title, score = label(variant | automatic, swept), float(solved["r2"])
            arrays = table.points, solved["embedding"], table.colors
            pictures[cell["key"]] = Picture(title, *arrays, score)
    columns = len(config[swept[-1]]) if swept else 1
    job.write(figure_files("embedding", gallery_figure, list(pictures.values()), columns))
    job.write(figure_files("scores", scores_figure, read_table(job.folder / "scores.csv"), swept))
