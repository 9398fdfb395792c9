"""The config of a spectrum study, and what it computes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.cache.costs import Cost
from eigensweep.config.fields import NUMBER, name_or_file, one_of
from eigensweep.geometry.sheets import SHEETS
from eigensweep.graphs.normalizations import NORMALIZATIONS
from eigensweep.studies.graph_study import GraphName, GraphStudy
from eigensweep.studies.points_study import PointsStudy
from eigensweep.studies.sources import user_files
from eigensweep.studies.spectrum.settings import Solve

Count = Annotated[int, Field(ge=1, le=1000), NUMBER]


class Spectrum(GraphStudy, PointsStudy):
    """Find the eigenvalues, modes and spectral clusters of a cloud, a mesh or a network."""

    kind: Literal["spectrum"]
    points: Annotated[str, *name_or_file(SHEETS)] | Literal[""] = Field(
        "", description="A cloud or a mesh, for the spectrum of its shape; or a built-in sheet."
    )
    graph: GraphName | Literal[""] = Field("", description="Instead, a network.")
    eigenvectors: Count = Field(12, description="How many eigenpairs, from the lowest.")
    clusters: Count | None = Field(
        None, description="How many clusters; by default as many as lie below the widest gap."
    )
    labels: str = Field(
        "", description="A file of nodes and known groups, to score against; points use colours."
    )
    dimension: Count | None = Field(
        None, description="Of the shape that the points lie on; by default found from them."
    )
    samples: Annotated[int, Field(ge=20, le=10**6), NUMBER] = Field(
        8000, description="The number of built-in points."
    )
    normalization: Annotated[str, *one_of(NORMALIZATIONS)] = Field(
        "random_walk", description="Which Laplacian of a network."
    )
    least_component: Annotated[float, Field(ge=0, le=1), NUMBER] = Field(
        0.01, description="A network's components under this share of the largest are left out."
    )

    @model_validator(mode="after")
    def _there_is_one_subject(self) -> Self:
        if bool(self.points) == bool(self.graph):
            raise ValueError("give either points or graph, and not both")
        if self.graph:
            self.load_labels(self.labels)
        elif self.labels:
            raise ValueError("labels is for a graph. For points, name their color_column")
        size, columns = self._shape
        if (self.clusters or 0) > size:
            raise ValueError(f"clusters is {self.clusters}, but there are only {size} to group")
        if self.points and (self.dimension or 0) > columns:
            raise ValueError(f"dimension is {self.dimension}, but there are {columns} coordinates")
        return self

    @property
    def _shape(self) -> tuple[int, ...]:
        """The nodes, and the coordinates or edges of each."""
        if self.graph:
            size = (weights := self.load_graph().weights).shape[0]
            return size, weights.nnz // size + 1
        if self.points in SHEETS:
            return self.samples, 3
        table = self.load_points(self.points)
        size, columns = table.points.shape
        # Splitting a mesh's faces adds vertices.
        return size + 150_000 * (table.faces is not None), columns

    def solve(self) -> Computation:
        count, (size, columns) = max(self.eigenvectors, self.clusters or 0), self._shape
        if self.graph:
            settings = Solve(
                count, normalization=self.normalization, least_component=self.least_component
            )
            inputs = {"weights": self.weights_snapshot()}
        elif self.points in SHEETS:
            settings, inputs = Solve(count, self.points, self.samples, self.dimension or 0), {}
        else:
            settings = Solve(count, dimension=self.dimension or 0)
            inputs = {"points": self.points_snapshots(self.points)[0]}
        cost = Cost(
            seconds=0.1 + 2e-6 * size * (count + columns + 10),
            memory_mb=400 + 1e-4 * size * (count + columns + 20),
            threads=min(8, 1 + size // 2**17),
            disk_mb=8e-6 * size * (count + 4),
            start_seconds=1.5,
        )
        return Computation("spectrum_solve", settings, cost, inputs)

    def computations(self) -> Iterator[Computation]:
        yield self.solve()

    def sources(self) -> dict[str, Any]:
        if self.graph:
            names = self.names_snapshot(self.labels)
            return {"names": [names], "weights": [self.weights_snapshot()]}
        return {"names": [self.points_snapshots(f)[1] for f in self.point_files()], "weights": []}

    def figure_scripts(self) -> list[str]:
        return ["spectrum_plot"]

    def point_files(self) -> list[str]:
        return [self.points] if self.points and self.points not in SHEETS else []

    def files(self) -> list[Path]:
        return super().files() + user_files([self.labels])
