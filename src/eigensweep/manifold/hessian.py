"""Hessian eigenmaps (Donoho and Grimes, 2003)."""

import numpy as np
from scipy import sparse

from eigensweep.manifold.estimator import Embedding
from eigensweep.manifold.neighborhoods import (
    Neighborhoods,
    Patches,
    patch_spans,
    tangent_coordinates,
)
from eigensweep.solvers.semidefinite import lowest_nonconstant

# Eigenvectors beyond those wanted, to replace spikes.
SPARE = 4
# The squared jump from a point to its neighbours, in variances of a coordinate, that marks a spike.
SPIKE = 10


class HessianEigenmaps(Embedding):
    """The functions with the least second derivatives: on a flat manifold, its coordinates.

    Each patch, which includes its own point, estimates the Hessian from the quadratic part of a
    fit in its tangent coordinates. The columns have unit variance.

    `n_neighbors` is the size of a patch; by default the one at which patches are flattest.
    `metric` and `standardize` are as for `LaplacianEigenmaps`.
    """

    @property
    def _terms(self) -> int:
        """Of a quadratic polynomial."""
        return (self.n_components + 1) * (self.n_components + 2) // 2

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.n_neighbors is not None and self.n_neighbors < self._terms - 1:
            raise ValueError(
                f"n_neighbors is {self.n_neighbors}, and a Hessian in {self.n_components} "
                f"dimensions needs at least {self._terms - 1}"
            )

    def _default_neighbors(self, patches: Patches) -> int:
        return max(super()._default_neighbors(patches), 4 * self._terms)

    def _embed(self, points: np.ndarray, near: Neighborhoods) -> np.ndarray:
        dimension, size, rows = self.n_components, len(points), []
        first, second = np.triu_indices(dimension)
        for span in patch_spans(points, near):
            members, counted = near.patches(span)
            flat = tangent_coordinates(points, members, counted, dimension)[0]
            design = np.dstack([counted, flat, flat[..., first] * flat[..., second]])
            # On a curve, many points share one patch, and their single quadratics would leave most
            # functions free. So there, all that is not linear counts.
            basis = np.linalg.qr(design, "complete" if dimension == 1 else "reduced").Q
            # A patch with too few points to fit a quadratic says that there is no curvature at all.
            quadratic = basis[..., dimension + 1 :].mT * counted[:, None]
            quadratic[counted.sum(axis=1) < self._terms] = 0
            columns = np.broadcast_to(members[:, None], quadratic.shape).ravel()
            pointers = np.arange(0, quadratic.size + 1, members.shape[1])
            rows.append(
                sparse.csr_array((quadratic.ravel(), columns, pointers), (len(pointers) - 1, size))
            )
        hessians = sparse.vstack(rows, format="csr")
        form = hessians.T.tocsr() @ hessians
        return _without_spikes(form, dimension) * size**0.5


def _without_spikes(form: sparse.csr_array, dimension: int) -> np.ndarray:
    """The lowest eigenvectors, with any loose points held where their neighbours are.

    A few points that hardly any other patch contains can swing freely, and such a spike may have
    less curvature than a true coordinate.
    """
    size = form.shape[0]
    vectors = lowest_nonconstant(form, min(dimension + SPARE, size - 1))
    linked = (form != 0).astype(float)
    jumps = vectors - linked @ vectors / linked.sum(axis=1).clip(1)[:, None]
    while True:
        ritz = np.linalg.eigh(vectors.T @ (form @ vectors))[1][:, :dimension]
        sizes = np.square(jumps @ ritz).sum(axis=1)
        if sizes.max() < SPIKE / size or vectors.shape[1] == dimension:
            return vectors @ ritz
        allowed = np.linalg.svd(jumps[[sizes.argmax()]])[2][1:].T
        vectors, jumps = vectors @ allowed, jumps @ allowed
