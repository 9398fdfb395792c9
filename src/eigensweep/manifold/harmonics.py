"""Choose coordinates that are not functions of the earlier ones.

On a long strip the first eigenvectors are all waves along its length, whatever the kernel.
"""

from collections.abc import Callable

import numpy as np

from eigensweep.graphs.search import nearest_neighbors

SAMPLE = 1500
# The next eigenvector is a harmonic if the earlier coordinates predict this share of its variance.
HARMONIC = 0.8
# What replaces it must be less predictable than this.
MOST_PREDICTED = 0.45
# It mixes the new modes with up to this many times the least eigenvalue among them.
ROUGHEST = 4


def independent_coordinates(
    values: np.ndarray,
    vectors: np.ndarray,
    count: int,
    dimension: int,
    guide: Callable[[], np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Their Rayleigh quotients, and the combinations of `vectors` that give them.

    Each is a smooth combination that earlier ones cannot predict. A single eigenvector would not
    do: the waves across a long strip have nearly equal eigenvalues, so the least unevenness in the
    sample mixes them into vectors that each live on one stretch of it. The rough flat
    coordinates from `guide` tell which combination runs across the whole strip. After the first
    `dimension` coordinates every function is predictable, so the rest are just the smoothest.
    """
    sample = vectors[:: (stride := len(vectors) // SAMPLE + 1)]
    mixes = [np.eye(len(values))[0]]
    while len(mixes) < count:
        # An orthonormal basis of the combinations that are orthogonal to those chosen.
        rest = np.linalg.svd(mixes)[2][len(mixes) :].T
        rest = rest @ np.linalg.eigh(rest.T * values @ rest)[1]
        if len(mixes) >= dimension:
            mixes += list(rest.T[: count - len(mixes)])
            break
        predicted = _local_linear_fit(earlier := sample @ np.transpose(mixes), sample)
        # Against the values themselves, so that the noise of the prediction averages out.
        known = (predicted @ rest).T @ (sample @ rest) / len(sample)
        known = (known + known.T) / 2
        if known[0, 0] < HARMONIC:
            mixes.append(rest[:, 0])
            continue
        shares, directions = np.linalg.eigh(known)
        new = rest @ directions[:, shares <= max(MOST_PREDICTED, shares[0])]
        energies, modes = np.linalg.eigh(new.T * values @ new)
        smooth = new @ modes[:, : 1 + np.count_nonzero(energies[1:] <= ROUGHEST * energies[0])]
        missing = guide()[::stride] - _local_linear_fit(earlier, guide()[::stride])
        mixes.append(smooth @ _best_fit(sample @ smooth, missing))
    mixing = np.transpose(mixes)
    return values @ mixing**2, mixing


def _best_fit(columns: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The unit combination of the columns that explains most of the targets."""
    fits = np.linalg.lstsq(columns, targets)[0]
    best = fits @ np.linalg.svd(columns @ fits, full_matrices=False)[2][0]
    return best / np.linalg.norm(best) if best.any() else np.eye(len(best))[0]


def _local_linear_fit(earlier: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row of `targets`, predicted from the rows near it in `earlier` and not from itself."""
    near = nearest_neighbors(earlier, min(len(earlier) - 1, max(20, len(earlier) // 25)))[1]
    design = np.dstack([np.ones(near.shape), earlier[near] - earlier[:, None]])
    gram = design.mT @ design
    gram += (1e-9 * gram + 1e-300) * np.eye(gram.shape[1])
    weights = np.linalg.solve(gram, design.mT)[:, 0]
    return np.vecmat(weights, targets[near])
