"""Draws tile colors for all columns at once, sixteen deep, ahead of need."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from match3np._basics.cells import MAX_COLORS
from match3np._basics.jit import inline
from match3np._basics.streams import DRAW_BITS, LANE_STRIDE, TILES, emit_mix32
from match3np._engine import features
from match3np._engine.bits import any_set, down, nothing, overflow, rows, up, up_by
from match3np._engine.pieces import Colors
from match3np._engine.state import Rules, State, uses
from match3np._engine.vectors import (
    BITBOARD,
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
    splat,
)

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


@primitive(BITBOARD, NUMBERS)
def _whole_part(builder: Any, fractions: Any) -> Any:
    return builder.trunc(builder.lshr(fractions, constant(WIDE_LANES, DRAW_BITS)), LANES)


@primitive(NUMBERS, NUMBERS, INT)
def _one_if_at_least(builder: Any, draws: Any, bound: Any) -> Any:
    is_past = builder.icmp_signed(">=", draws, splat(builder, bound, WIDE_LANES))
    return builder.and_(builder.sext(is_past, WIDE_LANES), constant(WIDE_LANES, 1 << DRAW_BITS))


@primitive(NUMBERS, BITBOARD)
def _count_by_column(builder: Any, cells: Any) -> Any:
    return builder.zext(call_llvm(builder, "llvm.ctpop.v16i16", LANES, cells), WIDE_LANES)


@inline
def _colors_for(draws: Numbers, rules: Rules) -> Bitboard:
    if not uses(rules, features.WEIGHTED):
        return _whole_part(draws * in_all_lanes(rules.n_colors))
    n_bounds_passed = in_all_lanes(0)
    for color in range(MAX_COLORS - 1):
        n_bounds_passed += _one_if_at_least(draws, rules.color_bounds[color])
    return _whole_part(n_bounds_passed)


@inline
def draw_colors(rules: Rules, key: np.uint64, first: Numbers, direction: int, depth: int) -> Colors:
    """`draw` for every column: its number `first` in row depth - 1, and those after or before it in the rows above."""
    start = _mix32(in_all_lanes(np.int64(key)) + _lane_offsets())
    step = _mix32(in_all_lanes(np.int64(key >> np.uint64(32))) ^ start) | in_all_lanes(1)
    counter, stride = start + first * step, step * in_all_lanes(direction)
    bit_0 = bit_1 = bit_2 = nothing()
    for _ in range(depth):
        colors = _colors_for(_top_bits(_mix32(counter)), rules)
        bit_0 = down(bit_0) | (colors & rows(1))
        bit_1 = down(bit_1) | (up(colors) & rows(1))
        bit_2 = down(bit_2) | up_by(colors, 2)
        counter += stride
    return Colors(bit_0, bit_1, bit_2, rows((1 << depth) - 1))


@inline
def reset_queue(state: State) -> None:
    state.queue.present, state.queue.n_drawn = nothing(), in_all_lanes(0)


@inline
def _top_up(state: State, rules: Rules) -> None:
    queue = state.queue
    n_taken = queue.n_drawn - _count_by_column(queue.present)
    drawn = draw_colors(rules, _only_now(state.streams[TILES]), n_taken, 1, QUEUE_DEPTH)
    queue.colors[0], queue.colors[1], queue.colors[2], queue.present = drawn
    queue.n_drawn = n_taken + in_all_lanes(QUEUE_DEPTH)


@inline
def take_tiles(state: State, rules: Rules, factors: Bitboard) -> Colors:
    """The next n tiles of each column whose factor is 2**n, in its top n rows, the first lowest."""
    queue = state.queue
    if rarely(any_set(overflow(~queue.present, factors))):
        _top_up(state, rules)
    colors = queue.colors
    taken = Colors(
        overflow(colors[0], factors), overflow(colors[1], factors), overflow(colors[2], factors), factors - rows(1)
    )
    colors[0] *= factors
    colors[1] *= factors
    colors[2] *= factors
    queue.present *= factors
    return taken
