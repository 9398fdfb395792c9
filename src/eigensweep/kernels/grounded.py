"""The inverse of eM + L on a connected graph, for a diagonal mass M and any e ≥ 0.

That matrix is nearly singular when e is small. So hold one node at zero, and let G be the inverse
on the others and u = Gw, where w holds the weights to that node, at which u is 1. Then

    e (eM + L)⁻¹ = eG + uuᵀ / (1ᵀMu).

Every term is positive and G is no worse conditioned at e = 0, so small entries keep their digits.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from scipy.sparse.csgraph import reverse_cuthill_mckee

from eigensweep.kernels.matrices import Weights, mirror_upper

# A pivot under this fraction of its diagonal entry has lost too many digits to cancellation.
LEAST_PIVOT = 1e-5


@dataclass(frozen=True)
class Grounded:
    inverse: np.ndarray
    """G, with zeros for the grounded node."""
    harmonic: np.ndarray
    """u"""
    excess: float
    total: float
    """1ᵀMu"""

    def into_kernel(self) -> np.ndarray:
        """e (eM + L)⁻¹, in the place of G."""
        roots = self.harmonic[:, None] / self.total**0.5
        flipped = self.inverse.T
        return blas.dgemm(1, roots, roots, self.excess, flipped, trans_b=True, overwrite_c=True).T


def ground(
    weights: Weights, excess: float, mass: np.ndarray | None = None, overwrite: bool = False
) -> Grounded:
    """With `overwrite`, dense weights become the inverse, which spares a copy."""
    size = weights.shape[0]
    mass = np.ones(size) if mass is None else mass
    degrees = weights @ np.ones(size)
    node = int(degrees.argmax())
    links = sparse.csr_array(weights[[node]]).toarray()[0]
    in_place = overwrite and isinstance(weights, np.ndarray) and weights.flags.c_contiguous
    inverse = _by_cholesky(weights, degrees + excess * mass, node, in_place)
    if inverse is None:
        if in_place:  # the factorisation leaves one triangle alone
            weights = -np.tril(weights, -1) - np.tril(weights, -1).T
        others = np.flatnonzero(np.arange(size) != node)
        inverse = np.zeros((size, size))
        logs = log_inverse(weights[others][:, others], (excess * mass + links)[others])
        inverse[np.ix_(others, others)] = np.exp(logs)
    harmonic = inverse @ links
    harmonic[node] = 1
    return Grounded(inverse, harmonic, excess, float(mass @ harmonic))


def _narrowed(weights: Weights) -> tuple[np.ndarray, sparse.csr_array]:
    """An order that keeps the edges near the diagonal, and the weights in it."""
    weights = sparse.csr_array(weights)
    order = reverse_cuthill_mckee(weights, symmetric_mode=True)
    return order, weights[order][:, order]


def _by_cholesky(
    weights: Weights, diagonal: np.ndarray, node: int, in_place: bool
) -> np.ndarray | None:
    """Invert a block at a time along the band; a dense graph is one block. None if inaccurate."""
    size, order = len(diagonal), None
    bounds = [0, size]
    if sparse.issparse(weights):
        order, weights = _narrowed(weights)
        diagonal, node = diagonal[order], int(np.flatnonzero(order == node)[0])
        band = int(np.abs(np.subtract(*weights.nonzero())).max(initial=0))
        bounds = np.linspace(0, size, max(1, size // max(band, 48)) + 1).astype(int).tolist()
        matrix = (-weights).toarray()
    else:
        matrix = np.negative(weights, out=weights if in_place else None)
    np.fill_diagonal(matrix, diagonal)
    matrix[node] = matrix[:, node] = 0
    matrix[node, node] = diagonal[node] or 1
    blocks, steps = [slice(*pair) for pair in pairwise(bounds)], []
    for here, after in zip(blocks, [*blocks[1:], None], strict=True):
        factor, failed = lapack.dpotrf(
            matrix[here, here].T, lower=True, clean=False, overwrite_a=True
        )
        if failed or (factor.diagonal() ** 2 < LEAST_PIVOT * diagonal[here]).any():
            return None
        inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
        mirror_upper(inverse)
        if not np.shares_memory(inverse, matrix):
            matrix[here, here] = inverse
        if after:
            steps.append(inverse @ -matrix[here, after])
            matrix[after, after] += matrix[after, here] @ steps[-1]
    # Each block row of the inverse follows from the next (Takahashi's recurrence).
    for (here, after), step in zip(reversed(list(pairwise(blocks))), reversed(steps), strict=True):
        matrix[here, here.stop :] = step @ matrix[after, here.stop :]
        matrix[here, here] += matrix[here, after] @ step.T
    if steps:
        mirror_upper(matrix)
    matrix[node, node] = 0
    if order is None:
        return matrix
    back = np.argsort(order)
    return matrix.take(back, axis=0).take(back, axis=1, out=matrix, mode="clip")


def log_inverse(weights: Weights, excess: np.ndarray) -> np.ndarray:
    """The logarithms of the entries of (diag(excess) + L)⁻¹: slow, but right for any weights.

    Elimination takes each pivot as the sum of what is left in its row (Grassmann, Taksar and
    Heyman), so nothing is subtracted, and in logarithms nothing underflows.
    """
    order, narrow = _narrowed(weights)
    with np.errstate(divide="ignore"):
        links, spare = np.log(narrow.toarray()), np.log(excess[order])
        steps = []
        for i in range(len(order)):
            later = i + 1 + np.flatnonzero(links[i, i + 1 :] > -np.inf)
            pivot = np.logaddexp.reduce(links[i, later], initial=spare[i])
            shares, square = links[i, later] - pivot, np.ix_(later, later)
            links[square] = np.logaddexp(links[square], shares[:, None] + links[i, later])
            spare[later] = np.logaddexp(spare[later], shares + spare[i])
            steps.append((i, later, shares, pivot))
        logs = links
        for i, later, shares, pivot in reversed(steps):
            terms = shares[:, None] + logs[later, i + 1 :]
            top = terms.max(axis=0, initial=-1e300)
            logs[i, i + 1 :] = logs[i + 1 :, i] = top + np.log(np.exp(terms - top).sum(axis=0))
            logs[i, i] = np.logaddexp.reduce(shares + logs[i, later], initial=-pivot)
    back = np.argsort(order)
    return logs[np.ix_(back, back)]
