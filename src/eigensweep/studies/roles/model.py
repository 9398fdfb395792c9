"""The config of a roles study, and the jobs that it asks for."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from eigensweep.studies.fields import LIST, NUMBER, SWEPT, Seed, Study, one_of
from eigensweep.studies.graph_study import GraphName
from eigensweep.studies.keys import digest
from eigensweep.studies.steps import Cost, Step, cached_steps, study_step

NODES_PER_FILE = 256
MOST_NODES = 500_000


class Roles(Study):
    """Embed each node by how heat spreads from it (GraphWave), and group the nodes by role."""

    kind: Literal["roles"]
    graph: GraphName = Field("houses", description="A built-in graph with planted roles, or yours.")
    labels: str = Field("", description="A file of nodes and known roles, to score against.")
    normalization: Annotated[
        list[Annotated[str, *one_of(["symmetric", "unnormalized"])]], *SWEPT
    ] = Field(["symmetric"], description="Which Laplacian.")
    scales: Annotated[list[Annotated[float, Field(ge=0), NUMBER]], *LIST] | None = Field(
        None, description="The times s for which heat spreads; by default chosen for the graph."
    )
    sample_points: Annotated[list[Annotated[float, Field(ge=0, le=1e9), NUMBER]], *LIST] | None = (
        Field(None, description="The arguments t of the characteristic functions; likewise.")
    )
    clusters: Annotated[int, Field(ge=1, le=1000), NUMBER] | None = Field(
        None,
        description="How many roles; by default as many as the labels, or chosen from the data.",
    )
    extra_edges: Annotated[list[Annotated[int, Field(ge=0, le=10**6), NUMBER]], *SWEPT] = Field(
        [0], description="Random edges to add, to see how well the roles survive."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field([0], description="For the extra edges.")

    @model_validator(mode="after")
    def _files_can_be_used(self) -> Self:
        from eigensweep.roles.waves import HeatWaves
        from eigensweep.studies.graph_source import load_graph, load_labels

        graph = load_graph(self.graph)
        if len(graph.ids) > MOST_NODES:
            raise ValueError(
                f"the graph has {len(graph.ids):,} nodes, and the limit is {MOST_NODES:,}"
            )
        load_labels(self.graph, self.labels)
        load_graph(self.graph, max(self.extra_edges), self.seed[0])
        for normalization in self.normalization:
            HeatWaves(graph.weights, normalization, self.scales, self.sample_points)
        return self

    def steps(self, name: str) -> list[Step]:
        from eigensweep.roles.waves import HeatWaves
        from eigensweep.studies.graph_source import fingerprint, load_graph, load_labels

        blocks: list[Step] = []
        cells = []
        for variant in self.variants():
            source = self.graph, variant["extra_edges"], variant["seed"]
            graph = load_graph(*source)
            choices = {"normalization": variant["normalization"]}
            choices |= {"scales": self.scales, "sample_points": self.sample_points}
            waves = HeatWaves(graph.weights, **choices)
            seconds = NODES_PER_FILE * 5e-10 * waves.order * (graph.weights.nnz + 8 * waves.size)
            memory = 300 + 1e-6 * (
                300 * graph.weights.nnz + 300 * waves.size * (len(waves.scales) + 2)
            )
            blocks += cached_steps(
                "roles_block",
                "studies/roles/block.py",
                {"graph": fingerprint(graph), "nodes": NODES_PER_FILE, **choices},
                Cost(0.01 + seconds, memory, disk_mb=3e-5 * NODES_PER_FILE * len(waves.names)),
                math.ceil(waves.size / NODES_PER_FILE),
                given=source,
            )
            cells.append({"key": blocks[-1].key, "graph": [source, fingerprint(graph)]})
        names = digest(load_graph(self.graph).ids, load_labels(self.graph, self.labels))
        spec = self.table_spec(cells=cells, names=names)
        tables = study_step("roles_tables", name, spec, blocks)
        figures = ("roles_plot", "roles_heat_plot")
        return [*blocks, tables, *(study_step(r, name, spec, [*blocks, tables]) for r in figures)]
