"""An embedding that keeps local distances."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.normalizations import unnormalized
from eigensweep.manifold.estimator import Embedding
from eigensweep.manifold.neighborhoods import Neighborhoods, patch_spans, tangent_coordinates
from eigensweep.projections import principal_components
from eigensweep.solvers.algebraic import preconditioner

MOST_STEPS, MEMORY, TOLERANCE = 150, 10, 1e-5


class Unfolding(Embedding):
    """Lay the data flat, in their own units, with each small patch as rigid as possible.

    Each point's neighbourhood is projected on its tangent plane, which removes most noise. From
    a start by landmark Isomap, the patches are turned and the points moved until they agree. Only
    local distances count, so holes do no harm. Curves and loops keep Isomap's coordinates.

    `n_neighbors` is the size of a patch; by default the one at which patches are flattest.
    `metric` and `standardize` are as for `LaplacianEigenmaps`.
    """

    _keeps_lengths = True

    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        dimension, size = self.n_components, len(points)
        start = near.landmark_isomap(dimension)
        if self.dimension_ == 1:
            # A curve's patches bend in ever new directions. Laid in one plane, they would coil it.
            return principal_components(start, dimension)[0]
        flat = np.concatenate([
            tangent_coordinates(points, *near.patches(span), dimension)[0]
            for span in patch_spans(points, near)
        ])  # fmt: skip
        offsets = (flat[:, 1:] - flat[:, :1]) * near.kept[..., None]

        ties = near.matrix(near.kept * 1.0)
        laplacian = unnormalized(StoredGraph(ties + ties.T))
        solve = preconditioner(laplacian, MOST_STEPS * dimension)
        # Row (a, i) of this, times the coordinates, is Σ_j offset_ija (y_j − y_i).
        parts = offsets.transpose(2, 0, 1)
        blocks = [near.matrix(part) - sparse.diags_array(part.sum(axis=1)) for part in parts]
        moments = sparse.vstack(blocks, format="csr")

        def step(coordinates: np.ndarray) -> tuple[float, np.ndarray]:
            """The misfit less a constant, and a move that lowers it."""
            products = (moments @ coordinates).reshape(dimension, size, dimension).swapaxes(0, 1)
            turns = _nearest_orthogonal(products)
            image = laplacian.apply(coordinates.T)
            move = (moments.T @ turns.swapaxes(0, 1).reshape(-1, dimension)).T - image
            solve(move)
            misfit = np.vdot(image, coordinates.T) - 2 * np.vdot(turns, products)
            return misfit, (move - move.mean(axis=1, keepdims=True)).T

        return principal_components(_accelerated(step, start), dimension)[0]


def _nearest_orthogonal(matrices: np.ndarray) -> np.ndarray:
    if matrices.shape[1] != 2:
        left, _, right = np.linalg.svd(matrices)
        return left @ right
    # In the plane, a formula is thirty times quicker than the SVD.
    (a, b), (c, d) = matrices.transpose(1, 2, 0)
    sign = np.where(a * d >= b * c, 1.0, -1.0)
    cosine, sine = a + sign * d, b - sign * c
    length = np.hypot(cosine, sine).clip(1e-300)
    return (np.array([[cosine, sine], [-sign * sine, sign * cosine]]) / length).transpose(2, 0, 1)


def _accelerated(
    step: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray
) -> np.ndarray:
    """Anderson's mixing of the last few moves: plain ones straighten a long strip too slowly."""
    here, safe, least = start, start, np.inf
    moves: list[np.ndarray] = []
    targets: list[np.ndarray] = []
    for _ in range(MOST_STEPS):
        misfit, move = step(here)
        if misfit > least and len(moves) > 1:
            here, moves, targets = safe, [], []
            continue
        least, safe = misfit, here + move
        if np.linalg.norm(move) <= TOLERANCE * np.linalg.norm(here - here.mean(axis=0)):
            break
        moves, targets = [*moves[-MEMORY:], move.ravel()], [*targets[-MEMORY:], safe.ravel()]
        changes = np.diff(moves, axis=0)
        shares = np.linalg.lstsq(changes @ changes.T, changes @ moves[-1], rcond=1e-12)[0]
        here = safe - (shares @ np.diff(targets, axis=0)).reshape(here.shape)
    return safe
