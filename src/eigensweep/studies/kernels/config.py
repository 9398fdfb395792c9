"""The config of a kernels study, and what it computes."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.cache.costs import Cost
from eigensweep.config.fields import NUMBER, SWEPT
from eigensweep.studies.graph_study import GraphName, GraphStudy
from eigensweep.studies.kernels.settings import Matrices

MOST_NODES = 3000
MOST_ENTRIES = 3 * MOST_NODES**2


class Kernels(GraphStudy):
    """Turn a graph into forest kernels and distances, and recover it from them."""

    kind: Literal["kernels"]
    graph: GraphName = Field("dgm", description="A built-in graph, or yours.")
    beta: Annotated[list[Annotated[float, Field(ge=1e-100, le=1e100), NUMBER]], *SWEPT] = Field(
        [1.0], description="β in the forest kernel (I + βL)⁻¹."
    )

    @model_validator(mode="after")
    def _matrices_fit_in_tables(self) -> Self:
        size = len(self.load_graph().ids)
        if size > MOST_NODES or size**2 * len(self.beta) > MOST_ENTRIES:
            raise ValueError(
                f"the graph has {size:,} nodes, so each table would have "
                f"{size**2 * len(self.beta):,} entries. The limits are {MOST_NODES:,} nodes and "
                f"{MOST_ENTRIES:,} entries. In Python, es.kernels gives chosen columns and pairs"
            )
        return self

    def matrices(self, beta: float | None) -> Computation:
        entries = len(self.load_graph().ids) ** 2
        seconds = 0.01 + (5e-7 if beta else 2.5e-6) * entries
        cost = Cost(seconds, 300 + 1.5e-4 * entries, disk_mb=1.6e-4 * entries)
        weights = self.weights_snapshot()
        return Computation("kernels_solve", Matrices(beta), cost, {"weights": weights})

    def computations(self) -> Iterator[Computation]:
        return map(self.matrices, [None, *self.beta])

    def sources(self) -> dict[str, Any]:
        names = self.names_snapshot()
        return {"weights": self.weights_snapshot(), "names": names}

    def figure_scripts(self) -> list[str]:
        return ["kernels_plot", "kernels_limits_plot"]
