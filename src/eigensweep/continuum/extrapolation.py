"""Carry a graph's eigenvalue to the continuum, from several sizes and bandwidths."""

from dataclasses import dataclass

import numpy as np

from eigensweep.continuum.connections.radius import Bias, Term
from eigensweep.continuum.statistics import weighted_margin


@dataclass(frozen=True)
class Extrapolation:
    estimate: float
    ci_low: float
    ci_high: float
    corrected: np.ndarray
    """Each cell's mean, less the fitted effect of its degree; NaN in a cell that is left out."""
    fitted: np.ndarray
    """Likewise, the fit at each cell's ε and infinite degree."""
    misfit: float
    """The root mean square residual between bandwidths, beyond the scatter of the trials."""


def extrapolate(
    values: np.ndarray,
    sizes: np.ndarray,
    epsilon: np.ndarray,
    degree: np.ndarray,
    bias: Bias,
    usable: np.ndarray,
) -> Extrapolation:
    """`values` has shape (sizes, trials, bandwidths); the cells' arrays, (sizes, bandwidths).

    The bandwidths of one trial share their points, so the estimate's variance is summed trial by
    trial. The 95% interval is widened by the largest change that a term more or less makes.
    """
    logs, length = np.log(np.where(usable[:, None], values, 1)), epsilon / epsilon.max()
    means, terms = logs.mean(axis=1), [(0, 0), *bias.fitted]

    def columns(terms: list[Term]) -> np.ndarray:
        return np.array([length**a / degree**b for a, b in terms])

    def weights(terms: list[Term]) -> np.ndarray:
        """Of each cell in each coefficient. The scatter of a cell falls as 1/√m."""
        roots = (np.sqrt(sizes)[:, None] * usable).ravel()
        design = columns(terms).reshape(len(terms), -1).T * roots[:, None]
        norms = np.linalg.norm(design, axis=0)
        return (np.linalg.pinv(design / norms) * roots / norms[:, None]).reshape(-1, *length.shape)

    main = weights(terms)
    coefficients = np.tensordot(main, means)
    shares = np.einsum("sb,stb->st", main[0], logs)
    trials = np.full(len(sizes), logs.shape[1])
    scatter = weighted_margin(shares.var(axis=1, ddof=1) / trials, trials)
    others = [
        np.sum(weights([t for t in terms if t != term] + [term] * (term not in terms))[0] * means)
        for term in bias.doubtful
    ]
    half = scatter + np.abs(others - coefficients[0]).max()
    estimate, low, high = np.exp(coefficients[0] + half * np.array([0, -1, 1]))
    effects = np.where(usable, coefficients[:, None, None] * columns(terms), np.nan)
    of_degree = np.array([b > 0 for _, b in terms])
    corrected = np.where(usable, np.exp(means - effects[of_degree].sum(axis=0)), np.nan)
    fitted = np.exp(effects[~of_degree].sum(axis=0))
    left = np.where(usable[:, None], logs - effects.sum(axis=0)[:, None], 0)
    return Extrapolation(estimate, low, high, corrected, fitted, _misfit(left, usable))


def _misfit(residuals: np.ndarray, usable: np.ndarray) -> float:
    """A trial's points move all of its bandwidths alike, and that part is no fault of the fit."""
    counts = usable.sum(axis=1).clip(1)[:, None, None]
    own = residuals - residuals.sum(axis=2, keepdims=True) / counts
    squared_errors = own.var(axis=1, ddof=1) / own.shape[1]
    excess = own.mean(axis=1) ** 2 - 4 * squared_errors
    return float(max(excess[usable].mean(), 0) ** 0.5)
