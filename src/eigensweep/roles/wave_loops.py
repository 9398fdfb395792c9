"""The compiled loops of GraphWave. A block has a row per node and a column per source of heat.

They use no operation on whole arrays, each of which takes Numba up to seconds to compile.
"""

import numpy as np
from numpy import uint64 as unsigned

from eigensweep.compiling import compiled

# For |t·ψ| up to 1, this many terms of exp(i t ψ) leave an error under 2e-10.
POWERS = 12


@compiled
def chebyshev_series(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    sources: np.ndarray,
    coefficients: np.ndarray,
    orders: np.ndarray,
) -> np.ndarray:
    """Σ_k c_sk T_k(X) on the sources' unit vectors, for each s. The sparse matrix is 2X."""
    size, width = len(pointers) - 1, len(sources)
    totals = np.zeros((len(orders), size, width))
    last, now = np.zeros((size, width)), np.zeros((size, width))
    for lane in range(width):
        now[sources[lane], lane] = 1
        for scale in range(len(orders)):
            totals[scale, sources[lane], lane] = coefficients[scale, 0]
    for k in range(1, coefficients.shape[1]):
        factor = 0.5 if k == 1 else 1.0
        for row in range(size):
            # Three entries at a time, over all lanes: the inner loops run on vector units.
            entry, end, keep = pointers[row], pointers[row + 1], -1.0
            while keep < 0 or entry < end:
                a = b = c = 0.0
                i = j = m = unsigned(row)
                if entry < end:
                    a, i = factor * values[entry], unsigned(columns[entry])
                if entry + 1 < end:
                    b, j = factor * values[entry + 1], unsigned(columns[entry + 1])
                if entry + 2 < end:
                    c, m = factor * values[entry + 2], unsigned(columns[entry + 2])
                for lane in range(width):
                    step = a * now[i, lane] + b * now[j, lane] + c * now[m, lane]
                    last[row, lane] = keep * last[row, lane] + step
                entry, keep = entry + 3, 1.0
            for scale in range(len(orders)):
                if k <= orders[scale]:
                    weight = coefficients[scale, k]
                    for lane in range(width):
                        totals[scale, row, lane] += weight * last[row, lane]
        last, now = now, last
    return totals


@compiled
def characteristic_sums(heat: np.ndarray, times: np.ndarray, longest: float) -> np.ndarray:
    """Σ_j exp(i t ψ_j) for each column and each t, none of which is larger than `longest`.

    Nearly all entries are so small that their part is a short series in their power sums. Only
    the others need a sine and a cosine.
    """
    size, width = heat.shape
    sums = np.zeros((width, len(times)), np.complex128)
    moments = np.zeros((POWERS + 1, width))
    small, power = np.empty(width), np.empty(width)
    for row in range(size):
        for lane in range(width):
            scaled = heat[row, lane] * longest
            is_small = abs(scaled) <= 1
            small[lane], power[lane] = scaled * is_small, is_small
            if not is_small:
                for k in range(len(times)):
                    angle = times[k] * heat[row, lane]
                    sums[lane, k] += complex(np.cos(angle), np.sin(angle))
        for order in range(POWERS + 1):
            for lane in range(width):
                moments[order, lane] += power[lane]
                power[lane] *= small[lane]
    for k in range(len(times)):
        term = 1 + 0j
        for order in range(POWERS + 1):
            for lane in range(width):
                sums[lane, k] += term * moments[order, lane]
            term *= 1j * times[k] / (longest * (order + 1))
    return sums
