"""The bandwidth at which an error is least, at each size, and how both fall with the size."""

from dataclasses import dataclass

import numpy as np

from eigensweep.continuum.statistics import PowerLaw, fit_power_law, margin

RESAMPLES = 500


@dataclass(frozen=True)
class Trend:
    """A quantity at each size with its 95% interval, and the power of m that it follows."""

    values: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray
    law: PowerLaw


@dataclass(frozen=True)
class Optimum:
    epsilon: Trend
    error: Trend
    at_edge: np.ndarray
    """Whether the best ε is the least or greatest tried. The laws leave those sizes out."""


def optimum(errors: np.ndarray, sizes: np.ndarray, epsilon: np.ndarray) -> Optimum:
    """`errors` has shape (sizes, trials, bandwidths), and `epsilon` (sizes, bandwidths).

    The bandwidths of one trial share their points, so the bootstrap resamples whole trials.
    """
    count, rows = errors.shape[1], np.arange(len(sizes))
    order = epsilon.argsort(axis=1, kind="stable")
    epsilon, errors = epsilon[rows[:, None], order], np.take_along_axis(errors, order[:, None], 2)
    means = errors.mean(axis=1)
    best = means.argmin(axis=1)
    chosen, least = epsilon[rows, best], means[rows, best]
    at_edge = (chosen == epsilon[:, 0]) | (chosen == epsilon[:, -1])

    rng = np.random.default_rng(0)
    again = np.array([rng.multinomial(count, [1 / count] * count, RESAMPLES) @ e for e in errors])
    # A bootstrap's variance is that of the trials at hand, too low by this factor.
    factor = count / (count - 1) if count > 1 else np.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        of_least = factor * np.log(again.min(axis=2)).var(axis=1)
    of_chosen = factor * np.log(epsilon[rows[:, None], again.argmin(axis=2)]).var(axis=1)
    # However sure the choice, the true best may lie anywhere within half a step of it.
    of_chosen += np.gradient(np.log(epsilon), axis=1)[rows, best] ** 2 / 12

    def trend(values: np.ndarray, log_variances: np.ndarray) -> Trend:
        spread = np.exp(margin(np.sqrt(log_variances), count - 1))
        deviations = values * np.sqrt(count * log_variances)
        inner = (part[~at_edge] for part in (sizes, values, deviations, np.full(len(sizes), count)))
        return Trend(values, values / spread, values * spread, fit_power_law(*inner))

    return Optimum(trend(chosen, of_chosen), trend(least, of_least), at_edge)
