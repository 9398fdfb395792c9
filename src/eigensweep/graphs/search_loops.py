"""The compiled loop of the search among all pairs."""

import numpy as np

from eigensweep.compiling import compiled

CHUNK = 32


@compiled
def _insert(squares: np.ndarray, found: np.ndarray, i: int, j: int, square: float) -> None:
    """Keep row i sorted by distance and then by index, so that the order of calls is immaterial."""
    place = squares.shape[1]
    while place and (
        square < squares[i, place - 1]
        or (square == squares[i, place - 1] and j < found[i, place - 1])
    ):
        place -= 1
        if place + 1 < squares.shape[1]:
            squares[i, place + 1], found[i, place + 1] = squares[i, place], found[i, place]
    if place < squares.shape[1]:
        squares[i, place], found[i, place] = square, j


@compiled
def take_nearer(
    points: np.ndarray,
    floors: np.ndarray,
    first: int,
    second: int,
    bounds: np.ndarray,
    squares: np.ndarray,
    found: np.ndarray,
) -> None:
    """Measure the pairs of one tile that could be among either end's nearest, and list them.

    `floors[a, b]` is at most the squared distance of points first + a and second + b, and
    `bounds` is at least the last column of `squares`.
    """
    height, width = floors.shape
    others = bounds[second : second + width]
    for a in range(height):
        i, row = first + a, floors[a]
        for start in range(0, width, CHUNK):
            # With no branch, this loop becomes a few vector instructions.
            hits, bound = False, bounds[i]
            for offset in range(CHUNK):
                b = np.uint64(start + offset)
                hits |= (row[b] <= bound) | (row[b] <= others[b])
            if not hits:
                continue
            for column in range(start, start + CHUNK):
                j = second + column
                if row[column] <= max(bounds[i], others[column]) and i < j < len(points):
                    square = 0.0
                    for axis in range(points.shape[1]):
                        square += (points[i, axis] - points[j, axis]) ** 2
                    _insert(squares, found, i, j, square)
                    _insert(squares, found, j, i, square)
                    bounds[i] = squares[i, -1] * (1 + 1e-6) + 1e-37
                    bounds[j] = squares[j, -1] * (1 + 1e-6) + 1e-37
