"""Choose coordinates that are not functions of the earlier ones.

On a long strip the first eigenvectors are all waves along its length, whatever the kernel.
"""

import numpy as np

from eigensweep.graphs.search import nearest_neighbors

SAMPLE = 1500
# The next eigenvector is a harmonic if the earlier coordinates predict this share of its variance.
HARMONIC = 0.8
# What replaces it must be less predictable than this.
MOST_PREDICTED = 0.45
# It mixes the new modes with up to this many times the least eigenvalue among them.
ROUGHEST = 2.5


def independent_coordinates(
    values: np.ndarray, vectors: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Their Rayleigh quotients, and the combinations of `vectors` that give them.

    Each is a smooth combination that earlier ones cannot predict. A single eigenvector would not
    do: the waves across a long strip have nearly equal eigenvalues, so the least unevenness in the
    sample mixes them into vectors that each live on one stretch of it.
    """
    sample = vectors[:: len(vectors) // SAMPLE + 1]
    mixes = [np.eye(len(values))[0]]
    while len(mixes) < count:
        predicted = _local_linear_fit(sample @ np.transpose(mixes), sample)
        # An orthonormal basis of the combinations that are orthogonal to those chosen.
        rest = np.linalg.svd(mixes)[2][len(mixes) :].T
        rest = rest @ np.linalg.eigh(rest.T * values @ rest)[1]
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
        mixes.append(smooth @ _most_even(sample @ smooth))
    mixing = np.transpose(mixes)
    return values @ mixing**2, mixing


def _most_even(columns: np.ndarray) -> np.ndarray:
    """The unit combination of greatest mean magnitude, which is small over the least area."""
    # Magnitudes must be compared at equal mean squares, over the same points.
    whitening = np.linalg.pinv(np.linalg.qr(columns).R)
    columns, mixes = columns @ whitening, np.eye(columns.shape[1])
    for _ in range(30):
        mixes = columns.T @ np.sign(columns @ mixes)
    best = whitening @ mixes[:, np.linalg.norm(mixes, axis=0).argmax()]
    return best / (np.linalg.norm(best) or 1)


def _local_linear_fit(earlier: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row of `targets`, predicted from the rows near it in `earlier` and not from itself."""
    near = nearest_neighbors(earlier, min(len(earlier) - 1, max(20, len(earlier) // 25)))[1]
    design = np.dstack([np.ones(near.shape), earlier[near] - earlier[:, None]])
    gram = design.mT @ design
    gram += 1e-9 * gram.diagonal(axis1=1, axis2=2)[:, None] * np.eye(
        gram.shape[1]
    ) + 1e-300 * np.eye(gram.shape[1])
    weights = np.linalg.solve(gram, design.mT)[:, 0]
    return np.vecmat(weights, targets[near])
