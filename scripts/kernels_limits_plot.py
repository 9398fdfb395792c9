"""Draw a graph's distances over β."""

from eigensweep.io.arrays import read_arrays
from eigensweep.plots.distances import distance_animation, limits_figure
from eigensweep.plots.style import figure_files
from eigensweep.studies.graph_source import planned_graph
from eigensweep.studies.job import Job, job_script


@job_script
def main(job: Job) -> None:
    graph, limits = planned_graph(*job.spec["graph"]), read_arrays(*job.cached(job.spec["limits"]))
    job.write(figure_files("limits", limits_figure, limits))
    job.write({"distances.gif": distance_animation(graph.ids, limits)})
