"""The compiled loop of `lanes`: a row of a block is one vector of LLVM's, on any processor.

Numba's own loops over the lanes keep their sums in memory, and take four times as long.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from eigensweep.compiling import compiled
from eigensweep.graphs.lanes import GROUP

# These many rows stay in the cache from one group of lanes to the next.
TILE = 256


class _Code:
    """Writes the instructions of an intrinsic, whose arguments it knows by their places."""

    def __init__(self, context: Any, builder: Any, signature: Any, given: Any, vector: Any) -> None:
        self.context, self.builder, self.kinds, self.given = context, builder, signature.args, given
        self.vector, self.alignment = vector, vector.element.get_abi_size(context.target_data)

    def index(self, place: int) -> Any:
        return self.context.cast(self.builder, self.given[place], self.kinds[place], types.intp)

    def _array(self, place: int) -> Any:
        return self.context.make_array(self.kinds[place])(
            self.context, self.builder, self.given[place]
        )

    def _number(self, place: int, index: Any) -> Any:
        return self.builder.load(self.builder.gep(self._array(place).data, [index]))

    def spread(self, place: int, index: Any) -> Any:
        """A number of an array, in every lane."""
        value, lane = self._number(place, index), ir.IntType(32)
        first = self.builder.insert_element(self.vector(ir.Undefined), value, lane(0))
        return self.builder.shuffle_vector(
            first, first, ir.VectorType(lane, self.vector.count)(None)
        )

    def address(self, place: int, row: Any) -> Any:
        block = self._array(place)
        offset = self.builder.mul(row, self.builder.extract_value(block.strides, 0))
        return cgutils.pointer_add(self.builder, block.data, offset, self.vector.as_pointer())

    def load(self, place: int, row: Any) -> Any:
        return self.builder.load(self.address(place, row), align=self.alignment)

    def row_sum(self) -> Any:
        """The first arguments are a row's start and stop, its columns, its values, and a block."""
        builder, in_pairs = self.builder, self.kinds[3] == types.none

        def neighbor(entry: Any) -> Any:
            column = self._number(2, entry)
            return self.load(4, self.context.cast(builder, column, self.kinds[2].dtype, types.intp))

        total, start = cgutils.alloca_once(builder, self.vector), self.index(0)
        builder.store(self.vector(None), total)
        step = start.type(1 + in_pairs)
        with cgutils.for_range_slice(builder, start, self.index(1), step) as (entry, _):
            if in_pairs:
                term = builder.fsub(neighbor(builder.add(entry, start.type(1))), neighbor(entry))
            else:
                term = builder.fmul(self.spread(3, entry), neighbor(entry))
            builder.store(builder.fadd(builder.load(total), term), total)
        return builder.load(total)


@intrinsic
def _group_sum(_, start, stop, columns, values, block):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), GROUP)
        total = _Code(context, builder, signature, given, vector).row_sum()
        lanes = [builder.extract_element(total, ir.IntType(32)(lane)) for lane in range(GROUP)]
        return context.make_tuple(builder, signature.return_type, lanes)

    return types.UniTuple(types.float64, GROUP)(start, stop, columns, values, block), generate


@intrinsic
def _advance_row(  # type: ignore[no-untyped-def]  # Numba passes the types of the arguments
    _, start, stop, columns, values, now, row, diagonal, other, source, gains, keeps, lanes
):
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(values.dtype), len(lanes))
        code = _Code(context, builder, signature, given, vector)
        total, row = code.row_sum(), code.index(5)
        image = builder.fsub(builder.fmul(code.spread(6, row), code.load(4, row)), total)
        if source != types.none:
            image = builder.fadd(image, code.load(8, row))
        gained = builder.fmul(code.load(9, row.type(0)), image)
        kept = builder.fmul(code.load(10, row.type(0)), code.load(7, row))
        builder.store(builder.fadd(gained, kept), code.address(7, row), align=code.alignment)
        return context.get_dummy_value()

    arguments = start, stop, columns, values, now, row, diagonal, other, source, gains, keeps, lanes
    return types.void(*arguments), generate


@compiled
def row_sums(
    pointers: np.ndarray, columns: np.ndarray, values: np.ndarray | None, block: np.ndarray
) -> np.ndarray:
    """`lanes.multiply`, for at least `GROUP` lanes.

    Without `values` the columns come in pairs, and each adds its second row less its first.
    """
    lanes = block.shape[1]
    sums = np.empty((lanes, len(pointers) - 1 + 8))[:, :-8]  # not a power of two apart
    for begun in range(0, sums.shape[1], TILE):
        for lane in range(0, lanes, GROUP):
            first = min(lane, lanes - GROUP)  # the last group may overlap the one before
            group, out = block[:, first:], sums[first:]
            for row in range(np.uint64(begun), np.uint64(min(begun + TILE, sums.shape[1]))):
                start, stop = pointers[row], pointers[row + np.uint64(1)]
                totals: Any = _group_sum(start, stop, columns, values, group)  # type: ignore[call-arg]
                out[0, row], out[1, row], out[2, row], out[3, row] = totals
    return sums


@compiled
def advance(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    diagonal: np.ndarray,
    now: np.ndarray,
    other: np.ndarray,
    source: np.ndarray | None,
    gains: np.ndarray,
    keeps: np.ndarray,
    lanes: tuple[int, ...],
    bounds: np.ndarray,
    depth: int,
) -> None:
    """`lanes.Operator.advance` for the rows between the first and the last of `bounds`.

    If no edge passes over a whole stretch between two bounds, `depth` steps may follow each other
    down the rows, a stretch apart, while those are in the cache. The length of `lanes` fixes the
    width when compiling.
    """
    stretches = len(bounds) - 1
    for begun in range(0, len(gains), depth):
        steps = min(depth, len(gains) - begun)
        for front in range(stretches + steps - 1):
            for lag in range(max(0, front - stretches + 1), min(steps, front + 1)):
                step = begun + lag
                read, written = (other, now) if step % 2 else (now, other)
                gain, keep = gains[step], keeps[step]
                for row in range(bounds[front - lag], bounds[front - lag + 1]):
                    start, stop = pointers[np.uint64(row)], pointers[np.uint64(row + 1)]
                    _advance_row(
                        start, stop, columns, values, read, row, diagonal, written, source, gain,
                        keep, lanes,
                    )  # type: ignore[call-arg]  # fmt: skip
