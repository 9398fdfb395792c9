"""Heat from each node of a graph, and its characteristic functions."""

from typing import Any

import numpy as np
from scipy import sparse, special

from eigensweep.checks import choice, real_array, require_memory
from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.lanes import CACHED_ROWS, empty_block
from eigensweep.graphs.normalizations import symmetric, unnormalized
from eigensweep.threads import each, own_threads, spans

NORMALIZATIONS = {"symmetric": symmetric, "unnormalized": unnormalized}
# The error allowed in a value of a characteristic function.
TOLERANCE = 1e-8
# Scale times largest eigenvalue; the polynomial's order is about four times its root.
STIFFEST = 1e9
# Beyond this many nodes, the sums for all scales stay in the cache only with half the lanes.
LANES, WIDE_SIZE = 8, 20_000
# The default scales, in steps of a walk.
DEFAULT_STEPS = (0.5, 1.0, 2.0, 4.0)
DEFAULT_TIMES = range(4, 101, 4)


class HeatWaves:
    """The columns of exp(−sL), and their characteristic functions."""

    def __init__(
        self,
        weights: sparse.csr_array,
        normalization: str,
        scales: Any = None,
        sample_points: Any = None,
    ) -> None:
        laplacian = choice(normalization, "normalization", NORMALIZATIONS)(StoredGraph(weights))
        self.size, bound = laplacian.size, laplacian.norm_bound or 1.0
        if scales is None:
            scales = np.array(DEFAULT_STEPS) / (
                laplacian.diagonal[laplacian.diagonal > 0].mean() if weights.nnz else 1
            )
        self.scales = _numbers(scales, "scales")
        self.times = _numbers(
            DEFAULT_TIMES if sample_points is None else sample_points, "sample_points"
        )
        if self.scales.min() < 0 or self.scales.max() * bound > STIFFEST:
            raise ValueError(
                f"scales must be from 0 to {STIFFEST / bound:.3g} for this graph, not {scales}"
            )
        # With X = 2L/bound − I, exp(−sL) has Bessel functions as its Chebyshev coefficients.
        self._centred = laplacian.operator().with_diagonal(laplacian.diagonal - bound / 2)
        self._places, self._gain = np.arange(self.size), 4 / bound
        if self.size > CACHED_ROWS:
            self._centred, order = self._centred.renumbered(self._places, self.size)
            self._places = np.argsort(order)
        halves = self.scales[:, None] * bound / 2
        k = np.arange(int(9 * halves.max() ** 0.5) + 40)
        self._coefficients = special.ive(k, halves) * np.where(k % 2, -2, 2) / (1 + (k == 0))
        tails = np.abs(self._coefficients)[:, ::-1].cumsum(axis=1)[:, ::-1]
        self._longest = max(float(np.abs(self.times).max()), 1.0)
        # An error δ in a column's length moves its function by at most t·δ/√n.
        allowed = TOLERANCE * min(1, self.size**0.5 / self._longest)
        self._orders = (tails > allowed).sum(axis=1) - 1
        self.order = int(self._orders.max())
        self._coefficients = self._coefficients[:, : self.order + 2]

    def heat(self, sources: np.ndarray) -> np.ndarray:
        """Shape (scales, nodes, sources)."""
        return self._renumbered_heat(sources)[:, self._places]

    def _renumbered_heat(self, sources: np.ndarray) -> np.ndarray:
        from eigensweep.roles.wave_loops import add_terms  # planning needs no Numba

        width = LANES * -(-len(sources) // LANES)
        even, odd = empty_block(self.size, width), empty_block(self.size, width)
        even[self._places[sources], np.arange(len(sources))] = 1
        totals = np.zeros((len(self.scales), self.size, width))
        gains, keeps = np.full((2, width), self._gain), np.full((2, width), -1.0)
        self._centred.advance(even, odd, gains[:1] / 2, keeps[:1])
        # Two terms at a time, which halves the passes over the sums.
        for k in range(0, self.order + 1, 2):
            if k:
                self._centred.advance(odd, even, gains, keeps)
            for total, series, order in zip(totals, self._coefficients, self._orders, strict=True):
                if k <= order:
                    add_terms(total.ravel(), series[k], even.ravel(), series[k + 1], odd.ravel())
        return totals[..., : len(sources)]

    @own_threads()
    def embedding(self, sources: np.ndarray) -> np.ndarray:
        """A row per source: by scale, then by t, then the real and the imaginary part."""
        from eigensweep.roles.wave_loops import characteristic_sums

        shape = (len(sources), len(self.scales), len(self.times))
        lanes = 2 * LANES if self.size <= WIDE_SIZE else LANES
        needed = 32 * np.prod(shape, dtype=float) + 16 * lanes * self.size * len(self.scales)
        require_memory(needed, "this embedding", "Use fewer nodes, scales or sample points")
        result = np.empty(shape, complex)

        def fill(span: slice) -> None:
            for scale, heat in enumerate(self._renumbered_heat(sources[span])):
                result[span, scale] = (
                    characteristic_sums(np.ascontiguousarray(heat), self.times, self._longest)
                    / self.size
                )

        each(fill, spans(len(sources), lanes))
        return result.view(float).reshape(len(sources), 2 * shape[1] * shape[2])

    @property
    def names(self) -> list[str]:
        return [
            f"s{scale:.12g}_t{time:.12g}_{part}"
            for scale in self.scales
            for time in self.times
            for part in ("re", "im")
        ]


def _numbers(given: Any, name: str) -> np.ndarray:
    array = np.atleast_1d(real_array(given, name)).copy()
    if array.ndim != 1 or not 0 < len(array) <= 10_000:
        raise ValueError(f"{name} must be a list of 1 to 10,000 numbers")
    return array
