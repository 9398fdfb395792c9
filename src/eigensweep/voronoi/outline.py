"""Cut convex cells to a polygon, which may have holes, slits and inward corners."""

import numpy as np
import shapely

from eigensweep.geometry.domain import Domain
from eigensweep.voronoi.cells import CLOSEST


class Outline:
    """It learns which neighbours lie behind a wall, and so must not cut a cell."""

    def __init__(self, domain: Domain, points: np.ndarray, width: float) -> None:
        self.domain, self.points, self.width = domain, points, width
        rings = domain.outline()
        # Map coordinates would leave too few digits to tell which bisector a side lies on.
        self.origin = rings[0].mean(axis=0)
        self.shape = shapely.Polygon(rings[0] - self.origin, [r - self.origin for r in rings[1:]])
        self.frame = rings[0].min(axis=0) - width, rings[0].max(axis=0) + width
        self.depths = domain.depth(points, 4 * width).clip(CLOSEST * width, 4 * width)
        self.hidden = np.empty(0, dtype=np.int64)

    def _pairs(self, cells: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
        return cells * len(self.points) + neighbors

    def ignore_hidden(self, cells: np.ndarray, neighbors: np.ndarray, planes: np.ndarray) -> None:
        """Move the bisectors of hidden neighbours out beyond the frame."""
        if len(self.hidden):
            hidden = np.isin(self._pairs(cells[:, None], neighbors), self.hidden)
            planes[:, : hidden.shape[1], -1][hidden] = 2 * np.ptp(self.frame, axis=0).sum()

    def near(self, cells: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """The cells that the boundary, or a neighbour behind it, may cut."""
        return np.flatnonzero(self.depths[cells] < 2 * reach)

    def cut(
        self,
        cells: np.ndarray,
        neighbors: np.ndarray,
        planes: np.ndarray,
        corners: np.ndarray,
        owners: np.ndarray,
    ) -> tuple[np.ndarray, ...]:
        """For each cell: its sides, area, reach and leak, and whether it must be cut again.

        `owners` gives the cell of each corner, by its place in `cells`.
        """
        centres = self.points[cells] - self.origin
        pieces = self._pieces(corners + centres[owners], owners, centres)
        rings, ring_owners = shapely.get_rings(pieces, return_index=True)
        places, numbers = shapely.get_coordinates(rings, return_index=True)
        starts = np.flatnonzero(numbers[1:] == numbers[:-1])
        owners, steps = ring_owners[numbers[starts]], places[starts + 1] - places[starts]
        firsts, lengths = places[starts] - centres[owners], np.hypot(*steps.T)
        middles = firsts + steps / 2

        # A side belongs to the bisector that it lies on, and otherwise to the boundary.
        gaps = planes[owners, :, 2] - np.matvec(planes[owners, :, :2], middles)
        columns, shared = gaps.argmin(axis=1), gaps.min(axis=1) < 1e-8 * self.width
        sides, reach = np.zeros(neighbors.shape), np.zeros(len(cells))
        np.maximum.at(reach, owners, np.hypot(*firsts.T))
        # Beside an inward corner, a wall's line passes nearer to the point than any wall does.
        heights = np.abs(firsts[:, 0] * steps[:, 1] - firsts[:, 1] * steps[:, 0])
        heights = np.maximum(heights / lengths.clip(1e-300), self.depths[cells[owners]])
        leak = np.bincount(owners, ~shared * lengths / heights, len(cells))

        owners, columns, middles, lengths = (a[shared] for a in (owners, columns, middles, lengths))
        own, others = self.points[cells[owners]], neighbors[owners, columns]
        behind = np.flatnonzero(~self.domain.holds(own, self.points[others]))
        # Two cells may meet around a corner. The way between them is then that much longer.
        lengths[behind] *= planes[owners[behind], columns[behind], 2] / np.hypot(*middles[behind].T)
        np.add.at(sides, (owners, columns), lengths)
        # They may not meet where the neighbour cannot see.
        meetings = own[behind] + middles[behind]
        behind = behind[~self.domain.holds(meetings, self.points[others[behind]])]
        self.hidden = np.append(self.hidden, self._pairs(cells[owners[behind]], others[behind]))
        again = np.bincount(owners[behind], minlength=len(cells)) > 0
        return sides, shapely.area(pieces).clip(1e-9 * self.width**2), reach, leak, again

    def _pieces(self, corners: np.ndarray, owners: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Of each convex cell, the part inside the polygon that its point lies in."""
        pieces = shapely.convex_hull(shapely.linestrings(corners, indices=owners))
        shapely.prepare(self.shape)
        crossing = np.flatnonzero(~shapely.contains_properly(self.shape, pieces))
        parts, sources = shapely.get_parts(
            shapely.intersection(pieces[crossing], self.shape), return_index=True
        )
        misses = shapely.distance(parts, shapely.points(centres[crossing[sources]]))
        ranked = np.lexsort([misses, shapely.area(parts) == 0, sources])
        nearest = ranked[np.unique(sources[ranked], return_index=True)[1]]
        pieces[crossing[sources[nearest]]] = parts[nearest]
        return pieces
