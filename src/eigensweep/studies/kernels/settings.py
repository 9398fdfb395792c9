"""What a job of a kernels study is told. Its key covers this file, and not the config's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Matrices:
    beta: float | None
    """None stands for the matrices that span all β."""
    are_whole: bool
    """Whether to make the matrices too, and not only the lists of nodes and edges."""
