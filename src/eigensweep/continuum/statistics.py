"""Means and fitted rates, with 95% confidence intervals."""

from dataclasses import dataclass

import numpy as np


def margin(standard_error: np.ndarray | float, freedom: np.ndarray | float) -> np.ndarray:
    """Half the width of Student's 95% interval; NaN with no degree of freedom."""
    from scipy.special import stdtrit  # the report reads fits, and should not wait for this

    return stdtrit(freedom, 0.975) * standard_error


def weighted_margin(variances: np.ndarray, trials: np.ndarray) -> float:
    """The same for a sum of independent means with these variances (Welch–Satterthwaite)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = variances.sum() ** 2 / (variances**2 / (trials - 1)).sum()
    return float(margin(np.sqrt(variances.sum()), freedom))


@dataclass(frozen=True)
class PowerLaw:
    """mean ≈ exp(intercept) · size^slope"""

    slope: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    intercept: float = np.nan


def fit_power_law(
    sizes: np.ndarray, means: np.ndarray, deviations: np.ndarray, trials: np.ndarray
) -> PowerLaw:
    """The least-squares line through (ln size, ln mean).

    The interval carries the trials' scatter through the fit, so it is for this line's
    slope over these sizes, whether or not the true curve is straight.
    """
    if len(sizes) < 2 or not (means > 0).all():
        return PowerLaw()
    x, y = np.log(sizes), np.log(means)
    weights = (x - x.mean()) / ((x - x.mean()) ** 2).sum()
    slope = weights @ y
    half = weighted_margin((weights * deviations / means) ** 2 / trials, trials)
    return PowerLaw(slope, slope - half, slope + half, y.mean() - slope * x.mean())
