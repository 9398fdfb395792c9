"""The config of a kernels study, and what it computes."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.cache.costs import Cost
from eigensweep.config.fields import NUMBER, SWEPT
from eigensweep.studies.graph_study import GraphName, GraphStudy
from eigensweep.studies.kernels.settings import Matrices

MOST_NODES = 20_000
# Beyond either, only the lists are written.
MOST_ROWS, MOST_ENTRIES = 3000, 3 * 3000**2


class Kernels(GraphStudy):
    """Turn a graph into forest kernels and distances, and recover it from them."""

    kind: Literal["kernels"]
    graph: GraphName = Field("dgm", description="A built-in graph, or yours.")
    beta: Annotated[list[Annotated[float, Field(ge=1e-100, le=1e100), NUMBER]], *SWEPT] = Field(
        [1.0], description="β in the forest kernel (I + βL)⁻¹."
    )

    @model_validator(mode="after")
    def _the_graph_is_small_enough(self) -> Self:
        if (size := len(self.load_graph().ids)) > MOST_NODES:
            raise ValueError(
                f"the graph has {size:,} nodes, and the limit is {MOST_NODES:,}. "
                "In Python, es.kernels gives chosen columns and pairs"
            )
        return self

    @property
    def has_matrices(self) -> bool:
        size = len(self.load_graph().ids)
        return size <= MOST_ROWS and size**2 * len(self.beta) <= MOST_ENTRIES

    def matrices(self, beta: float | None) -> Computation:
        size, edges = (weights := self.load_graph().weights).shape[0], weights.nnz / 2
        entries = size**2 * self.has_matrices
        # The nodes left to a dense inverse, if the graph is as tangled as a random one.
        core = size * edges / (edges + 6 * size)
        lists = 5e-8 * size**2 + 3e-11 * core**3
        cost = Cost(
            seconds=0.01 + lists + (5e-7 if beta else 2.5e-6) * entries,
            memory_mb=400 + 1.5e-4 * entries + 1.6e-5 * core**2 + 2e-4 * edges,
            disk_mb=1.6e-4 * entries + 1e-3 * size + 1e-4 * edges,
        )
        settings = Matrices(beta, self.has_matrices)
        return Computation("kernels_solve", settings, cost, {"weights": self.weights_snapshot()})

    def computations(self) -> Iterator[Computation]:
        return map(self.matrices, [None, *self.beta])

    def sources(self) -> dict[str, Any]:
        names = self.names_snapshot()
        return {"weights": self.weights_snapshot(), "names": names}

    def figure_scripts(self) -> list[str]:
        return ["kernels_links_plot", *["kernels_plot", "kernels_limits_plot"] * self.has_matrices]
