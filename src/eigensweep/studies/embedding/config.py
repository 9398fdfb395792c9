"""The config of an embedding study, and what it computes."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from eigensweep.cache.blocks import Computation
from eigensweep.cache.costs import Cost
from eigensweep.config.fields import NUMBER, SWEPT, Seed, name_or_file, one_of, plain
from eigensweep.geometry.sheets import SHEETS
from eigensweep.studies.base import Variant
from eigensweep.studies.embedding.settings import MOST_TRIED, Embed
from eigensweep.studies.points_study import PointsStudy

BORROWED = ("lle", "isomap", "pca", "tsne")
METHODS = ("auto", "unfolding", "hessian", "laplacian", "diffusion", *BORROWED)
METRICS = ("euclidean", "cosine", "precomputed")
# The methods with Gaussian weights, to which `width` and `textbook` apply.
SPECTRAL = ("laplacian", "diffusion")
AUTO = BeforeValidator(lambda value: 0 if plain(value) == "auto" else value)


class Embedding(PointsStudy):
    """Unroll curved data, and score the result."""

    kind: Literal["embedding"]
    points: Annotated[list[Annotated[str, *name_or_file(SHEETS)]], *SWEPT] = Field(
        ["swiss_roll"], description="A built-in sheet, or your table of points."
    )
    method: Annotated[list[Annotated[str, *one_of(METHODS)]], *SWEPT] = Field(
        ["unfolding"],
        description="`auto` tries several, and chooses by scores that need no labels. "
        "The last four are scikit-learn's.",
    )
    neighbors: Annotated[list[Annotated[int, Field(ge=0, le=10_000), NUMBER, AUTO]], *SWEPT] = (
        Field([0], description="The size of a neighbourhood; 0 or `auto` takes it from the data.")
    )
    width: Annotated[list[Annotated[float, Field(ge=0), NUMBER, AUTO]], *SWEPT] = Field(
        [0.0], description="Of the Gaussian in `laplacian` and `diffusion`; likewise."
    )
    textbook: Annotated[list[bool], *SWEPT] = Field(
        [False], description="Whether those two keep harmonics and edges across folds."
    )
    metric: Annotated[list[Annotated[str, *one_of(METRICS)]], *SWEPT] = Field(
        ["euclidean"], description="With `precomputed`, the file is a square table of distances."
    )
    standardize: Annotated[list[bool], *SWEPT] = Field(
        [False], description="Whether each column first gets mean 0 and variance 1."
    )
    noise: Annotated[list[Annotated[float, Field(ge=0), NUMBER]], *SWEPT] = Field(
        [0.0], description="The standard deviation of Gaussian noise added to each coordinate."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field(
        [0], description="For built-in points and the noise."
    )
    samples: Annotated[int, Field(ge=20, le=10**6), NUMBER] = Field(
        2000, description="The number of built-in points."
    )
    dimensions: Annotated[int, Field(ge=1, le=20), NUMBER] = Field(
        2, description="Of the embedding."
    )

    @model_validator(mode="after")
    def _there_are_enough_points(self) -> Self:
        least = (self.dimensions + 1) * (self.dimensions + 2) // 2 - 1
        if "hessian" in self.method and any(0 < count < least for count in self.neighbors):
            raise ValueError(f"method 'hessian' needs at least {least} neighbors")
        for name in self.points:
            size = self._shape(name)[0]
            if size <= (most := max(*self.neighbors, 12, self.dimensions + 2)):
                raise ValueError(f"{name} has {size} points, and these settings need over {most}")
        if "tsne" in self.method and self.dimensions > 3:
            raise ValueError("method 'tsne' gives at most 3 dimensions")
        return self

    @model_validator(mode="after")
    def _the_metric_fits_the_points(self) -> Self:
        if "precomputed" in self.metric and (any(self.noise) or self.point_files() != self.points):
            raise ValueError("metric 'precomputed' needs a file of distances, and no noise")
        if self.metric != ["euclidean"]:
            from eigensweep.manifold.cloud import check_measurable

            for name, metric, scaled in product(self.point_files(), self.metric, self.standardize):
                check_measurable(self.load_points(name).points, metric, scaled)
        return self

    def _shape(self, name: str) -> tuple[int, ...]:
        return (self.samples, 3) if name in SHEETS else self.load_points(name).points.shape

    def embed(self, variant: Variant) -> Embed:
        is_built_in, is_spectral = variant["points"] in SHEETS, variant["method"] in SPECTRAL
        return Embed(
            sheet=variant["points"] if is_built_in else "",
            samples=self.samples if is_built_in else 0,
            noise=variant["noise"],
            seed=variant["seed"] if is_built_in or variant["noise"] else 0,
            method=variant["method"],
            dimensions=self.dimensions,
            neighbors=variant["neighbors"] * (variant["method"] != "pca"),
            width=variant["width"] if is_spectral else 0.0,
            textbook=variant["textbook"] and is_spectral,
            metric=variant["metric"],
            standardize=variant["standardize"],
        )

    def solve(self, variant: Variant) -> Computation:
        name = variant["points"]
        inputs = {} if name in SHEETS else {"points": self.points_snapshots(name)[0]}
        cost = self._cost(variant, *self._shape(name))
        return Computation("embedding_solve", self.embed(variant), cost, inputs)

    def computations(self) -> Iterator[Computation]:
        return map(self.solve, self.variants())

    def sources(self) -> dict[str, Any]:
        pairs = list(map(self.points_snapshots, self.point_files()))
        return {"points": [pair[0] for pair in pairs], "names": [pair[1] for pair in pairs]}

    def figure_scripts(self) -> list[str]:
        return ["embedding_plot"]

    def point_files(self) -> list[str]:
        return [name for name in self.points if name not in SHEETS]

    def _cost(self, variant: Variant, size: int, coordinates: int) -> Cost:
        entries = size * (variant["neighbors"] or 60) * self.dimensions
        method = variant["method"]
        is_square = method == "isomap" or variant["metric"] == "precomputed"
        stored = size * coordinates + size**2 * is_square
        descent = 5e-3 * size * (method == "tsne" or (method == "auto" and size <= MOST_TRIED))
        # Only the search for neighbours among many coordinates gains from threads.
        products = size**2 * coordinates * (coordinates > 8)
        return Cost(
            seconds=0.3 + descent + 2e-6 * entries + 2e-7 * stored + 5e-11 * products,
            memory_mb=400 + 2e-4 * entries + 4e-5 * stored,
            threads=1 if method in BORROWED else min(8, 1 + products // 10**10),
            disk_mb=1e-4 * size * (self.dimensions + 1),
            start_seconds=1.5,
        )
