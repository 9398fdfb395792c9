"""The config of a roles study, and what it computes."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.cache.costs import Cost
from eigensweep.config.fields import LIST, NUMBER, SWEPT, Seed, one_of
from eigensweep.studies.base import Variant
from eigensweep.studies.graph_study import GraphName, GraphStudy
from eigensweep.studies.roles.settings import NODES_PER_SHARE, Waves
from eigensweep.studies.sources import user_files

MOST_NODES = 500_000
MOST_DRAWN = 6


class Roles(GraphStudy):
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
    heat_only: bool = Field(
        False,
        description="Whether to group by GraphWave alone, without degree, neighbours' degree and "
        "clustering. On real networks that gives bands of degree.",
    )
    extra_edges: Annotated[list[Annotated[int, Field(ge=0, le=10**6), NUMBER]], *SWEPT] = Field(
        [0], description="Random edges to add, to see how well the roles survive."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field([0], description="For the extra edges.")

    @model_validator(mode="after")
    def _files_can_be_used(self) -> Self:
        size, _ = (weights := self.load_graph().weights).shape
        if size > MOST_NODES:
            raise ValueError(f"the graph has {size:,} nodes, and the limit is {MOST_NODES:,}")
        self.load_labels(self.labels)
        if (most := max(self.extra_edges)) > (free := (size**2 - size - weights.nnz) // 2) // 2:
            raise ValueError(f"extra_edges is {most}, over half of the {free} pairs with no edge")
        self._costs  # noqa: B018  (it checks the scales)
        return self

    @cached_property
    def _costs(self) -> dict[str, Cost]:
        """Of one share of the nodes, for each normalisation."""
        weights, costs = self.load_graph().weights, {}
        entries = weights.nnz + 2 * max(self.extra_edges)
        for normalization in self.normalization:
            waves = Waves(normalization, self.scales, self.sample_points, 0, 0).on(weights)
            series = 1.3e-10 * waves.order * (entries + 8 * waves.size)
            costs[normalization] = Cost(
                0.005 + NODES_PER_SHARE * (series + 4e-9 * waves.size * len(waves.scales)),
                300 + 3e-4 * (entries + waves.size * (len(waves.scales) + 2)),
                disk_mb=3e-5 * NODES_PER_SHARE * len(waves.names),
            )
        return costs

    def waves(self, variant: Variant) -> Waves:
        extra = variant["extra_edges"]
        seed = variant["seed"] if extra else 0
        return Waves(variant["normalization"], self.scales, self.sample_points, extra, seed)

    def embedding(self, variant: Variant) -> Computation:
        return Computation(
            "roles_block",
            self.waves(variant),
            self._costs[variant["normalization"]],
            {"weights": self.weights_snapshot()},
            math.ceil(len(self.load_graph().ids) / NODES_PER_SHARE),
            "{key}/shares={first}-{last}",
        )

    def computations(self) -> Iterator[Computation]:
        return map(self.embedding, self.variants())

    def sources(self) -> dict[str, Any]:
        names = self.names_snapshot(self.labels)
        return {"weights": self.weights_snapshot(), "names": names}

    def figure_scripts(self) -> list[str]:
        return ["roles_plot", "roles_heat_plot"]

    def files(self) -> list[Path]:
        return super().files() + user_files([self.labels])
