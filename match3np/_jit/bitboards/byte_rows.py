"""Between bitboards and rows of bytes, a whole row at a time."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from match3np._jit.vectors import BITBOARD, BYTES, I64, INT, LANES, constant, primitive, settled


def _access(context: Any, builder: Any, array_type: Any, flat: Any, at: Any) -> tuple[Any, Any]:
    """The address of `flat[at]`, and how many bytes are left from there."""
    array = context.make_array(array_type)(context, builder, flat)
    return builder.bitcast(builder.gep(array.data, [at]), BYTES.as_pointer()), builder.sub(array.nitems, at)


@intrinsic
def load_row(_: Any, flat: Any, at: Any) -> Any:
    """Sixteen signed bytes from `flat[at:]`, one in each column, or as many as there are."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, n_left = _access(context, builder, flat, *arguments)
        row, partial = (cgutils.alloca_once(builder, BYTES, zfill=True) for _ in range(2))
        with builder.if_else(builder.icmp_signed(">=", n_left, I64(16)), likely=True) as (is_whole, is_partial):
            with is_whole:
                builder.store(builder.load(address, align=1), row)
            with is_partial:
                cgutils.raw_memcpy(builder, partial, address, n_left, 1)
                builder.store(builder.load(partial), row)
        return settled(builder, builder.sext(builder.load(row), LANES))

    return BITBOARD(flat, INT), emit


@intrinsic
def store_row(_: Any, flat: Any, at: Any, row: Any) -> Any:
    """Writes sixteen bytes, or as many as fit, so rows must be written in rising order."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, n_left = _access(context, builder, flat, *arguments[:2])
        row, partial = builder.trunc(arguments[2], BYTES), cgutils.alloca_once(builder, BYTES)
        with builder.if_else(builder.icmp_signed(">=", n_left, I64(16)), likely=True) as (is_whole, is_partial):
            with is_whole:
                builder.store(row, address, align=1)
            with is_partial:
                builder.store(row, partial)
                cgutils.raw_memcpy(builder, address, partial, n_left, 1)
        return context.get_dummy_value()

    return types.void(flat, INT, BITBOARD), emit


@primitive(BITBOARD, BITBOARD)
def where_negative(builder: Any, row: Any) -> Any:
    """1 in each column whose number is below zero."""
    return builder.lshr(row, constant(LANES, 15))


@primitive(INT, BITBOARD, INT)
def in_column(builder: Any, row: Any, col: Any) -> Any:
    return builder.zext(builder.extract_element(row, col), I64)


@intrinsic
def copy_bytes(_: Any, target: Any, source: Any) -> Any:
    """Between two flat arrays of one size."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (to, n_bytes), (start, _) = (
            _access(context, builder, *each, I64(0)) for each in zip(signature.args, arguments, strict=True)
        )
        cgutils.raw_memcpy(builder, to, start, n_bytes, 1)
        return context.get_dummy_value()

    return types.void(target, source), emit
