"""Block iteration for the lowest eigenpairs of a connected graph (LOBPCG, Knyazev 2001).

The basis is one array with the rows [null vector, estimates X, last steps P, new directions W].
The first three groups are kept orthonormal by working on their coefficients (Hetmaniuk and
Lehoucq 2006), so a step takes inner products with W only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from eigensweep.threads import each, spans

Preconditioner = Callable[[np.ndarray], None]
"""Replaces each row r of a block by an approximation to A⁺ r."""

EIGENVALUE_TOLERANCE = 1e-8
# Of the operator's norm: the largest residual accepted, and the level where rounding takes over.
RESIDUAL_TOLERANCE = 1e-7
RESIDUAL_FLOOR = 1e-13
# Smooth error keeps falling after rounding hides it from the residual, so go on a little.
STEPS_AT_FLOOR = 10
# OpenBLAS takes up to this many multiplications without first copying the factors.
SMALL_PRODUCT = 10**6
# A tile of the basis with this many entries stays in the cache from one operation to the next.
CACHED_ENTRIES = 100_000


class Operator(Protocol):
    """A positive semidefinite matrix that acts on the rows of a block, such as a `Laplacian`."""

    @property
    def size(self) -> int: ...

    @property
    def norm_bound(self) -> float: ...

    @property
    def null_vectors(self) -> np.ndarray: ...

    def apply(self, block: np.ndarray, out: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Estimate:
    values: np.ndarray
    vectors: np.ndarray
    converged: bool


def tolerances(values: np.ndarray, residuals: np.ndarray, norm: float) -> np.ndarray:
    """The residual that makes each Ritz value right to `EIGENVALUE_TOLERANCE`.

    Its error is at most r, and at most r² / gap, where the gap reaches to the spectrum outside
    the block. The highest of its values, each less its own residual, stands in for that spectrum.
    """
    allowed = EIGENVALUE_TOLERANCE * np.abs(values)
    gaps = np.maximum((values - residuals).max() - values, 0)
    return np.minimum(np.maximum(allowed, np.sqrt(allowed * gaps) / 2), RESIDUAL_TOLERANCE * norm)


def lobpcg(
    operator: Operator, start: np.ndarray, count: int, precondition: Preconditioner, patience: int
) -> Estimate:
    """Improve the rows of `start` until the first `count` converge; the rest are guards.

    Gives up when `patience` steps do not cut the worst residual to a quarter.
    """
    basis = _Basis(operator, len(start))
    basis.directions(len(start))[:] = start
    norm = operator.norm_bound
    active, steps_at_floor = len(start), 0
    history: list[float] = []
    while True:
        values, residuals = basis.extend(active)
        wanted = tolerances(values, residuals, norm)[:count]
        excess = (residuals[:count] / np.maximum(wanted, RESIDUAL_FLOOR * norm)).max()
        steps_at_floor += excess <= 1
        unfinished = residuals[:count] > wanted
        if excess <= 1 and (not unfinished.any() or steps_at_floor > STEPS_AT_FLOOR):
            return Estimate(values, basis.estimates, converged=True)
        history.append(min(excess, history[-1]) if history else excess)
        stalled = len(history) > patience and history[-1] > history[-1 - patience] / 4
        if (stalled and excess > 1) or not np.isfinite(excess):
            return Estimate(values, basis.estimates, converged=False)
        # Leading vectors that have converged need no new direction.
        active = len(values) - int(unfinished.argmax())
        directions = basis.directions(len(values))
        if active < len(values):
            directions[:active] = directions[-active:]
        precondition(directions[:active])


def eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For matrices so small that the checks of `scipy.linalg.eigh` would cost more than LAPACK."""
    values, vectors, failed = lapack.dsyevd(matrix)
    if failed:
        raise np.linalg.LinAlgError("LAPACK's symmetric eigensolver did not converge")
    return values, vectors


class _Basis:
    def __init__(self, operator: Operator, width: int) -> None:
        self.apply, self.width = operator.apply, width
        self.nulls = len(operator.null_vectors)
        self.spans = spans(operator.size)
        # Rows a power of two apart would fight over the same cache lines.
        shape = (self.nulls + 3 * width, operator.size + 72)
        self.rows, self.images = (np.empty(shape)[:, : operator.size] for _ in range(2))
        self.rows[: self.nulls] = operator.null_vectors
        self.images[: self.nulls] = 0
        self.known = self.nulls
        self.projected = np.zeros((0, 0))

    @property
    def estimates(self) -> np.ndarray:
        return self.rows[self.nulls : self.nulls + self.width].copy()

    def directions(self, count: int) -> np.ndarray:
        return self.rows[self.known : self.known + count]

    def extend(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Take in `count` directions; give the Ritz values and the residual norms.

        The residuals themselves are left where the next directions go.
        """
        nulls, known, total = self.nulls, self.known, self.known + count
        fresh, products = self._orthonormal_directions(count)
        operator = np.zeros((total, total))
        operator[nulls:known, nulls:known] = self.projected
        operator[nulls:, known:] = products[nulls:]
        operator[known:, :known] = operator[:known, known:].T

        frame = np.hstack([np.eye(total, known - nulls, -nulls), fresh])
        values, ritz = eigh(frame.T @ operator @ frame)
        kept = ritz[:, : self.width]
        if known > nulls and len(values) > self.width:
            # P spans what the old estimates, other than converged ones, add to the new ones.
            rest = ritz[:, self.width :]
            factors, reflectors, *_ = lapack.dgeqrf(rest[self.width - count : self.width].T)
            steps = lapack.dorgqr(factors[:, : len(reflectors)], reflectors)[0]
            kept = np.hstack([kept, rest @ steps])
        coefficients = frame @ kept
        self.projected = coefficients.T @ operator @ coefficients
        values = values[: self.width]
        return values, self._recombine(np.ascontiguousarray(coefficients.T), values)

    def _inner(self, count: int) -> np.ndarray:
        """Of every row with the new directions, and with their images."""
        total = self.known + count
        length = max(256, SMALL_PRODUCT // (total * count))

        def both(tile: slice) -> np.ndarray:
            rows, images = self.rows[:total, tile], self.images[self.known : total, tile]
            return np.array([rows @ rows[self.known :].T, rows @ images.T])

        return self._summed(both, length)

    def _summed(self, work: Callable[[slice], np.ndarray], length: int) -> np.ndarray:
        """Over tiles of this many nodes."""

        def part(span: slice) -> np.ndarray:
            return reduce(np.add, map(work, spans(span.stop, length, span.start)))

        return reduce(np.add, each(part, self.spans))

    def _orthonormal_directions(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients, on all rows, of an orthonormal basis for what the directions add.

        Also the products of all rows with the directions' images.
        """
        known, directions = self.known, self.directions(count)
        for repairs_left in range(3, -1, -1):
            self.apply(directions, out=self.images[known : known + count])
            inner, products = self._inner(count)
            overlap, gram = inner[:known], inner[known:]
            scale = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(float).tiny))
            sizes, axes = eigh((gram - overlap.T @ overlap) * scale * scale[:, None])
            mix = scale[:, None] * axes / np.sqrt(np.maximum(sizes, 1e-14))
            coefficients = np.vstack([-overlap @ mix, mix])
            if sizes[0] > 1e-4 or not repairs_left:
                break
            # Nearly dependent: coefficients alone would lose digits, so change the rows.
            directions[:] = coefficients.T @ self.rows[: known + count]
        return coefficients[:, sizes > 1e-4], products

    def _recombine(self, coefficients: np.ndarray, values: np.ndarray) -> np.ndarray:
        kept, total = coefficients.shape
        self.known = self.nulls + kept
        target, estimates = (
            slice(self.nulls, self.known),
            slice(self.nulls, self.nulls + self.width),
        )
        residuals, shifts = self.directions(self.width), -values[:, None]

        def update(span: slice) -> np.ndarray:
            rows, images, residual = self.rows[:, span], self.images[:, span], residuals[:, span]
            rows[target] = coefficients @ rows[:total]
            images[target] = coefficients @ images[:total]
            np.multiply(rows[estimates], shifts, out=residual)
            residual += images[estimates]
            return np.vecdot(residual, residual)

        return np.sqrt(self._summed(update, max(1024, CACHED_ENTRIES // total)))
