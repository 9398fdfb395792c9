"""What a job of an embedding study is told. Its key covers this file, and not the config's."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigensweep.geometry.sheets import sheet
from eigensweep.io.arrays import read_arrays

# Beyond so many points, `auto` tries only the quick methods.
MOST_TRIED = 10_000


@dataclass(frozen=True)
class Embed:
    """What does not apply is zero or empty, so that variants which differ only there are one."""

    sheet: str
    samples: int
    noise: float
    seed: int
    method: str
    dimensions: int
    neighbors: int
    width: float
    textbook: bool
    metric: str
    standardize: bool

    def cloud(self, file: Path | None) -> tuple[np.ndarray, np.ndarray | None]:
        """The points, of the built-in sheet or a file's snapshot, and any true flat coordinates."""
        if file is None:
            return sheet(self.sheet, self.samples, self.noise, self.seed)
        points = read_arrays(file.read_bytes())["points"]
        if self.noise:
            points += self.noise * np.random.default_rng(self.seed).normal(size=points.shape)
        return points, None
