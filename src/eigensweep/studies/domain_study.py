"""The config keys and the costs of every study that samples a domain."""

from typing import Annotated

from pydantic import Field

from eigensweep.geometry.domains import DOMAINS
from eigensweep.studies.fields import NUMBER, SWEPT, Seed, Study, one_of
from eigensweep.studies.setup import Setup
from eigensweep.studies.steps import Cost

Size = Annotated[int, Field(ge=2, le=2**27), NUMBER]
Index = Annotated[int, Field(ge=1, le=1000), NUMBER]


class DomainStudy(Study):
    domain: Annotated[list[Annotated[str, *one_of(DOMAINS)]], *SWEPT] = Field(
        ["box"], description="Where the points are drawn."
    )
    seed: Annotated[list[Seed], *SWEPT] = Field([0], description="The root of all random streams.")
    bandwidth_factor: Annotated[list[Annotated[float, Field(ge=1e-3, le=1e3), NUMBER]], *SWEPT] = (
        Field([1.0], description="C in ε = C · ln(m)^(3/4) / √m.")
    )


def solve_cost(setup: Setup, count: int, threads: int = 1) -> Cost:
    """The time and memory of one graph and its `count` eigenpairs."""
    entries = setup.m * setup.degree
    seconds = 1e-3 + 1e-6 * setup.m * count + 2e-7 * entries
    return Cost(seconds, 250 + 1e-6 * (40 * entries + 100 * setup.m * count), threads)
