"""The kernels behind `resolve`: pack a bare board, play its waves, and unpack it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._basics.jit import inline, kernel
from match3np._basics.streams import TILES, stream_key
from match3np._engine import features
from match3np._engine.bits import above_topmost, any_set, down, everywhere_if, nothing, rows, up, up_by, whole_columns
from match3np._engine.falling import settle
from match3np._engine.pieces import colors_of, empty_cells
from match3np._engine.rows import load_row, store_row, where_negative
from match3np._engine.spawning import reset_spawners
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, Rules, rules_in, state_in, uses, within
from match3np._engine.structs import local_copy
from match3np._engine.vectors import Bitboard, rarely
from match3np._engine.wave import play_wave
from match3np._play.packing import Memory
from match3np._play.stepping import WAVES_PER_CALL

Flat = NDArray[np.int8]
Counts = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.bool_]]

ANY_BOARD = features.CHAIN | features.HOLES | features.SHELTERED


@inline
def _pack(board: Board, rules: Rules, frame: Bitboard, flat: Flat, at: int) -> Bitboard:
    """Gives the holes."""
    bit_0 = bit_1 = bit_2 = colorless = holes = nothing()
    for row in range(rules.n_rows - 1, -1, -1):
        cells = load_row(flat, at + row * rules.n_cols)
        colors = cells - rows(1)
        bit_0, bit_1 = down(bit_0) | (colors & rows(1)), down(bit_1) | (up(colors) & rows(1))
        bit_2 = down(bit_2) | (up_by(colors, 2) & rows(1))
        colorless, holes = down(colorless) | where_negative(colors), down(holes) | where_negative(cells)
    colored, planes = frame & ~colorless, board.planes
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2] = bit_0 & colored, bit_1 & colored, bit_2 & colored
    planes[COLORED] = colored
    return holes


@inline
def _unpack(board: Board, rules: Rules, flat: Flat, at: int) -> None:
    bit_0, bit_1, bit_2, colored = colors_of(board)
    holes, one = ~rules.cells if uses(rules, features.HOLES) else nothing(), rows(1)
    for row in range(rules.n_rows):
        colors = (bit_0 & one) | down((bit_1 & one) | down(bit_2 & one))
        store_row(flat, at + row * rules.n_cols, colors + (colored & one) - (holes & one))
        bit_0, bit_1, bit_2, colored, holes = up(bit_0), up(bit_1), up(bit_2), up(colored), up(holes)


@inline
def _reshape(rules: Rules, cells: Bitboard, refills: bool) -> None:
    """Give the rules this board's own holes."""
    tops = cells & (above_topmost(cells) + rows(1)) & everywhere_if(refills)
    rules.cells, rules.spawner_cells = cells, tops
    rules.sky = cells & ~(cells + tops) & whole_columns(tops)


@inline
def _cascade(rules: Rules, room: Memory, root: np.uint64, first: int, boards: Flat, out: Flat, counts: Counts) -> int:
    state, frame, refills = local_copy(state_in(room, 0)), rules.dealt, rules.n_spawners > 0
    n_cleared, n_waves, settled = counts
    i, size, effort = 0, rules.n_rows * rules.n_cols, 0
    while i < len(settled) and effort < WAVES_PER_CALL:
        holes = _pack(state.board, rules, frame, boards, i * size)
        if uses(rules, features.HOLES):
            _reshape(rules, frame & ~holes, refills)
        state.streams[TILES] = stream_key(root, first + i, TILES)
        reset_spawners(state, rules)
        state.wave.number = state.n_cleared = state.is_endless = 0
        if rarely(any_set(empty_cells(state.board, rules))):
            settle(state, rules, False)
        while play_wave(state, rules):
            pass
        _unpack(state.board, rules, out, i * size)
        n_cleared[i], n_waves[i], settled[i] = state.n_cleared, state.wave.number, not state.is_endless
        i, effort = i + 1, effort + 1 + state.wave.number
    return i


@kernel
def cascade_full_boards(
    rules: Memory, room: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: Counts
) -> int:
    """Gives the number of boards done, which is not all of them if that would keep a Ctrl-C waiting."""
    return _cascade(within(rules_in(rules, 0), 0), room, root, first, boards, out, counts)


@kernel
def cascade_any_boards(
    rules: Memory, room: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: Counts
) -> int:
    """The same with holes, chains or no refill. It writes to the rules."""
    return _cascade(within(rules_in(rules, 0), ANY_BOARD), room, root, first, boards, out, counts)
