"""Draws tile colors for each column sixteen at a time, ahead of need."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from match3np._bitboard.operations import any_set, nothing, overflow, rows
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.pieces import Colors
from match3np._engine.state import Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.structs import Row
from match3np._jit.vectors import (
    BITBOARD,
    BYTES,
    I8,
    I16,
    I32,
    I64,
    INT,
    LANES,
    NUMBERS,
    WIDE_LANES,
    Bitboard,
    Numbers,
    call_llvm,
    constant,
    opaque,
    primitive,
    rarely,
    settled,
    splat,
    stack_room,
    touching_only,
)
from match3np._random.streams import DRAW_BITS, LANE_STRIDE, TILES, emit_mix32

QUEUE_DEPTH = 16

# Without this, LLVM would start on the next draws in every wave, just in case.
_only_now = primitive(types.uint64, types.uint64)(lambda builder, key: opaque(builder, key))


@primitive(NUMBERS, INT)
def in_all_lanes(builder: Any, number: Any) -> Any:
    return splat(builder, number, WIDE_LANES)


@primitive(NUMBERS)
def _lane_offsets(builder: Any) -> Any:
    return ir.Constant(WIDE_LANES, [lane * LANE_STRIDE % 2**32 for lane in range(16)])


@primitive(NUMBERS, NUMBERS)
def _mix32(builder: Any, numbers: Any) -> Any:
    return emit_mix32(builder, numbers)


@primitive(NUMBERS, NUMBERS)
def _top_bits(builder: Any, numbers: Any) -> Any:
    return builder.lshr(numbers, constant(WIDE_LANES, 32 - DRAW_BITS))


@primitive(NUMBERS)
def _rows_from_bottom(builder: Any) -> Any:
    return ir.Constant(WIDE_LANES, list(range(15, -1, -1)))


@primitive(types.voidptr, NUMBERS)
def _laid_out(builder: Any, numbers: Any) -> Any:
    """The address of a copy on the stack. Left to itself, LLVM would store the numbers anew to read each one."""
    room = stack_room(builder, WIDE_LANES)
    touching_only(builder, builder.store(numbers, room), "lanes")
    return opaque(builder, builder.bitcast(room, I8.as_pointer()))


@primitive(NUMBERS, types.voidptr, INT)
def _lane_in_all(builder: Any, numbers: Any, lane: Any) -> Any:
    number = builder.load(builder.gep(builder.bitcast(numbers, I32.as_pointer()), [lane]))
    return splat(builder, builder.zext(touching_only(builder, number, "lanes"), I64), WIDE_LANES)


@intrinsic
def _set_column(_: Any, planes: Any, col: Any, colors: Any) -> Any:
    """Write the three bits of sixteen colors, which stand above DRAW_BITS, into a column of three planes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        columns = builder.bitcast(builder.extract_value(arguments[0], 0), I16.as_pointer())
        as_bytes = builder.trunc(builder.lshr(arguments[2], constant(WIDE_LANES, DRAW_BITS)), BYTES)
        as_bytes = settled(builder, as_bytes)  # narrowed once, not thrice
        for bit in range(3):
            is_set = builder.icmp_unsigned("!=", builder.and_(as_bytes, constant(BYTES, 1 << bit)), constant(BYTES, 0))
            address = builder.gep(columns, [builder.add(arguments[1], I64(16 * bit))])
            touching_only(builder, builder.store(builder.bitcast(is_set, I16), address), planes.name)
        return context.get_dummy_value()

    return types.void(planes, INT, NUMBERS), emit


@primitive(NUMBERS, NUMBERS, INT)
def _one_if_at_least(builder: Any, draws: Any, bound: Any) -> Any:
    is_past = builder.icmp_signed(">=", draws, splat(builder, bound, WIDE_LANES))
    return builder.and_(builder.sext(is_past, WIDE_LANES), constant(WIDE_LANES, 1 << DRAW_BITS))


@primitive(NUMBERS, BITBOARD)
def _count_by_column(builder: Any, cells: Any) -> Any:
    return builder.zext(call_llvm(builder, "llvm.ctpop.v16i16", LANES, cells), WIDE_LANES)


@inline
def _colors_for(draws: Numbers, rules: Rules) -> Numbers:
    """The colors stand above the lowest DRAW_BITS bits."""
    if not uses(rules, features.WEIGHTED):
        return draws * in_all_lanes(rules.n_colors)
    n_bounds_passed = in_all_lanes(0)
    for color in range(MAX_COLORS - 1):
        n_bounds_passed += _one_if_at_least(draws, rules.color_bounds[color])
    return n_bounds_passed


@inline
def _counters(starts: Any, steps: Any, col: int, offsets: Numbers) -> Numbers:
    return _lane_in_all(starts, col) + offsets * _lane_in_all(steps, col)


@inline
def draw_colors(planes: Row[Bitboard], rules: Rules, key: np.uint64, first: Numbers, direction: int) -> None:
    """`draw` for each column of the board: its number `first` in row 15, and those after or before it above."""
    starts = _mix32(in_all_lanes(np.int64(key)) + _lane_offsets())
    steps = _mix32(in_all_lanes(np.int64(key >> np.uint64(32))) ^ starts) | in_all_lanes(1)
    firsts, strides = _laid_out(starts + first * steps), _laid_out(steps)
    offsets = _rows_from_bottom() * in_all_lanes(direction)
    # Three columns are under way at a time, each at another stage, so that the processor has less to wait for.
    draws, counters = _mix32(_counters(firsts, strides, 0, offsets)), _counters(firsts, strides, 1, offsets)
    for col in range(rules.n_cols):
        _set_column(planes, col, _colors_for(_top_bits(draws), rules))
        draws, counters = _mix32(counters), _counters(firsts, strides, (col + 2) & 15, offsets)


@inline
def reset_queue(state: State) -> None:
    state.queue.present, state.queue.n_drawn = nothing(), in_all_lanes(0)


@inline
def _top_up(state: State, rules: Rules) -> None:
    queue = state.queue
    n_taken = queue.n_drawn - _count_by_column(queue.present)
    draw_colors(queue.colors, rules, _only_now(state.streams[TILES]), n_taken, 1)
    queue.present = rows(-1)
    queue.n_drawn = n_taken + in_all_lanes(QUEUE_DEPTH)


@inline
def take_tiles(state: State, rules: Rules, top_rows: Bitboard) -> Colors:
    """The next tiles of each column, in those of its top rows that are given, the first lowest."""
    queue, factors = state.queue, top_rows + rows(1)
    if rarely(any_set(overflow(~queue.present, factors))):
        _top_up(state, rules)
    colors = queue.colors
    taken = Colors(overflow(colors[0], factors), overflow(colors[1], factors), overflow(colors[2], factors), top_rows)
    colors[0] *= factors
    colors[1] *= factors
    colors[2] *= factors
    queue.present *= factors
    return taken
