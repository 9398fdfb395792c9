"""What every kind of study is: a validated config that can say what to compute."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from eigensweep.cache.blocks import Computation
from eigensweep.config.fields import SWEEP, one_of
from eigensweep.studies.sources import READ

MOST_VARIANTS = 2000
Variant = dict[str, Any]
"""One value of each key that can be swept."""


class Study(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    kind: str
    report: Annotated[str, *one_of(["shared", "own"])] = Field(
        "shared", description="Whether `results/report.pdf` covers it, or one in its own folder."
    )

    @abstractmethod
    def computations(self) -> Iterator[Computation]:
        """All that this study takes from the cache."""

    @abstractmethod
    def sources(self) -> dict[str, Any]:
        """The snapshots that its tables need, by their name among the rule's inputs."""

    @abstractmethod
    def figure_scripts(self) -> list[str]:
        """Also the names of their rules."""

    def files(self) -> list[Path]:
        """The user's files that it reads."""
        return []

    def readings(self) -> list[str]:
        """For each of those, one line that says what was read and what was left out."""
        return []

    def __getstate__(self) -> dict[Any, Any]:
        return super().__getstate__() | {"read": READ}

    def __setstate__(self, state: dict[Any, Any]) -> None:
        READ.update(state.pop("read"))
        super().__setstate__(state)

    def choices(self) -> dict[str, list[Any]]:
        fields = type(self).model_fields
        return {name: getattr(self, name) for name in fields if SWEEP in fields[name].metadata}

    @property
    def swept(self) -> list[str]:
        return [name for name, values in self.choices().items() if len(values) > 1]

    def variants(self) -> Iterator[Variant]:
        choices = self.choices()
        if (count := math.prod(map(len, choices.values()))) > MOST_VARIANTS:
            raise ValueError(
                f"the swept keys make {count:,} combinations, and the limit is {MOST_VARIANTS:,}"
            )
        for values in itertools.product(*choices.values()):
            yield dict(zip(choices, values, strict=True))
