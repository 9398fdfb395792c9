"""Subspace iteration with Chebyshev filters (Zhou and Saad), for any stored graph.

A round damps the spectrum above the block's Ritz values, and takes the new Ritz vectors. The filter
acts on the residuals, which gives a correction to each vector. So single precision serves for the
products, however accurate the vectors become.
"""

import math
from functools import reduce

import numpy as np
from scipy.linalg import blas, lapack

from eigensweep.graphs.lanes import LANES, Operator, empty_block
from eigensweep.solvers.filters import Filter
from eigensweep.solvers.lobpcg import RESIDUAL_FLOOR, Estimate, eigh, tolerances
from eigensweep.threads import each, spans

MOST_ROUNDS = 40
# The most lanes that are filtered at once, and the relative error of a product.
PANEL, ROUNDING = 2 * LANES, 1e-7
# The filter starts at least this fraction above the last wanted value, which may be much repeated.
LEAST_GAP = 0.01
# A vector this accurate is projected out of the corrections, so that it cannot drown them.
SETTLED = 1e-4
# The most by which a round may reduce the error. Beyond it, the filter is too often outdated.
MOST_GAIN = 1e4
# Up to this many nodes the Ritz pairs cost more than the products: a few pairs take half a block.
NARROW_SIZE = 400


def filter_width(count: int) -> int:
    return LANES * math.ceil((1.2 * count + 2) / LANES)


@np.errstate(all="ignore")
def chebyshev(
    operator: Operator,
    null: np.ndarray,
    polynomial: Filter,
    count: int,
    most_steps: float,
    start: np.ndarray,
) -> Estimate:
    """The lowest `count` eigenpairs beside the rows of `null`, from those of `start` if they fit.

    It gives up as soon as its progress shows that it would take more than `most_steps` steps.
    """
    block, norm = _Block(operator, null.T, polynomial), 2 * operator.diagonal.max()
    is_narrow = count <= 3 and block.size <= NARROW_SIZE
    block.fill(start, LANES // 2 if is_narrow else filter_width(count))
    steps, rounds_at_floor = 0, 0
    for _ in range(MOST_ROUNDS):
        try:
            values, residuals, is_orthonormal = block.rayleigh_ritz()
        except np.linalg.LinAlgError:  # the spectrum spans more than single precision does
            return Estimate(np.empty(0), np.empty((0, block.size)), converged=False)
        wanted = tolerances(values, residuals, norm)[:count]
        excess = residuals[:count] / np.maximum(wanted, RESIDUAL_FLOOR * norm)
        if excess.max() <= 1 and is_orthonormal:
            # Smooth error keeps falling after rounding hides it from the residual.
            if (residuals[:count] <= wanted).all() or (rounds_at_floor := rounds_at_floor + 1) > 2:
                return Estimate(values, block.vectors.T, converged=True)
            excess = np.where(residuals[:count] > wanted, 100, excess)
        earlier = polynomial.cutoff if steps else math.inf
        polynomial.cutoff = max(values[-1], (1 + LEAST_GAP) * values[count - 1])
        if not (values[0] > 0 and np.isfinite(excess).all() and np.less(*polynomial.ends)):
            break
        rates = polynomial.rates(np.append(values, 0)).clip(1e-9)  # the null vector's comes last
        needed = np.arccosh(np.where(excess > 1, 3 * excess, 1)) / rates[:count]
        if steps + min(needed.max(), 10 / rates[count - 1]) > most_steps:
            break

        errors = residuals / (polynomial.cutoff - values).clip(1e-30 * norm)
        errors = np.append(errors, 0).clip(ROUNDING, 1)
        settled = int(np.argmax(errors > SETTLED))
        # The error in a low vector grows fastest, and must not swamp the digits of the others.
        interval = (np.arccosh(100 / errors) / rates)[[*range(settled), -1]].min()
        most = (np.arccosh(0.1 / ROUNDING / errors) / rates)[settled:-1].min()
        most = min(most, np.arccosh(MOST_GAIN) / rates[count - 1])
        if errors[0] == 1 and earlier > 2 * polynomial.cutoff:  # the true values may lie near zero
            most = min(most, max(2, np.arccosh(MOST_GAIN) / rates[-1]))
        degrees = np.append(needed, np.full(len(values) - count, needed.max())).clip(max=most)
        block.correct(values, np.ceil(degrees).astype(int), settled, max(1, int(interval)))
        steps += max(1, math.ceil(degrees.max()))
    return Estimate(values, block.vectors.T, converged=False)


class _Block:
    """Vectors as columns, orthogonal to the null vector if there is one."""

    def __init__(self, operator: Operator, null: np.ndarray, polynomial: Filter) -> None:
        self.operator, self.null, self.polynomial = operator, null, polynomial
        self.size = len(null)
        self.tiles = spans(self.size, 2048)

    def fill(self, start: np.ndarray, width: int) -> None:
        self.vectors, self.images = empty_block(self.size, width), empty_block(self.size, width)
        if len(start) == width:
            self.vectors[:] = start.T
            return
        rng = np.random.default_rng(0)
        for lanes in spans(width, PANEL):
            noise = empty_block(self.size, lanes.stop - lanes.start, np.float32)
            noise[:] = (
                rng.bit_generator.random_raw(noise.size // 8).view(np.int8).reshape(noise.shape)
            )
            self.vectors[:, lanes] = self.polynomial.smoothed(noise)

    def _add_images(self, keeps: np.ndarray) -> None:
        """images = A vectors + keeps · images"""
        for lanes in spans(len(keeps), LANES):
            blocks = self.vectors[:, lanes], self.images[:, lanes]
            self.operator.advance(*blocks, np.ones_like(kept := keeps[None, lanes]), kept)

    def rayleigh_ritz(self) -> tuple[np.ndarray, np.ndarray, bool]:
        """The Ritz values, the norms of the residuals, and whether no digits were lost on the way.

        The residuals themselves are left in `images`.
        """
        vectors, images, null, width = self.vectors, self.images, self.null, self.vectors.shape[1]

        def inner(tile: slice) -> np.ndarray:
            part = vectors[tile]
            return np.concatenate([part.T @ part, part.T @ images[tile], null[tile].T @ part])

        def rotate(tile: slice) -> None:
            rotated = np.matmul(vectors[tile], rotation, out=images[tile])
            for row, column in zip(overlap @ rotation, null[tile].T, strict=True):
                blas.dger(-1, row, column, a=rotated.T, overwrite_a=True)
            vectors[tile] = rotated

        for _ in range(3):
            self._add_images(np.zeros(width))
            sums = reduce(np.add, each(inner, self.tiles))
            overlap, scale = sums[2 * width :], sums.diagonal() ** -0.5
            gram = (sums[:width] - overlap.T @ overlap) * scale * scale[:, None]
            # The shift keeps the factor finite if the vectors have all but collapsed.
            factor = lapack.dpotrf(gram + 1e-13 * np.eye(width))[0]
            frame = scale[:, None] * (inverse := lapack.dtrtri(factor)[0])
            values, ritz = eigh(frame.T @ sums[width : 2 * width] @ frame)
            rotation, loss = frame @ ritz, np.abs(inverse).max() ** 2
            each(rotate, self.tiles)
            if loss < 1e9:
                break
        self._add_images(-values)
        return values, np.sqrt(np.einsum("ij,ij->j", images, images)), loss < 1e3

    def correct(self, values: np.ndarray, degrees: np.ndarray, settled: int, interval: int) -> None:
        """Filter each vector to its degree, projecting out the settled ones at intervals."""
        polynomial, unfinished = self.polynomial, int(np.count_nonzero(degrees.cumsum()))
        if degrees.max() > interval:
            known = np.hstack([self.null, self.vectors[:, :settled]], dtype=np.float32)
        for lanes in spans(len(values), PANEL, (len(values) - unfinished) // LANES * LANES):
            gains, keeps = polynomial.factors(values[lanes], max(1, degrees[lanes].max()))
            shape = self.size, gains.shape[1], np.float32
            now, other, residuals = (empty_block(*shape) for _ in range(3))
            residuals[:] = self.images[:, lanes]
            for steps in spans(len(gains), interval):
                # After one step, the older block has just been treated.
                for block in (now, other)[:interval] if steps.start and known.size else ():
                    blas.sgemm(-1, block.T @ known, known.T, 1, block.T, overwrite_c=True)
                factors = gains[steps], keeps[steps]
                now, other = polynomial.advance((now, other), factors, residuals, values[lanes])
            self.vectors[:, lanes] += now
