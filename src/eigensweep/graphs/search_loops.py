"""The compiled loops of the search among all pairs, on points rounded to 16-bit integers.

A candidate is one 64-bit key: half its rounded squared distance, and below that its index.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from eigensweep.compiling import compiled

# So many rows meet so many columns at once, with their sums in registers.
ROWS, LANES = 4, 32
# The keys in one vector.
KEYS = 8

_SHORT, _INT, _LONG = map(ir.IntType, (16, 32, 64))


def _starts(context: Any, builder: Any, signature: Any, given: Any) -> list[Any]:
    """The arguments, with each array as the address of its first entry."""
    return [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Array)
        else context.cast(builder, value, kind, types.int64)
        for kind, value in zip(signature.args, given, strict=True)
    ]


def _vector_at(builder: Any, start: Any, offset: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(start, [offset]), vector.as_pointer())


def _picked(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(list(lanes)))


def _spread(builder: Any, value: Any, count: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, 1)(ir.Undefined), value, _INT(0))
    return _picked(builder, one, one, [0] * count)


def _extreme(builder: Any, relation: str, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(relation, first, second), first, second)


@intrinsic
def _meet(_, rows, panels, steps, halves, bounds, i, j, found, masks):  # type: ignore[no-untyped-def]
    """Half squares from point i on to point j on, and a bit for each within either end's bound."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        rows, panels, steps, halves, bounds, i, j, found, masks = _starts(
            context, builder, signature, given
        )
        vector, pairs = ir.VectorType(_INT, LANES), ir.VectorType(_SHORT, 2 * LANES)

        def lanes(start: Any, offset: Any) -> Any:
            return builder.load(_vector_at(builder, start, offset, vector), align=4)

        def everywhere(start: Any, offset: Any) -> Any:
            return _spread(builder, builder.load(builder.gep(start, [offset])), LANES)

        def widened(packed: Any) -> Any:
            return builder.sext(builder.bitcast(packed, pairs), ir.VectorType(_INT, 2 * LANES))

        points = [builder.add(i, _LONG(row)) for row in range(ROWS)]
        totals = [cgutils.alloca_once_value(builder, vector(None)) for _ in points]
        with cgutils.for_range(builder, steps) as loop:
            place = builder.add(builder.mul(j, steps), builder.mul(loop.index, _LONG(LANES)))
            theirs = widened(lanes(panels, place))
            for point, total in zip(points, totals, strict=True):
                own = widened(everywhere(rows, builder.add(builder.mul(point, steps), loop.index)))
                # LLVM knows this form: processors multiply and add such pairs in one instruction.
                terms = builder.mul(own, theirs)
                parts = (_picked(builder, terms, terms, range(k, 2 * LANES, 2)) for k in (0, 1))
                builder.store(builder.add(builder.load(total), builder.add(*parts)), total)
        any_bit = _INT(0)
        for row, (point, total) in enumerate(zip(points, totals, strict=True)):
            both = builder.add(everywhere(halves, point), lanes(halves, j))
            half = builder.sub(both, builder.load(total))
            bound = _extreme(builder, ">", everywhere(bounds, point), lanes(bounds, j))
            mask = builder.bitcast(builder.icmp_signed("<=", half, bound), _INT)
            builder.store(half, _vector_at(builder, found, _LONG(row * LANES), vector), align=4)
            builder.store(mask, builder.gep(masks, [_LONG(row)]))
            any_bit = builder.or_(any_bit, mask)
        return any_bit

    return types.uint32(rows, panels, steps, halves, bounds, i, j, found, masks), generate


@intrinsic
def _insert(_, keys, row, width, key):  # type: ignore[no-untyped-def]
    """Into a sorted row, with no branch: each entry becomes min(itself, max(the last, key))."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        keys, row, width, key = _starts(context, builder, signature, given)
        vector, key = ir.VectorType(_LONG, KEYS), _spread(builder, key, KEYS)
        before, start = cgutils.alloca_once_value(builder, key), builder.mul(row, width)
        stop = builder.add(start, width)
        with cgutils.for_range_slice(builder, start, stop, _LONG(KEYS)) as (offset, _):
            own = builder.load(address := _vector_at(builder, keys, offset, vector), align=8)
            last = _picked(builder, builder.load(before), own, range(KEYS - 1, 2 * KEYS - 1))
            moved = _extreme(builder, "<", own, _extreme(builder, ">", last, key))
            builder.store(moved, address, align=8)
            builder.store(own, before)
        return context.get_dummy_value()

    return types.void(keys, row, width, key), generate


@compiled
def take_nearer(
    rows: np.ndarray,
    panels: np.ndarray,
    halves: np.ndarray,
    first: int,
    second: int,
    length: int,
    bounds: np.ndarray,
    keys: np.ndarray,
) -> None:
    """List the pairs between two tiles of this length that are among either end's nearest so far.

    An entry of `rows` holds two coordinates, and `panels` has the same with `LANES` points side
    by side. `halves` are half their squared norms, and `bounds` follows the last of `keys`.
    """
    (size, width), steps = keys.shape, rows.shape[1]
    found, masks = np.empty((ROWS, LANES), np.int32), np.empty(ROWS, np.uint32)
    for column in range(second, min(second + length, size), LANES):
        for row in range(first, min(first + length, column + LANES), ROWS):
            if not _meet(rows, panels, steps, halves, bounds, row, column, found, masks):  # type: ignore[call-arg]
                continue
            for pair in range(0, ROWS, 2):
                mask = np.int64(masks[pair]) | np.int64(masks[pair + 1]) << LANES
                while mask:
                    bit: Any = trailing_zeros(mask)
                    mask &= mask - 1
                    a, b = pair + bit // LANES, bit % LANES
                    i, j, key = row + a, column + b, np.int64(found[a, b]) << 32
                    if i < j < size:
                        _insert(keys, i, width, key | j)
                        _insert(keys, j, width, key | i)
                        bounds[i], bounds[j] = keys[i, width - 1] >> 32, keys[j, width - 1] >> 32


@compiled
def measure_candidates(
    points: np.ndarray, own: np.ndarray, found: np.ndarray, squares: np.ndarray
) -> None:
    """Fill in the true squares from each of `own` to its row of `found`, and sort both by them."""
    for row, i in enumerate(own):
        # Side by side, the sums do not wait for each other.
        for place in range(0, found.shape[1], 4):
            near = found[row, place : place + 4]
            a, b, c, d = points[near[0]], points[near[1]], points[near[2]], points[near[3]]
            s = t = u = v = 0.0
            for axis, x in enumerate(points[i]):
                s, t = s + (x - a[axis]) ** 2, t + (x - b[axis]) ** 2
                u, v = u + (x - c[axis]) ** 2, v + (x - d[axis]) ** 2
            squares[row, place], squares[row, place + 1] = s, t
            squares[row, place + 2], squares[row, place + 3] = u, v
        # They are nearly in order already.
        for place in range(1, found.shape[1]):
            square, j, to = squares[row, place], found[row, place], place
            while to and squares[row, to - 1] > square:
                squares[row, to], found[row, to] = squares[row, to - 1], found[row, to - 1]
                to -= 1
            squares[row, to], found[row, to] = square, j
