"""Carry a graph's eigenvalue to the continuum, from several sizes and bandwidths.

Edges of length ε blur the boundary and the mode, which gives terms in powers of ε. A finite
degree lets the mode adapt to the sample's gaps and clumps, which gives terms in its inverse.
"""

from dataclasses import dataclass

import numpy as np

from eigensweep.continuum.statistics import weighted_margin


@dataclass(frozen=True)
class Extrapolation:
    estimate: float
    ci_low: float
    ci_high: float
    corrected: np.ndarray
    """Each cell's mean, less the fitted effect of its degree."""
    fitted: np.ndarray
    """The fit at each cell's ε and infinite degree."""


def extrapolate(
    values: np.ndarray,
    sizes: np.ndarray,
    epsilon: np.ndarray,
    degree: np.ndarray,
    *,
    corner_power: float = 2,
    neighbors: bool = False,
) -> Extrapolation:
    """`values` has shape (sizes, trials, bandwidths); `epsilon` and `degree`, (sizes, bandwidths).

    The bandwidths of one trial share their points, so the estimate's variance is summed trial by
    trial. The 95% interval is widened by the largest change that a term more or less makes.
    """
    logs, length = np.log(values), epsilon / epsilon.max()
    of_length = [np.ones_like(length), length, length**2]
    # Nodes within ε of the boundary have fewer neighbours than the rest.
    of_degree = [1 / degree, length / degree]
    if neighbors:
        # The union of two neighbourhoods lengthens edges by a fraction of this order.
        of_degree.append(degree**-0.5)
    further = [length**3, degree**-2.0]
    if corner_power < 1.9:
        further.append(length ** max(corner_power, 1.1))

    def weights(terms: list[np.ndarray]) -> np.ndarray:
        """Of each cell in each coefficient. The scatter of a cell falls as 1/√m."""
        roots = np.sqrt(sizes).repeat(length.shape[1])
        design = np.reshape(terms, (len(terms), -1)).T * roots[:, None]
        norms = np.linalg.norm(design, axis=0)
        return (np.linalg.pinv(design / norms) * roots / norms[:, None]).reshape(-1, *length.shape)

    means, main = logs.mean(axis=1), weights(of_length + of_degree)
    coefficients = np.tensordot(main, means)
    shares = np.einsum("sb,stb->st", main[0], logs)
    trials = np.full(len(sizes), logs.shape[1])
    scatter = weighted_margin(shares.var(axis=1, ddof=1) / trials, trials)
    others = [np.sum(weights([*of_length, *of_degree, term])[0] * means) for term in further]
    others.append(np.sum(weights([*of_length, of_degree[0], *of_degree[2:]])[0] * means))
    half = scatter + np.abs(others - coefficients[0]).max()
    estimate, low, high = np.exp(coefficients[0] + half * np.array([0, -1, 1]))
    return Extrapolation(
        estimate,
        low,
        high,
        corrected=np.exp(means - np.tensordot(coefficients[len(of_length) :], of_degree, 1)),
        fitted=np.exp(np.tensordot(coefficients[: len(of_length)], of_length, 1)),
    )
