"""What a job of a spectrum study is told. Its key covers this file, and not the config's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Solve:
    """What does not apply is zero or empty, so that studies which differ only there are one."""

    count: int
    sheet: str = ""
    samples: int = 0
    dimension: int = 0
    normalization: str = ""
    least_component: float = 0
