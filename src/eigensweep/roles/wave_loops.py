"""The compiled loops of GraphWave. A block has a row per node and a column per source of heat.

They use no operation on whole arrays, each of which takes Numba up to seconds to compile.
"""

import numpy as np

from eigensweep.compiling import compiled

# For |t·ψ| up to 1, this many terms of exp(i t ψ) leave an error under 2e-10.
POWERS = 12
# Up to this size, four terms leave only rounding.
FAINT = 0.002


@compiled
def add_terms(total: np.ndarray, a: float, first: np.ndarray, b: float, second: np.ndarray) -> None:
    """total += a · first + b · second, for flat arrays, in one pass."""
    for i in range(len(total)):
        total[i] += a * first[i] + b * second[i]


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
    first, second, third, fourth = (
        np.zeros(width),
        np.zeros(width),
        np.zeros(width),
        np.zeros(width),
    )
    faint_rows = 0
    for row in range(size):
        bright = 0
        for lane in range(width):
            bright += abs(heat[row, lane]) * longest > FAINT
        if not bright:
            faint_rows += 1
            for lane in range(width):
                scaled = heat[row, lane] * longest
                square = scaled * scaled
                first[lane] += scaled
                second[lane] += square
                third[lane] += square * scaled
                fourth[lane] += square * square
            continue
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
    for lane in range(width):
        for order, total in enumerate(
            (faint_rows * 1.0, first[lane], second[lane], third[lane], fourth[lane])
        ):
            moments[order, lane] += total
    for k in range(len(times)):
        term = 1 + 0j
        for order in range(POWERS + 1):
            for lane in range(width):
                sums[lane, k] += term * moments[order, lane]
            term *= 1j * times[k] / (longest * (order + 1))
    return sums
