"""Draw a graph's kernels, and the graph recovered from them."""

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import read_table
from eigensweep.plots.kernels import MOST_BETAS, hinton_figure, recovered_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    graph, scores = planned_graph(*job.spec["graph"]), read_table(job.folder / "scores.csv")
    cells = zip(job.spec["config"]["beta"], job.spec["cells"][:MOST_BETAS], strict=False)
    solved = {beta: read_arrays(*job.cached(key)) for beta, key in cells}
    job.write(figure_files("hinton", hinton_figure, graph, solved))
    job.write(figure_files("recovered", recovered_figure, graph, solved, scores))
