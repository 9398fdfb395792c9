"""The config of a kernels study, and the jobs that it asks for."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from eigensweep.studies.fields import NUMBER, SWEPT, Study
from eigensweep.studies.graph_study import GraphName
from eigensweep.studies.keys import digest
from eigensweep.studies.steps import Cost, Step, cached_steps, study_step

MOST_NODES = 3000
MOST_ENTRIES = 3 * MOST_NODES**2


class Kernels(Study):
    """Turn a graph into forest kernels and distances, and recover it from them."""

    kind: Literal["kernels"]
    graph: GraphName = Field("dgm", description="A built-in graph, or yours.")
    beta: Annotated[list[Annotated[float, Field(ge=1e-100, le=1e100), NUMBER]], *SWEPT] = Field(
        [1.0], description="β in the forest kernel (I + βL)⁻¹."
    )

    @model_validator(mode="after")
    def _matrices_fit_in_tables(self) -> Self:
        from eigensweep.studies.graph_source import load_graph

        size = len(load_graph(self.graph).ids)
        if size > MOST_NODES or size**2 * len(self.beta) > MOST_ENTRIES:
            raise ValueError(
                f"the graph has {size:,} nodes, so each table would have "
                f"{size**2 * len(self.beta):,} entries. The limits are {MOST_NODES:,} nodes and "
                f"{MOST_ENTRIES:,} entries. In Python, es.kernels gives chosen columns and pairs"
            )
        return self

    def steps(self, name: str) -> list[Step]:
        from eigensweep.studies.graph_source import fingerprint, load_graph

        graph = load_graph(self.graph)
        entries, content = len(graph.ids) ** 2, fingerprint(graph)

        def solve(beta: float | None, seconds_each: float) -> Step:
            cost = Cost(
                0.01 + seconds_each * entries, 300 + 1.5e-4 * entries, disk_mb=1.2e-4 * entries
            )
            parameters, source = {"graph": content, "beta": beta}, "studies/kernels/solve.py"
            return cached_steps("kernels_solve", source, parameters, cost, given=[self.graph])[0]

        limits, solves = solve(None, 2.5e-6), [solve(beta, 5e-7) for beta in self.beta]
        keys = {"cells": [step.key for step in solves], "limits": limits.key}
        spec = self.table_spec(graph=[[self.graph], content], names=digest(graph.ids), **keys)
        tables = study_step("kernels_tables", name, spec, [limits, *solves])
        matrices = study_step("kernels_plot", name, spec, [*solves, tables])
        distances = study_step("kernels_limits_plot", name, spec, [limits, tables])
        return [limits, *solves, tables, matrices, distances]
