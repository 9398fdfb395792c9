import numpy as np

import eigensweep as es


class Curve(es.Domain):
    title, dimension, volume, has_boundary = "closed curve", 1, 1, False

    def sample(self, count, rng):
        z = np.exp(2j * np.pi * rng.random(count))
        return np.c_[z, 2 / 3 * z**3].view(float) / (2 * np.pi * 5**0.5)

    def eigenpairs(self, points, count):
        angles, j = np.arctan2(points[:, [1]], points[:, [0]]), np.arange(1, count + 1)
        return (2 * np.pi * (j // 2)) ** 2, np.cos(j // 2 * angles - np.pi / 4 * (-1) ** j)
