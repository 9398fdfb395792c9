"""The function of least norm that has given measurements."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from eigensweep.checks import point_array, real_array, require_memory, whole_number
from eigensweep.graphs.search import nearest_points
from eigensweep.rkhs.functionals import Functionals, as_functionals, gram_product
from eigensweep.rkhs.radial import Matern, RadialKernel
from eigensweep.threads import spans

# The largest misfit at the data, relative to the data, that still counts as interpolation.
MISFIT = 1e-6


@dataclass(frozen=True)
class Interpolant:
    """Σ α_j Kφ_j. Call it with points, or with functionals to measure it in other ways."""

    kernel: RadialKernel
    functionals: Functionals
    coefficients: np.ndarray
    norm: float | np.ndarray
    """In the kernel's space; one for each column of the data."""

    def __call__(self, where: Any) -> np.ndarray:
        columns = self.coefficients.reshape(len(self.coefficients), -1)
        values = gram_product(self.kernel, as_functionals(where), self.functionals, columns)
        return values.reshape(-1, *self.coefficients.shape[1:])


def interpolate(kernel: RadialKernel, points: Any, values: Any) -> Interpolant:
    """The function of least norm with these measurements: Σ α_j Kφ_j, where φ_i(Kφ_j) α = y.

    Parameters
    ----------
    kernel : RadialKernel
    points : array of shape (n, d), Functionals, or a list of Functionals
        What is measured: the values at points, or any functionals φ_j.
    values : array of shape (n,) or (n, k)

    Returns
    -------
    Interpolant
        Call it with points or functionals.

    Examples
    --------
    >>> from eigensweep.rkhs import Gaussian
    >>> interpolate(Gaussian(1.0), [0, 1], [3, 5])([0, 1]).round(12)
    array([3., 5.])
    """
    if not isinstance(kernel, RadialKernel):
        raise ValueError(f"kernel must be Gaussian(…), Matern(…) or Wendland(…), not {kernel!r}")
    functionals = as_functionals(points)
    count, values = len(functionals), _data(values, len(functionals))
    require_memory(32 * count**2, f"interpolating {count:,} values", "`extend` works locally")
    gram = gram_product(kernel, functionals, functionals, sparse.eye_array(count, format="csr"))
    factor, failed_at = linalg.lapack.dpotrf(gram, lower=True)
    if not failed_at:
        coefficients = linalg.cho_solve((factor, True), values)
        pivots = factor.diagonal() ** 2 / gram.diagonal()
        misfit = np.abs(gram @ coefficients - values).max()
        if pivots.min() > 1e-15 and misfit <= MISFIT * np.abs(values).max():
            norm = np.linalg.norm(factor.T @ coefficients, axis=0)
            return Interpolant(kernel, functionals, coefficients, norm)
        failed_at = pivots.argmin() + 1
    raise ValueError(
        f"the system is singular: to working precision, measurement {failed_at - 1} follows from "
        "the ones before it. Remove repeated points, or use a shorter length or a rougher kernel"
    )


def extend(points: Any, values: Any, new_points: Any, *, neighbors: int = 20) -> np.ndarray:
    """Carry values at many `points`, such as computed eigenvectors, over to `new_points`.

    Each new point gets the Matérn interpolant of its nearest `neighbors`, taken about their mean.
    The cost is linear in the points. Copies of one point count once, with their mean value.

    Parameters
    ----------
    points : array of shape (n, d)
    values : array of shape (n,) or (n, k)
    new_points : array of shape (m, d)
    neighbors : int

    Returns
    -------
    array of shape (m,) or (m, k)

    Examples
    --------
    >>> extend([0, 1, 2], [5, 7, 9], [1]).round(6)
    array([7.])
    """
    points, new_points = point_array(points), point_array(new_points, "new_points")
    values, neighbors = _data(values, len(points)), whole_number(neighbors, "neighbors", 1, 1000)
    if points.shape[1] != new_points.shape[1]:
        raise ValueError(
            f"points have {points.shape[1]} coordinates and new_points {new_points.shape[1]}"
        )
    points, copy_of, copies = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    means = np.zeros((len(points), values[0].size))
    np.add.at(means, copy_of, values.reshape(len(values), -1) / copies[copy_of, None])
    count = min(neighbors, len(points))
    distances, found = nearest_points(points, new_points, count)
    reaches = np.where(distances[:, -1] > 0, distances[:, -1], 1)
    kernel, flat = Matern(4, smoothness=1.5), (0,) * min(points.shape[1], count)

    def nearby(span: slice) -> np.ndarray:
        near = found[span]
        local = (points[near] - new_points[span, None]) / reaches[span, None, None]
        if local.shape[2] > count:
            local = np.linalg.qr(local.mT).R.mT  # the same distances, in fewer coordinates
        # The nudge keeps points that all but coincide from making the system singular.
        gram = kernel.partial(local[:, None] - local[:, :, None], flat) + 1e-13 * np.eye(count)
        weights = np.linalg.solve(gram, kernel.partial(local, flat)[..., None])[..., 0]
        weights += (1 - weights.sum(axis=1, keepdims=True)) / count
        return np.vecmat(weights, means[near])

    batches = spans(len(new_points), 1 + 2**16 // count**2)
    return np.vstack([nearby(span) for span in batches]).reshape(-1, *values.shape[1:])


def _data(values: Any, count: int) -> np.ndarray:
    array = real_array(values, "values")
    if array.ndim not in (1, 2) or len(array) != count or not array.size:
        raise ValueError(f"values must have shape ({count},) or ({count}, k), not {array.shape}")
    return array
