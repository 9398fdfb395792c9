"""What a job of a roles study is told. Reading a config imports this, so it needs no SciPy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse

    from eigensweep.roles.waves import HeatWaves

NODES_PER_SHARE = 256


@dataclass(frozen=True)
class Waves:
    normalization: str
    scales: list[float] | None
    sample_points: list[float] | None
    extra_edges: int
    seed: int

    def graph(self, weights: "sparse.csr_array") -> "sparse.csr_array":
        """With the extra edges. The first ones drawn are the same whatever their count."""
        from eigensweep.graphs.adjacency import from_edges

        if not self.extra_edges:
            return weights
        size, rng = weights.shape[0], np.random.default_rng(self.seed)
        taken = set(zip(*weights.nonzero(), strict=True))
        added: list[tuple[int, ...]] = []
        while len(added) < self.extra_edges:
            pair = tuple(sorted(rng.integers(size, size=2)))
            if pair[0] != pair[1] and pair not in taken:
                taken.add(pair)
                added.append(pair)
        first, second = np.transpose(added)
        extra = from_edges(first, second, np.full(len(added), np.median(weights.data)), size)
        return (weights + extra).sorted_indices()

    def on(self, graph: "sparse.csr_array") -> "HeatWaves":
        from eigensweep.roles.waves import HeatWaves

        return HeatWaves(graph, self.normalization, self.scales, self.sample_points)
