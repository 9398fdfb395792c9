"""The compiled loops that cut cells, in one to three dimensions.

A cell lies around the origin and is bounded by planes. A plane is a row: its unit normal, and last
its height above the origin. Each side is found alone, as what the other planes leave of its own.
Planes come nearest first, so most that miss the cell are dismissed in a few steps.
"""

import numpy as np

from eigensweep.compiling import compiled

# Normals closer than this angle are parallel.
PARALLEL = 1e-12
# For each dimension, the neighbours that give a tangent plane.
TANGENT_NEIGHBORS = 5
# The edge of a sheet is placed from this many neighbours. More would bridge its bays.
EDGE_NEIGHBORS = 60
# A patch with less variance than this share across itself is one row of a lattice.
THIN = 0.05
# A neighbour whose cosine with the tangent plane is less than this is on another fold.
STEEP = 0.85
# What is known of a cell in a tangent plane.
FINAL, OPEN, FLAT = 0, 1, 2


@compiled
def _ends(planes: np.ndarray, count: int, areas: np.ndarray) -> float:
    reach = 0.0
    for sign in (-1.0, 1.0):
        nearest = -1
        for j in range(count):
            if planes[j, 0] * sign > 0 and (nearest < 0 or planes[j, 1] < planes[nearest, 1]):
                nearest = j
        areas[nearest] = 1
        reach = max(reach, planes[nearest, 1])
    return reach


@compiled
def _edges(planes: np.ndarray, count: int, areas: np.ndarray, corners: np.ndarray) -> float:
    """`corners` receives the first end of each side."""
    reach = 0.0
    for j in range(count):
        x, y, height = planes[j, 0], planes[j, 1], planes[j, 2]
        low, high = -np.inf, np.inf
        for k in range(count):
            slope = planes[k, 1] * x - planes[k, 0] * y
            facing = planes[k, 0] * x + planes[k, 1] * y
            room = planes[k, 2] - height * facing
            if slope > PARALLEL:
                high = min(high, room / slope)
            elif slope < -PARALLEL:
                low = max(low, room / slope)
            elif facing > 0 and (planes[k, 2] < height or (planes[k, 2] == height and k < j)):
                high = low
            if high <= low:
                break
        if high > low:
            areas[j] = high - low
            corners[j, 0], corners[j, 1] = height * x - low * y, height * y + low * x
            reach = max(reach, height * height + low * low)
    return np.sqrt(reach)


@compiled
def _faces(planes: np.ndarray, count: int, areas: np.ndarray) -> float:
    """Each face is a polygon in its own plane, around the foot of the normal."""
    lines, lengths, corners = (
        np.empty((count + 4, 3)),
        np.empty(count + 4),
        np.empty((count + 4, 2)),
    )
    reach, bound = 0.0, 4 * planes[:count, 3].max()
    for j in range(count):
        x, y, z, height = planes[j, 0], planes[j, 1], planes[j, 2], planes[j, 3]
        sign = 1.0 if z >= 0 else -1.0
        scale = -1 / (sign + z)
        first = (1 + sign * x * x * scale, sign * x * y * scale, -sign * x)
        second = (x * y * scale, sign + y * y * scale, -y)
        # The face starts as a square, and only the planes that cut what is left are kept.
        for k in range(4):
            lines[k, 0], lines[k, 1] = (k == 0) - (k == 1), (k == 2) - (k == 3)
            lines[k, 2], lengths[k] = bound, 2 * bound
            corners[k, 0], corners[k, 1] = bound * (1 - 2 * (k % 2)), bound * (1 - 2 * (k // 2))
        used, radius = 4, 2 * bound
        for k in range(count):
            a, b, c = planes[k, 0], planes[k, 1], planes[k, 2]
            u = a * first[0] + b * first[1] + c * first[2]
            v = a * second[0] + b * second[1] + c * second[2]
            room = planes[k, 3] - height * (a * x + b * y + c * z)
            cut = 0
            for corner in range(used):
                cut += u * corners[corner, 0] + v * corners[corner, 1] > room
            if k == j or cut == 0:
                continue
            if cut == used:
                used = 0
                break
            norm = np.sqrt(u * u + v * v)
            lines[used, 0], lines[used, 1], lines[used, 2] = u / norm, v / norm, room / norm
            lengths[: used + 1] = 0
            radius, kept = _edges(lines, used + 1, lengths, corners), 0
            for line in range(used + 1):
                if lengths[line] > 0:
                    for axis in range(3):
                        lines[kept, axis] = lines[line, axis]
                    corners[kept, 0], corners[kept, 1] = corners[line, 0], corners[line, 1]
                    lengths[kept] = lengths[line]
                    kept += 1
            used = kept
        for line in range(used):
            areas[j] += lengths[line] * lines[line, 2] / 2
        if areas[j] > 0:
            reach = max(reach, height * height + radius * radius)
    return np.sqrt(reach)


@compiled
def _cut(
    planes: np.ndarray, count: int, areas: np.ndarray, corners: np.ndarray
) -> tuple[float, float]:
    """Fill in the area of each side. Returns the volume, and the farthest corner's distance."""
    dimension = planes.shape[1] - 1
    areas[:] = 0
    if dimension == 1:
        reach = _ends(planes, count, areas)
    elif dimension == 2:
        reach = _edges(planes, count, areas, corners)
    else:
        reach = _faces(planes, count, areas)
    volume = 0.0
    for j in range(count):
        volume += areas[j] * planes[j, dimension] / dimension
    return volume, reach


@compiled
def cut_cells(planes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """From planes (cells, count, dimension + 1): areas, volumes, reaches and, in 2D, corners."""
    size, count = planes.shape[:2]
    areas, corners = np.empty((size, count)), np.zeros((size, count, 2))
    volumes, reaches = np.empty(size), np.empty(size)
    for i in range(size):
        volumes[i], reaches[i] = _cut(planes[i], count, areas[i], corners[i])
    return areas, volumes, reaches, corners


@compiled
def _flatten(offsets: np.ndarray, weights: np.ndarray, axes: np.ndarray, flat: np.ndarray) -> None:
    """Coordinates `flat` along the leading principal `axes` of weighted rows, by power iteration.

    The arrays hold one coordinate per row. Each axis starts at the point that the earlier ones
    explain least, which on a smooth patch is nearly right already.
    """
    (ambient, count), dimension = offsets.shape, len(axes)
    for step in range(3):
        for a in range(dimension):
            if step == 0:
                best, most = 0, -1.0
                for j in range(count):
                    square = 0.0
                    for c in range(ambient):
                        square += offsets[c, j] ** 2
                    for b in range(a):
                        square -= flat[b, j] ** 2
                    if square * weights[j] > most:
                        best, most = j, square * weights[j]
                for c in range(ambient):
                    axes[a, c] = offsets[c, best]
            else:
                for c in range(ambient):
                    total = 0.0
                    for j in range(count):
                        total += weights[j] * flat[a, j] * offsets[c, j]
                    axes[a, c] = total
            for b in range(a):
                along = 0.0
                for c in range(ambient):
                    along += axes[a, c] * axes[b, c]
                for c in range(ambient):
                    axes[a, c] -= along * axes[b, c]
            norm = 1e-300
            for c in range(ambient):
                norm += axes[a, c] ** 2
            for j in range(count):
                flat[a, j] = 0
            for c in range(ambient):
                axes[a, c] /= np.sqrt(norm)
                for j in range(count):
                    flat[a, j] += axes[a, c] * offsets[c, j]


@compiled
def _outside(planes: np.ndarray, count: int, x: float, y: float) -> bool:
    """Whether the cell's point and its neighbours, seen from (x, y), lie within half a turn."""
    left, right = (-x, -y), (-x, -y)
    for j in range(count):
        u, v = 2 * planes[j, 2] * planes[j, 0] - x, 2 * planes[j, 2] * planes[j, 1] - y
        past_left, past_right = left[0] * v > left[1] * u, right[0] * v < right[1] * u
        if past_left and past_right:
            return False
        left, right = (u, v) if past_left else left, (u, v) if past_right else right
    return True


@compiled
def _free_edge(planes: np.ndarray, count: int, walls: np.ndarray) -> int:
    """Write the sides of the hull of a point and its neighbours to `walls`, and count them.

    The hull of random points falls short of their region by one point's share of the area for each
    side (Efron), so each moves out by that much. A side through three points was sampled on
    purpose, as a lattice's is, and stays.
    """
    x, y = np.zeros(count + 1), np.zeros(count + 1)
    for j in range(count):
        x[j], y[j] = 2 * planes[j, 2] * planes[j, 0], 2 * planes[j, 2] * planes[j, 1]
    radius, area, sides = 2 * planes[count - 1, 2], 0.0, 0
    slack, lengths = 1e-4 * radius, np.empty(count + 1)
    # The farthest neighbour is on the hull. Wrap it anticlockwise from there.
    here, u, v = count - 1, planes[count - 1, 0], planes[count - 1, 1]
    while sides <= count:
        ahead, length, straightest = here, 0.0, -2.0
        for j in range(count + 1):
            step = np.sqrt((x[j] - x[here]) ** 2 + (y[j] - y[here]) ** 2)
            if step > 1e-9 * radius:
                cosine = (u * (y[j] - y[here]) - v * (x[j] - x[here])) / step
                if cosine > straightest + 1e-12 or (cosine > straightest - 1e-12 and step > length):
                    ahead, length, straightest = j, step, cosine
        u, v = (y[ahead] - y[here]) / length, (x[here] - x[ahead]) / length
        height, touching = u * x[here] + v * y[here], 0
        for j in range(count + 1):
            touching += u * x[j] + v * y[j] > height - slack
        walls[sides, 0], walls[sides, 1], walls[sides, 2] = u, v, height
        lengths[sides] = length if touching < 3 else np.inf
        area, sides, here = area + height * length / 2, sides + 1, ahead
        if here == count - 1:
            break
    share = area / max(count + 1 - sides, 1)
    for side in range(sides):
        walls[side, 2] += min(share / lengths[side], np.sqrt(share)) + 1e-9 * radius
    return sides


@compiled
def _free_end(planes: np.ndarray, count: int, walls: np.ndarray) -> int:
    """A curve goes on past its last point by the scatter of its gaps.

    That is one gap for random points, and nothing for even ones.
    """
    gaps = planes[1:count, 1] - planes[: count - 1, 1]
    walls[0, 0], walls[0, 1] = -planes[0, 0], 2 * gaps.std() if count > 1 else 0.0
    return 1


@compiled
def tangent_cells(
    points: np.ndarray,
    cells: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    dimension: int,
    trim: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cells in tangent planes, where each neighbour keeps its true distance.

    Returns the areas of the sides, the volumes and the states. With `trim`, a cell that is not
    final is cut at the free edge.
    """
    (size, count), ambient = neighbors.shape, points.shape[1]
    areas, volumes, states = np.zeros((size, count)), np.empty(size), np.empty(size, np.int8)
    most = 2 * count + 2 * dimension + 1
    planes, found, corners = np.zeros((most, dimension + 1)), np.empty(most), np.empty((most, 2))
    offsets, weights, columns = (
        np.empty((ambient, count)),
        np.empty(count),
        np.empty(count, np.intp),
    )
    axes, flat = np.empty((dimension, ambient)), np.empty((dimension, count))
    for i in range(size):
        radius = distances[i, count - 1]
        for j in range(count):
            for c in range(ambient):
                offsets[c, j] = points[neighbors[i, j], c] - points[cells[i], c]
        # The fewest neighbours that span a plane give it, since more may lie on another fold.
        few = TANGENT_NEIGHBORS * dimension
        while True:
            for j in range(count):
                weights[j] = j < few
            _flatten(offsets, weights, axes, flat)
            along, across = 0.0, 0.0
            for j in range(min(few, count)):
                along, across = along + flat[0, j] ** 2, across + flat[dimension - 1, j] ** 2
            if few >= count or across >= 2 * THIN * along:
                break
            few *= 2
        along, across, nearest, kept = 0.0, 0.0, 0, 0
        for j in range(count):
            norm = 0.0
            for a in range(dimension):
                norm += flat[a, j] ** 2
            if j > 4 * dimension and norm < (STEEP * distances[i, j]) ** 2:
                continue
            for a in range(dimension):
                planes[kept, a] = flat[a, j] / np.sqrt(norm) if norm > 0 else a == 0
            planes[kept, dimension], columns[kept] = distances[i, j] / 2, j
            along, across = along + flat[0, j] ** 2, across + flat[dimension - 1, j] ** 2
            kept += 1
            if nearest == 0 and kept >= EDGE_NEIGHBORS and across >= THIN * along:
                nearest = kept
        used = kept + 2 * dimension
        for j in range(kept, used):
            for a in range(dimension):
                planes[j, a] = (j - kept == 2 * a) - (j - kept == 2 * a + 1)
            planes[j, dimension] = radius
        volumes[i], reach = _cut(planes, used, found, corners)
        # A point beyond the neighbours can only cut a corner that is over half as far.
        final = 2 * reach <= radius
        for j in range(kept if dimension == 2 else 0):
            if final and found[j] > 0:
                final = not _outside(planes, kept, corners[j, 0], corners[j, 1])
        states[i] = FINAL if final else FLAT if across < THIN * along else OPEN
        if trim and not final and dimension < 3:
            if dimension == 2:
                used += _free_edge(planes, nearest or kept, planes[used:])
            elif reach == radius:
                used += _free_end(planes, kept, planes[used:])
            volumes[i] = _cut(planes, used, found, corners)[0]
        for j in range(kept):
            areas[i, columns[j]] = found[j]
    return areas, volumes, states


@compiled
def projected(
    points: np.ndarray,
    support: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    dimension: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each point moved onto the quadratic that fits its neighbours in `support`, and that fit's
    root mean square residual.

    Weights fall smoothly to zero at the last neighbour, so that near points move alike.
    """
    (size, count), ambient = neighbors.shape, points.shape[1]
    terms = (dimension + 1) * (dimension + 2) // 2
    moved, residuals, centre = np.empty((size, ambient)), np.empty(size), np.empty(ambient)
    offsets, weights = np.empty((ambient, count + 1)), np.zeros(count + 1)
    axes, flat = np.empty((dimension, ambient)), np.empty((dimension, count + 1))
    basis = np.empty((terms, count + 1))
    for i in range(size):
        radius = 1.0001 * distances[i, count - 1]
        for j in range(count):
            weights[j] = 1 - (distances[i, j] / radius) ** 2
        total = weights.sum()
        # The point itself comes last, with no weight, so that the fit is evaluated there.
        for c in range(ambient):
            centre[c] = 0
            for j in range(count):
                centre[c] += weights[j] / total * support[neighbors[i, j], c]
            for j in range(count):
                offsets[c, j] = (support[neighbors[i, j], c] - centre[c]) / radius
            offsets[c, count] = (points[i, c] - centre[c]) / radius
        _flatten(offsets, weights, axes, flat)
        for j in range(count + 1):
            basis[0, j], term = 1, dimension + 1
            for a in range(dimension):
                basis[a + 1, j] = flat[a, j]
                for b in range(a + 1):
                    basis[term, j] = flat[a, j] * flat[b, j]
                    term += 1
        for term in range(terms):
            for earlier in range(term + 1):
                product = 0.0
                for j in range(count):
                    product += weights[j] * basis[term, j] * basis[earlier, j]
                if earlier < term:
                    for j in range(count + 1):
                        basis[term, j] -= product * basis[earlier, j]
                else:
                    # A term that the others explain, as on two rows of a lattice, is left out.
                    scale = product**-0.5 if product > 1e-12 else 0.0
                    for j in range(count + 1):
                        basis[term, j] *= scale
        left = 0.0
        for c in range(ambient):
            moved[i, c] = centre[c]
            for j in range(count):
                left += weights[j] * offsets[c, j] ** 2
            for term in range(terms):
                coefficient = 0.0
                for j in range(count):
                    coefficient += weights[j] * basis[term, j] * offsets[c, j]
                moved[i, c] += radius * coefficient * basis[term, count]
                left -= coefficient**2
        residuals[i] = radius * np.sqrt(max(left, 0) / total)
    return moved, residuals
