"""Linear measurements of a function: sums of its partial derivatives at points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from eigensweep.checks import point_array, real_array, whole_number
from eigensweep.rkhs.radial import RadialKernel
from eigensweep.threads import spans


@dataclass(frozen=True)
class Term:
    orders: tuple[int, ...]
    points: np.ndarray
    weights: sparse.csr_array
    """Row i weighs the derivative at each point, for functional i."""


@dataclass(frozen=True)
class Functionals:
    """A list of functionals. Lists of one length add, subtract and scale item by item."""

    terms: tuple[Term, ...]
    __array_ufunc__ = None  # so that an array on the left defers to `__rmul__`

    def __len__(self) -> int:
        return self.terms[0].weights.shape[0]

    def __add__(self, other: "Functionals") -> "Functionals":
        if len(self) != len(other):
            raise ValueError(f"cannot add {len(other)} functionals to {len(self)}")
        return Functionals(self.terms + other.terms)

    def __rmul__(self, factors: Any) -> "Functionals":
        scale = sparse.diags_array(np.broadcast_to(real_array(factors, "factors"), len(self)))
        return Functionals(tuple(replace(t, weights=scale @ t.weights) for t in self.terms))

    __mul__ = __rmul__

    def __neg__(self) -> "Functionals":
        return -1 * self

    def __sub__(self, other: "Functionals") -> "Functionals":
        return self + -other


def derivatives(points: Any, orders: Sequence[int]) -> Functionals:
    """A partial derivative at each point: `orders` (1, 0) is ∂/∂x in the plane."""
    points = point_array(points).copy()
    if len(orders) != points.shape[1]:
        raise ValueError(f"orders needs a number for each of the {points.shape[1]} coordinates")
    counts = tuple(whole_number(order, "each order", 0, 8) for order in orders)
    return Functionals((Term(counts, points, sparse.eye_array(len(points), format="csr")),))


def values_at(points: Any) -> Functionals:
    """The value at each point."""
    return derivatives(points, [0] * point_array(points).shape[1])


def laplacians(points: Any) -> Functionals:
    """Δu at each point."""
    first, *rest = (
        derivatives(points, (2 * axis).tolist())
        for axis in np.eye(point_array(points).shape[1], dtype=int)
    )
    return sum(rest, first)


def averages(groups: Sequence[Any], weights: Sequence[Any] | None = None) -> Functionals:
    """The mean over each group of points, or the sum with these quadrature weights."""
    arrays = [point_array(group, "each group") for group in groups]
    if weights is None:
        weights = [np.full(len(group), 1 / len(group)) for group in arrays]
    if not arrays or [len(group) for group in arrays] != [len(row) for row in weights]:
        raise ValueError("averages needs at least one group, and a weight for each of its points")
    matrix = sparse.block_diag([sparse.csr_array(real_array(w, "weights")[None]) for w in weights])
    points = np.vstack(arrays)
    return Functionals((Term((0,) * points.shape[1], points, sparse.csr_array(matrix)),))


def as_functionals(given: Any) -> Functionals:
    """Points stand for the values there, and a list of `Functionals` for one after another."""
    if isinstance(given, Functionals):
        return given
    if not (isinstance(given, list | tuple) and any(isinstance(g, Functionals) for g in given)):
        return values_at(given)
    parts = [as_functionals(part) for part in given]
    total, terms, start = sum(map(len, parts)), [], 0
    for part in parts:
        lift = sparse.eye_array(total, len(part), k=-start, format="csr")
        terms += [replace(term, weights=lift @ term.weights) for term in part.terms]
        start += len(part)
    return Functionals(tuple(terms))


def gram_product(
    kernel: RadialKernel, left: Functionals, right: Functionals, coefficients: Any
) -> np.ndarray:
    """Θ times `coefficients`, where Θ_ij is left_i applied to the representer of right_j."""
    terms = left.terms + right.terms
    if len(dimensions := sorted({len(term.orders) for term in terms})) > 1:
        raise ValueError(f"the points do not all have one dimension: there are {dimensions}")
    if (order := max(sum(term.orders) for term in terms)) > kernel.derivatives:
        raise ValueError(
            f"{kernel} is too rough for derivatives of order {order}: raise its smoothness"
        )
    total = np.zeros((len(left), coefficients.shape[1]))
    for second in right.terms:
        # A derivative in the second point is minus that in the first.
        spread = (-1) ** sum(second.orders) * (second.weights.T @ coefficients)
        for first in left.terms:
            orders = tuple(np.add(first.orders, second.orders).tolist())
            rows = [
                kernel.partial(first.points[span, None] - second.points, orders) @ spread
                for span in spans(len(first.points), 1 + 2**15 // len(second.points))
            ]
            total += first.weights @ np.vstack(rows)
    return total
