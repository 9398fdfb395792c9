"""Whether the spacing of a sample bears out what a user says of their domain.

A wrong volume or eigenvalue would skew every error. But a sample cannot resolve a very thin shape,
so a doubt is only a remark.
"""

import math

import numpy as np

from eigensweep.geometry.own import OwnDomain
from eigensweep.graphs.weights import log_ball_volume

CENTRES, NEIGHBORS, PAIRS = 500, 32, 9
# In more dimensions most points of a sample are near its boundary, or see its curvature.
MOST_DIMENSIONS = 6


@np.errstate(all="ignore")
def doubt(shape: OwnDomain) -> str:
    """The first thing that does not fit, or nothing."""
    points, d = shape.probes - shape.probes.mean(axis=0), shape.dimension
    if d > MOST_DIMENSIONS:
        return ""
    nearness = points[:CENTRES] @ points.T - np.vecdot(points, points) / 2
    near = np.argpartition(nearness, -NEIGHBORS - 1)[:, -NEIGHBORS - 1 :]
    distances = np.linalg.norm(points[near] - points[:CENTRES, None], axis=2)
    near = np.take_along_axis(near, distances.argsort(), 1)[:, 1:]
    distances = np.sort(distances)[:, 1:]
    if not distances.all():
        return "sample gives some points twice"

    seen = 1 / np.log(distances[:, [7]] / distances[:, :7]).mean()  # Levina and Bickel
    if abs(seen - d) > max(0.5, d / 5):
        return f"its points are spaced as in dimension {seen:.1f}"
    # The ball that reaches neighbour k holds about k/n of the volume, to one part in √k.
    logs = log_ball_volume(d) + d * np.log(distances[:, -1]) + math.log(len(points) / NEIGHBORS)
    low, middle, high = np.quantile(logs, [0.25, 0.5, 0.75])
    if high - low > 2.2 / NEIGHBORS**0.5 and (d <= 2 or not shape.has_boundary):
        return "its points do not look uniform by volume"
    if abs(middle - math.log(shape.volume)) > 0.1 * d + 0.02 * d**2 * shape.has_boundary:
        return f"its points are spaced as in a volume of {math.exp(middle):.2g}"
    return _eigenvalue_doubt(shape, near[:, :4], distances[:, :4])


def _eigenvalue_doubt(shape: OwnDomain, near: np.ndarray, distances: np.ndarray) -> str:
    """λ is the mean of |∇u|² over that of u², and a step in a random direction sees 1/d of it."""
    if not (spectrum := shape.spectrum(PAIRS, False)):
        return ""
    functions = spectrum.functions(shape.probes)
    slopes = (functions[near] - functions[:CENTRES, None]) / distances[..., None]
    quotients = shape.dimension * np.mean(slopes**2, axis=(0, 1)) / np.mean(functions**2, axis=0)
    for index, (given, seen) in enumerate(zip(spectrum.values, quotients, strict=True), start=1):
        if given and not 2 / 3 < seen / given < 3 / 2:
            return f"eigenvalue {index} is {given:.3g}, but its function's slopes give {seen:.2g}"
    return ""
