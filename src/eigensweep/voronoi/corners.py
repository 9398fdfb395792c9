"""Calibrate the weights at inward corners, where modes have an infinite slope.

At a corner of angle ω > π, every mode is a multiple of s = r^α cos(αθ) plus something smoother,
with α = π/ω, and a sine for Dirichlet conditions. The few edges there get the energy of s wrong by
chance, which outweighs the error of all the rest. So they are scaled until it is right, as in
energy-corrected finite elements.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from scipy import sparse

from eigensweep.graphs.graph import StoredGraph
from eigensweep.graphs.search import search_tree
from eigensweep.solvers.algebraic import cholesky_solver
from eigensweep.voronoi.cells import Cells

# Shallower corners, in radians, do no harm.
LEAST_ANGLE = 1.15 * np.pi
# In cell widths: the least and greatest radius around a corner over which its energy is measured,
# and the margin beyond that must be free of other walls.
LEAST_RADIUS, MOST_RADIUS, MARGIN = 4, 16, 2.5
# The edges of this many nodes nearest the corner are scaled, by at most this factor.
CORE, MOST_FACTOR = 4, 4


def calibrated(cells: Cells, points: np.ndarray, rings: list[np.ndarray], width: float) -> Cells:
    """`points` are in the order of the nodes, and a typical cell is `width` across."""
    weights, factors, tree = cells.graph.weights, np.zeros(len(points)), None
    leak = np.zeros(len(points)) if cells.leak is None else cells.leak
    for corner, direction, angle, radius in _inward_corners(rings, width):
        tree = tree or search_tree(points)
        nodes = np.array(tree.query_ball_point([corner.real, corner.imag], radius + MARGIN * width))
        if len(nodes) <= 4 * CORE:
            continue
        # With the corner's bisector as the real axis, the cut of the power lies outside the domain.
        places = (points[nodes] @ [1, 1j] - corner) / direction * np.exp(-0.5j * angle) / radius
        nodes, places = (array[np.abs(places).argsort()] for array in (nodes, places))
        power = places ** (np.pi / angle)
        singular = power.imag if cells.leak is None else power.real
        window = (1 - np.abs(places).clip(0, 1) ** 2) ** 2
        factors[nodes[:CORE]] = _factor(weights[nodes][:, nodes], leak[nodes], singular, window)
    if not factors.any():
        return cells
    graph = StoredGraph(_scaled(weights, factors))
    leak = leak * np.where(factors, factors, 1)
    return replace(cells, graph=graph, leak=None if cells.leak is None else leak)


def _inward_corners(
    rings: list[np.ndarray], width: float
) -> Iterator[tuple[complex, complex, float, float]]:
    """Of each that the cells resolve: its place, outgoing direction, angle and clear radius."""
    rings = [_sharpened(ring, width) for ring in rings]
    walls = shapely.linestrings(np.vstack([np.stack([r[:-1], r[1:]], axis=1) for r in rings]))
    for ring in rings:
        sides = np.diff(places := ring @ [1, 1j])
        angles = np.pi - np.angle(sides / np.roll(sides, 1))
        shortest = np.minimum(np.abs(sides), np.abs(np.roll(sides, 1)))
        for i in np.flatnonzero((angles > LEAST_ANGLE) & (shortest > LEAST_RADIUS * width)):
            # The two nearest walls are the corner's own.
            clear = np.partition(shapely.distance(shapely.Point(ring[i]), walls), 2)[2]
            if (radius := clear - MARGIN * width) >= LEAST_RADIUS * width:
                yield (
                    places[i],
                    sides[i] / abs(sides[i]),
                    angles[i],
                    min(radius, MOST_RADIUS * width),
                )


def _sharpened(ring: np.ndarray, width: float) -> np.ndarray:
    """To the cells, the square end of a slit far thinner than they are is one corner."""
    ring, lengths = ring[:-1].copy(), np.hypot(*np.diff(ring, axis=0).T)
    long = lengths > LEAST_RADIUS * width
    tips = np.flatnonzero((lengths < width / 3) & np.roll(long, 1) & np.roll(long, -1))
    if len(ring) - len(tips) >= 3:
        ring[tips] = (ring[tips] + np.roll(ring, -1, axis=0)[tips]) / 2
        ring = np.delete(ring, (tips + 1) % len(ring), axis=0)
    return np.vstack([ring, ring[0]])


def _scaled(weights: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Each edge takes the factor of either end; zero stands for none."""
    either = np.maximum(factors.repeat(np.diff(weights.indptr)), factors[weights.indices])
    values = weights.data * np.where(either, either, 1)
    return sparse.csr_array((values, weights.indices, weights.indptr), weights.shape)


def _factor(
    weights: sparse.csr_array, leak: np.ndarray, singular: np.ndarray, window: np.ndarray
) -> float:
    """The factor on the core's edges at which the graph gives `singular` its true energy.

    The true function is harmonic, so with r = L s the graph's excess is sᵀr, less the rᵀL⁻¹r that
    it saves by relaxing. Newton's method finds where that is zero.
    """
    core, inside = np.arange(len(leak)) < CORE, np.count_nonzero(window)

    def laplacian(factor: float) -> sparse.csr_array:
        scaled = _scaled(weights, factor * core)
        return sparse.diags_array(scaled.sum(axis=1) + leak * np.where(core, factor, 1)) - scaled

    if not CORE < inside < len(leak):
        return 1.0
    factor, change = 1.0, laplacian(2) - laplacian(1)
    for _ in range(3):
        matrix = laplacian(factor)
        residual, relaxed = window * (matrix @ singular), singular.copy()
        relaxed[:inside] -= cholesky_solver(matrix[:inside, :inside])(residual[:inside])
        step = (relaxed @ residual) / (relaxed @ (change @ relaxed))
        factor = np.clip(factor - step, 1 / MOST_FACTOR, MOST_FACTOR)
    return float(factor)
