"""Draw a graph's kernels, the graph recovered from them, and its distances over β."""

from eigensweep.io.arrays import read_arrays
from eigensweep.io.tables import read_table
from eigensweep.plots import kernels
from eigensweep.plots.style import figure_files
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import running_job

with running_job() as job:
    graph, limits = planned_graph(*job.spec["graph"]), read_arrays(*job.cached(job.spec["limits"]))
    cells = list(zip(job.spec["config"]["beta"], job.spec["cells"], strict=True))[
        : kernels.MOST_BETAS
    ]
    solved = {beta: read_arrays(*job.cached(key)) for beta, key in cells}
    scores = read_table(job.folder / "scores.csv")
    job.write(figure_files("hinton", kernels.hinton_figure, graph, solved))
    job.write(figure_files("recovered", kernels.recovered_figure, graph, solved, scores))
    job.write(figure_files("limits", kernels.limits_figure, limits))
    job.write({"distances.gif": kernels.distance_animation(graph.ids, limits)})
