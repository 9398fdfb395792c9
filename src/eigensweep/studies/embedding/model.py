"""The config of an embedding study, and the jobs that it asks for."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from eigensweep.geometry.sheets import SHEETS
from eigensweep.studies.embedding.source import load_cloud
from eigensweep.studies.fields import LIST, NUMBER, SWEPT, Seed, Study, name_or_file, one_of, plain
from eigensweep.studies.keys import digest
from eigensweep.studies.steps import Cost, Step, cached_steps, study_step

SOURCE = "studies/embedding/solve.py"
BORROWED = ("lle", "isomap")
METHODS = ("unfolding", "hessian", "laplacian", "diffusion", *BORROWED)
# The methods with Gaussian weights, to which `width` and `textbook` apply.
SPECTRAL = ("laplacian", "diffusion")
AUTO = BeforeValidator(lambda value: 0 if plain(value) == "auto" else value)


class Embedding(Study):
    """Unroll curved data, and score the result."""

    kind: Literal["embedding"]
    points: Annotated[list[Annotated[str, *name_or_file(SHEETS)]], *SWEPT] = Field(
        ["swiss_roll"], description="A built-in sheet, or your table of points."
    )
    method: Annotated[list[Annotated[str, *one_of(METHODS)]], *SWEPT] = Field(
        ["unfolding"], description="The last two are scikit-learn's."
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
    columns: Annotated[list[Annotated[str, BeforeValidator(str)]], *LIST] | None = Field(
        None,
        description="A file's coordinates, by name or by number from 1; by default told from it.",
    )
    id_column: Annotated[str, BeforeValidator(str)] = Field("", description="Likewise, its ids.")
    color_column: Annotated[str, BeforeValidator(str)] = Field(
        "", description="Likewise, what to colour by."
    )

    @model_validator(mode="after")
    def _there_are_enough_points(self) -> Self:
        least = (self.dimensions + 1) * (self.dimensions + 2) // 2 - 1
        if "hessian" in self.method and any(0 < count < least for count in self.neighbors):
            raise ValueError(f"method 'hessian' needs at least {least} neighbors")
        for name in self.points:
            size = len(load_cloud(vars(self), {"points": name, "noise": 0, "seed": 0}).table.ids)
            if size <= (most := max(*self.neighbors, 12, self.dimensions + 2)):
                raise ValueError(f"{name} has {size} points, and these settings need over {most}")
        return self

    def steps(self, name: str) -> list[Step]:
        config, solves, cells = self.model_dump(mode="json"), [], []
        names: dict[str, str] = {}
        for variant in self.variants():
            cloud, method = load_cloud(config, variant), variant["method"]
            used = ("method", "neighbors", "width", "textbook")[: 4 if method in SPECTRAL else 2]
            parameters: dict[str, Any] = {key: variant[key] for key in used}
            parameters |= {"points": cloud.fingerprint, "dimensions": self.dimensions}
            cost = self._cost(variant, *cloud.table.points.shape)
            solves += cached_steps(
                "embedding_solve", SOURCE, parameters, cost, given=[config, variant]
            )
            cells.append({"key": solves[-1].key, "points": parameters["points"]})
            if variant["points"] not in names:
                colors = cloud.table.colors is not None and cloud.table.colors.tolist()
                names[variant["points"]] = digest(cloud.table.ids, colors)
        spec = self.table_spec(cells=cells, names=digest(names))
        solves = list({step.key: step for step in solves}.values())
        tables = study_step("embedding_tables", name, spec, solves)
        return [*solves, tables, study_step("embedding_plot", name, spec, [*solves, tables])]

    def _cost(self, variant: dict[str, Any], size: int, coordinates: int) -> Cost:
        entries = size * (variant["neighbors"] or 60) * self.dimensions
        stored = size * coordinates + size**2 * (variant["method"] == "isomap")
        # Only the search for neighbours among many coordinates gains from threads.
        products = size**2 * coordinates * (coordinates > 8)
        return Cost(
            work_seconds=0.1 + 2e-6 * entries + 2e-7 * stored + 5e-11 * products,
            memory_mb=400 + 2e-4 * entries + 4e-5 * stored,
            threads=1 if variant["method"] in BORROWED else min(8, 1 + products // 10**10),
            start_seconds=1.5,
        )
