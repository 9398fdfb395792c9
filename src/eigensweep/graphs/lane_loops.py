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


@intrinsic
def _advance_row(  # type: ignore[no-untyped-def]  # Numba passes the types of the arguments
    _, row, start, stop, columns, values, diagonal, now, other, source, gains, keeps, lanes
):
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        row, start, stop = (
            context.cast(builder, given[i], signature.args[i], types.intp) for i in range(3)
        )
        vector = ir.VectorType(context.get_value_type(values.dtype), len(lanes))
        alignment = values.dtype.bitwidth // 8

        def array(place: int) -> Any:
            return context.make_array(signature.args[place])(context, builder, given[place])

        def number(place: int, index: Any) -> Any:
            return builder.load(builder.gep(array(place).data, [index]))

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(
                first, first, ir.VectorType(ir.IntType(32), len(lanes))(None)
            )

        def address(place: int, index: Any) -> Any:
            block = array(place)
            offset = builder.mul(index, builder.extract_value(block.strides, 0))
            return cgutils.pointer_add(builder, block.data, offset, vector.as_pointer())

        def load(place: int, index: Any) -> Any:
            return builder.load(address(place, index), align=alignment)

        total = cgutils.alloca_once(builder, vector)
        builder.store(vector(None), total)
        with cgutils.for_range(builder, stop, start) as loop:
            column = context.cast(builder, number(3, loop.index), columns.dtype, types.intp)
            term = builder.fmul(spread(number(4, loop.index)), load(6, column))
            builder.store(builder.fadd(builder.load(total), term), total)
        own = builder.fmul(spread(number(5, row)), load(6, row))
        image = builder.fsub(own, builder.load(total))
        if source != types.none:
            image = builder.fadd(image, load(8, row))
        first = row.type(0)
        gained, kept = (
            builder.fmul(load(9, first), image),
            builder.fmul(load(10, first), load(7, row)),
        )
        builder.store(builder.fadd(gained, kept), address(7, row), align=alignment)
        return context.get_dummy_value()

    arguments = row, start, stop, columns, values, diagonal, now, other, source, gains, keeps, lanes
    return types.void(*arguments), generate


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
                        row, start, stop, columns, values, diagonal, read, written, source, gain,
                        keep, lanes,
                    )  # type: ignore[call-arg]  # fmt: skip
