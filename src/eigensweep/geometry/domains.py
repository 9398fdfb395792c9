"""The built-in domains."""

import numpy as np

from eigensweep.geometry.domain import Domain, Spectrum


class Box(Domain):
    title, dimension, volume = "unit square", 2, 1.0

    def place(self, uniform: np.ndarray) -> np.ndarray:
        return uniform

    def outline(self) -> list[np.ndarray]:
        return [np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])]

    def spectrum(self, count: int) -> Spectrum:
        orders = np.indices((int(2 * count**0.5) + 2,) * 2)[::-1].reshape(2, -1).T
        orders = orders[np.argsort((orders**2).sum(axis=1), kind="stable")[:count]]
        return Spectrum(
            np.pi**2 * (orders**2).sum(axis=1),
            lambda points: np.cos(np.pi * points[:, None, :] * orders).prod(axis=2),
        )


class LShape(Domain):
    title, dimension, volume = "L-shape", 2, 3.0

    def place(self, uniform: np.ndarray) -> np.ndarray:
        square, x = np.divmod(3 * uniform[:, 0], 1)
        return np.column_stack([x + (square == 1), uniform[:, 1] + (square == 2)])

    def outline(self) -> list[np.ndarray]:
        return [np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)])]


DOMAINS: dict[str, Domain] = {"box": Box(), "lshape": LShape()}
