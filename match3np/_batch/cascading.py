"""The kernels behind `resolve`: pack a bare board, play its waves, and unpack it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._batch.stepping import WAVES_PER_CALL
from match3np._bitboard.byte_rows import load_row, store_row, where_negative
from match3np._bitboard.operations import (
    above_topmost,
    any_set,
    down,
    everywhere_if,
    lowest_bit,
    nothing,
    rows,
    up,
    up_by,
    whole_columns,
)
from match3np._engine import features
from match3np._engine.gravity.falling import settle
from match3np._engine.gravity.tile_queue import reset_queues
from match3np._engine.packed_level import PackedLevel, level_in, uses, within
from match3np._engine.pieces import colors_of, empty_cells
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._engine.wave import sight_wave, strike_wave
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Struct, viewer
from match3np._jit.vectors import Bitboard, rarely
from match3np._packing.bitboards import Memory
from match3np._random.streams import TILES, stream_key

Flat = NDArray[np.int8]
Counts = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.bool_]]

ANY_BOARD = features.CHAIN | features.HOLES | features.SHELTERED
N_SLOTS = 16


class Slot(Struct):
    """One of the boards that are under way."""

    cells: Bitboard  # all but its holes
    state: State


_slot_in = viewer(Slot)


@inline
def _pack(board: Board, level: PackedLevel, flat: Flat, at: int) -> Bitboard:
    """Gives the holes."""
    bit_0 = bit_1 = bit_2 = colorless = holes = nothing()
    for row in range(level.n_rows - 1, -1, -1):
        cells = load_row(flat, at + row * level.n_cols)
        colors = cells - rows(1)
        bit_0, bit_1 = down(bit_0) | (colors & rows(1)), down(bit_1) | (up(colors) & rows(1))
        bit_2 = down(bit_2) | (up_by(colors, 2) & rows(1))
        colorless, holes = down(colorless) | where_negative(colors), down(holes) | where_negative(cells)
    colored, planes = level.frame & ~colorless, board.planes
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2] = bit_0 & colored, bit_1 & colored, bit_2 & colored
    planes[COLORED] = colored
    return holes


@inline
def _unpack(board: Board, level: PackedLevel, flat: Flat, at: int) -> None:
    bit_0, bit_1, bit_2, colored = colors_of(board)
    holes, one = ~level.cells if uses(level, features.HOLES) else nothing(), rows(1)
    n_cols = level.n_cols
    for row in range(level.n_rows):
        colors = (bit_0 & one) | down((bit_1 & one) | down(bit_2 & one))
        store_row(flat, at + row * n_cols, colors + (colored & one) - (holes & one))
        bit_0, bit_1, bit_2, colored, holes = up(bit_0), up(bit_1), up(bit_2), up(colored), up(holes)


@inline
def _take_shape(level: PackedLevel, slot: Slot) -> None:
    """Give the rules this board's own holes."""
    if uses(level, features.HOLES):
        cells = slot.cells
        tops = cells & (above_topmost(cells) + rows(1)) & everywhere_if(level.n_colors > 0)
        level.cells, level.spawner_cells, level.spawner_rows[0].cells = cells, tops, tops
        level.spawner_rows[0].sky = cells & ~(cells + tops) & whole_columns(tops)


@inline
def _start(slot: Slot, level: PackedLevel, tiles_key: np.uint64, boards: Flat, at: int) -> None:
    state = slot.state
    slot.cells = level.frame & ~_pack(state.board, level, boards, at)
    _take_shape(level, slot)
    state.streams[TILES] = tiles_key
    reset_queues(state, level)
    state.wave.number = state.n_cleared = state.is_endless = 0
    if rarely(any_set(empty_cells(state.board, level))):
        settle(state, level, False)
    sight_wave(state, level)


@inline
def _play_out(slots: Memory, n_boards: int, level: PackedLevel) -> None:
    """The boards take turns, a wave each. A set of bits says which go on, in place of a branch for each board."""
    going_on = (1 << n_boards) - 1
    while going_on:
        waiting, going_on = going_on, 0
        while waiting:
            place, waiting = lowest_bit(waiting), waiting & (waiting - 1)
            state = _slot_in(slots, place).state
            _take_shape(level, _slot_in(slots, place))
            if strike_wave(state, level):
                settle(state, level, True)
                sight_wave(state, level)
                going_on |= state.pending.is_wave_due << place


@inline
def _cascade(
    level: PackedLevel, slots: Memory, root: np.uint64, first: int, boards: Flat, out: Flat, counts: Counts
) -> int:
    n_cleared, n_waves, settled = counts
    n_done, size, effort = 0, level.n_rows * level.n_cols, 0
    while n_done < len(settled) and effort < WAVES_PER_CALL:
        n_boards = min(len(slots), len(settled) - n_done)
        for place in range(n_boards):
            i = n_done + place
            _start(_slot_in(slots, place), level, stream_key(root, first + i, TILES), boards, i * size)
        _play_out(slots, n_boards, level)
        for place in range(n_boards):
            i, state = n_done + place, _slot_in(slots, place).state
            _take_shape(level, _slot_in(slots, place))
            _unpack(state.board, level, out, i * size)
            n_cleared[i], n_waves[i], settled[i] = state.n_cleared, state.wave.number, not state.is_endless
            effort += 1 + state.wave.number
        n_done += n_boards
    return n_done


@kernel
def cascade_full_boards(
    level: Memory, slots: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: Counts
) -> int:
    """Gives the number of boards done, which is not all of them if that would keep a Ctrl-C waiting."""
    return _cascade(within(level_in(level, 0), 0), slots, root, first, boards, out, counts)


@kernel
def cascade_any_boards(
    level: Memory, slots: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: Counts
) -> int:
    """The same with holes, chains or no refill. It writes to the rules."""
    return _cascade(within(level_in(level, 0), ANY_BOARD), slots, root, first, boards, out, counts)
