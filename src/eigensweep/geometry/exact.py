"""Domains whose spectra have closed forms."""

import math

import numpy as np

from eigensweep.geometry.domain import Domain, Spectrum, rectangle_ring


def _lowest(orders: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    first = np.argsort(values, kind="stable")[:count]
    return orders[first], values[first]


def _lattice(low: int, high: int, dimension: int) -> np.ndarray:
    """Rows of whole numbers, the first changing fastest."""
    return np.indices((high + 1 - low,) * dimension)[::-1].reshape(dimension, -1).T + low


def _wave(orders: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """cos(nθ) for an order n ≥ 0, and sin(−nθ) for a negative one."""
    return np.cos(angles[:, None] * np.abs(orders) - np.pi / 2 * (orders < 0))


class Box(Domain):
    drops_points = False

    def __init__(self, title: str, *sides: float) -> None:
        self.title, self.sides, self.dimension = title, np.array(sides), len(sides)
        self.volume, self.x_range = math.prod(sides), (0, sides[0])
        self.is_planar = self.dimension == 2
        self.view = "" if self.is_planar else "the slice at height 0.3"

    def place(self, uniform: np.ndarray) -> np.ndarray:
        return uniform * self.sides

    def outline(self) -> list[np.ndarray]:
        return [rectangle_ring(0, 0, *self.sides[:2])]

    def chart(self, places: np.ndarray) -> np.ndarray:
        return np.pad(places, [(0, 0), (0, self.dimension - 2)], constant_values=0.3)

    def depth(self, points: np.ndarray, limit: float) -> np.ndarray:
        return np.minimum(points, self.sides - points).min(axis=1)

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        reach = (count ** (1 / self.dimension) + 1) * 2 * self.sides.max() / self.sides.min()
        waves = _lattice(int(dirichlet), int(reach), self.dimension) * np.pi / self.sides
        waves, values = _lowest(waves, (waves**2).sum(axis=1), count)
        shape = np.sin if dirichlet else np.cos
        return Spectrum(
            values,
            lambda points: math.prod(
                map(shape, map(np.outer, points.T, waves.T)), start=np.ones(1)
            ),
        )


class Interval(Box):
    picture = "curve"

    def __init__(self) -> None:
        super().__init__("unit interval", 1)
        self.view = "the values against x"

    def outline(self) -> list[np.ndarray]:
        return []


class Circle(Domain):
    title, volume, x_range = "unit circle", 2 * math.pi, (-1, 1)
    dimension, coordinates = 1, 2
    has_boundary = is_planar = drops_points = False
    picture, view = "curve", "the values against the angle"

    def place(self, uniform: np.ndarray) -> np.ndarray:
        return np.hstack([np.cos(2 * np.pi * uniform), np.sin(2 * np.pi * uniform)])

    def along(self, points: np.ndarray) -> np.ndarray:
        return np.arctan2(points[:, 1], points[:, 0]) % (2 * np.pi)

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        places = np.arange(count)
        orders = (places + 1) // 2 * (2 * (places % 2) - 1)
        return Spectrum(orders**2.0, lambda points: _wave(orders, self.along(points)))


class Disk(Domain):
    title, volume, x_range = "unit disk", math.pi, (-1, 1)

    def place(self, uniform: np.ndarray) -> np.ndarray:
        points = 2 * uniform - 1
        return points[np.hypot(*points.T) <= 1]

    def outline(self) -> list[np.ndarray]:
        # A polygon of the disk's area has its eigenvalues, to within the cube of a side.
        step = 2 * np.pi / 256
        angles = step * (np.arange(257) % 256)
        return [np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(step / np.sin(step))]

    def depth(self, points: np.ndarray, limit: float) -> np.ndarray:
        return 1 - np.hypot(*points.T)

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        from scipy import special

        reach = int(2 * count**0.5) + 4
        find = special.jn_zeros if dirichlet else special.jnp_zeros
        modes = [] if dirichlet else [(0, 0.0)]
        for n in range(reach):
            modes += [(s, root) for root in find(n, reach // 3 + 2) for s in dict.fromkeys((n, -n))]
        orders, roots = np.array(modes).T
        orders, roots = _lowest(orders, roots, count)

        def functions(points: np.ndarray) -> np.ndarray:
            radial = special.jv(np.abs(orders), np.outer(np.hypot(*points.T), roots))
            return radial * _wave(orders, np.arctan2(points[:, 1], points[:, 0]))

        return Spectrum(roots**2, functions)


class Sphere(Domain):
    title, volume, x_range = "unit sphere", 4 * math.pi, (-1, 1)
    has_boundary = is_planar = drops_points = False
    coordinates = 3
    view = "longitude and latitude in degrees"

    def place(self, uniform: np.ndarray) -> np.ndarray:
        latitudes = np.degrees(np.arcsin(2 * uniform[:, 1] - 1))
        return self.chart(np.column_stack([360 * uniform[:, 0], latitudes]))

    def outline(self) -> list[np.ndarray]:
        return [rectangle_ring(-180, -90, 180, 90)]

    def chart(self, places: np.ndarray) -> np.ndarray:
        east, north = np.radians(places.T)
        return np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        degrees = np.sqrt(np.arange(count)).astype(int)
        orders = np.arange(count) - degrees * (degrees + 1)

        def functions(points: np.ndarray) -> np.ndarray:
            from scipy.special import sph_legendre_p

            polar = np.arccos(points[:, 2:].clip(-1, 1))
            legendre = sph_legendre_p(degrees, np.abs(orders), polar)[0]
            return legendre * _wave(orders, np.arctan2(points[:, 1], points[:, 0]))

        return Spectrum(degrees * (degrees + 1.0), functions)


class Torus(Domain):
    """The unit square with opposite sides joined, as two circles in four dimensions."""

    title, volume, x_range = "flat torus", 1.0, (-0.5 / math.pi, 0.5 / math.pi)
    has_boundary = is_planar = drops_points = False
    coordinates = 4
    view = "the square whose opposite sides are joined"

    def place(self, uniform: np.ndarray) -> np.ndarray:
        return self.chart(uniform)

    def outline(self) -> list[np.ndarray]:
        return [rectangle_ring(0, 0, 1, 1)]

    def chart(self, places: np.ndarray) -> np.ndarray:
        return np.hstack([np.cos(2 * np.pi * places), np.sin(2 * np.pi * places)]) / (2 * np.pi)

    def spectrum(self, count: int, dirichlet: bool) -> Spectrum:
        reach = int(count**0.5) + 1
        orders = _lattice(-reach, reach, 2)[::-1]
        orders, squares = _lowest(orders, (orders**2).sum(axis=1), count)

        def functions(points: np.ndarray) -> np.ndarray:
            angles = np.arctan2(points[:, 2:], points[:, :2])
            return _wave(orders[:, 0], angles[:, 0]) * _wave(orders[:, 1], angles[:, 1])

        return Spectrum(4 * np.pi**2 * squares, functions)
