"""Functions that are cubic on each triangle of a mesh: the stored form of a reference spectrum."""

from dataclasses import dataclass

import numpy as np
import shapely

from eigensweep.geometry.domain import Spectrum
from eigensweep.threads import spans


def monomials(u: np.ndarray, v: np.ndarray, degree: int) -> np.ndarray:
    powers = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    return np.column_stack([u**i * v**j for i, j in powers])


@dataclass(frozen=True)
class MeshSpectrum:
    values: np.ndarray
    triangles: np.ndarray
    """Shape (triangles, 3, 2)."""
    coefficients: np.ndarray
    """Shape (triangles, 10, eigenpairs): of `monomials` along two sides from the first corner."""

    def spectrum(self, count: int) -> Spectrum:
        tree = shapely.STRtree(shapely.polygons(self.triangles))
        corners, coefficients = self.triangles[:, 0], self.coefficients[..., :count]
        inverses = np.linalg.inv(self.triangles[:, 1:] - corners[:, None])

        def evaluate(points: np.ndarray) -> np.ndarray:
            point, triangle = tree.query(shapely.points(points))
            u, v = np.vecmat(points[point] - corners[triangle], inverses[triangle]).T
            inside = np.minimum(np.minimum(u, v), 1 - u - v) >= 0
            homes = np.full(len(points), -1)
            homes[point[inside]] = triangle[inside]
            # Rounding, or a curved boundary, leaves a few points just outside the mesh.
            homes[homes < 0] = tree.nearest(shapely.points(points[homes < 0]))
            u, v = np.vecmat(points - corners[homes], inverses[homes]).T
            return np.vecmat(monomials(u, v, 3), coefficients[homes])

        return Spectrum(
            self.values[:count],
            lambda points: np.vstack([evaluate(points[span]) for span in spans(len(points))]),
        )
