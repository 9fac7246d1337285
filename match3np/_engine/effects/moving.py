"""Effects by which a piece trades places with its neighbor (rule 57)."""

import numpy as np

from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.chance import random_bit
from match3np._engine.effects.cues import GONE, PICKED, cue_at, effect_of, moved_to, way_of
from match3np._engine.moves import Swap, swapped
from match3np._engine.obstacles.putting import lift
from match3np._engine.obstacles.sheets import (
    cells_of_kinds,
    note_all_losses,
    set_note,
    sheet_at,
    sheet_cells,
    stepped,
    total,
    walled_on,
    whole_instances,
    with_note,
)
from match3np._engine.packed_level import (
    MOVES_AHEAD,
    MOVES_UPSTREAM,
    NO_MOVE,
    NONE,
    THROUGH_WALLS,
    PackedEffect,
    PackedLevel,
    uses,
)
from match3np._engine.pieces import all_pieces, held, move_pieces
from match3np._engine.random import RULES
from match3np._engine.state import WAS_HIT, WAS_REMOVED, Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, everywhere_if, first_index, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@subroutine
def trade(board: Board, level: PackedLevel, one: Bitboard, other: Bitboard) -> None:
    swap = Swap(one, other)
    move_pieces(board, level, swapped, swap)
    board.barriers.fixed = swapped(board.barriers.fixed, swap)


@subroutine
def is_walled_off(board: Board, level: PackedLevel, index: int) -> bool:
    """Whether a wall stops the fall out of a cell."""
    way = level.ways[index]
    if way == THROUGH_WALLS or not uses(level, features.WALL):
        return False
    return any_set((cell_at(index) & walled_on(board, way)) | (cell_at(level.ahead[index]) & walled_on(board, way ^ 2)))


@inline
def _neighbor(board: Board, level: PackedLevel, index: int, move: int) -> Bitboard:
    if move < MOVES_AHEAD:
        return stepped(cell_at(index) & ~walled_on(board, move - 1), move - 1)
    other = level.behind[index] if move == MOVES_UPSTREAM else level.ahead[index]
    is_open = other != NONE and not is_walled_off(board, level, other if move == MOVES_UPSTREAM else index)
    return cell_at(other) & everywhere_if(is_open)


@subroutine
def movable_pieces(board: Board, level: PackedLevel, effect: PackedEffect) -> Bitboard:
    cells = all_pieces(board, level) & ~(board.barriers.fixed & ~cells_of_kinds(board, level, level.moved_kinds))
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        if sheet.traits & (features.FLOOR | features.MARKER) and effect.stopped_by >> sheet.kind & 1:
            cells &= ~sheet_cells(board, sheet)
    return cells & ~held(board, level)


@inline
def _enterable(board: Board, level: PackedLevel, effect: PackedEffect) -> Bitboard:
    cells = level.fillable
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        is_named = effect.stopped_by >> sheet.kind & 1 != 0 or (sheet.kind == effect.kind and effect.pick == 0)
        is_fast = sheet.traits & (features.FIXED | features.HOLDS) != 0 and not effect.destroys >> sheet.kind & 1
        if sheet.traits & (features.PIECE | features.MARK | features.COVER) and (is_named or is_fast):
            cells &= ~sheet_cells(board, sheet)
    return cells


@inline
def _destroy(state: State, level: PackedLevel, kinds: int, cell: Bitboard) -> None:
    board = state.board
    for place in range(level.n_sheets * (kinds != 0)):
        sheet = level.sheets[place]
        if kinds >> sheet.kind & 1 and any_set(cell & sheet_cells(board, sheet)):
            instance = whole_instances(board, sheet, cell)
            n_layers = total(board, sheet.layers, cell)
            note_all_losses(state, sheet, 1, n_layers, n_layers)
            board.extra[sheet.scratch + WAS_HIT] |= instance
            board.extra[sheet.scratch + WAS_REMOVED] |= instance
            lift(board, level, sheet, instance)


@inline
def _way_ahead(state: State, level: PackedLevel, cue: int, index: int, enterable: Bitboard) -> int:
    """One that has no way yet draws an open one and takes it. One that is blocked only turns."""
    board, effect, way, open_ways = state.board, effect_of(level, cue), way_of(cue), 0
    for side in range(4):
        open_ways |= any_set(_neighbor(board, level, index, side + 1) & enterable) << side
    if effect.facing.n_bits == 0:
        return way if way != NONE or open_ways == 0 else random_bit(state, RULES, open_ways)
    sheet, way = level.sheets[sheet_at(board, level, effect.kind, cell_at(index))], NONE
    for side in range(4):
        way = side if any_set(cell_at(index) & with_note(board, sheet, effect.facing, side + 1)) else way
    if open_ways == 0 or (way != NONE and open_ways >> way & 1):
        return way
    turned = random_bit(state, RULES, open_ways)
    set_note(board, sheet, effect.facing, cell_at(index), turned + 1)
    return turned if way == NONE else NONE


@inline
def _follow(state: State, level: PackedLevel, one: int, other: int) -> None:
    """The changes still to come go with the pieces whose they are."""
    wave = state.wave
    for place in range(wave.n_changes):
        cue = cue_at(wave.changes, place)
        kind, index = effect_of(level, cue).kind, cue & (MAX_CELLS - 1)
        is_carried = kind != NONE and level.kinds[kind].traits & (features.PIECE | features.MARK) != 0
        if is_carried and not cue & (PICKED | GONE) and index in (one, other):
            wave.changes[place] = np.uint32(moved_to(cue, one + other - index))


@subroutine
def move_piece(state: State, level: PackedLevel, cue: int, index: int) -> None:
    board, effect = state.board, effect_of(level, cue)
    if not any_set(cell_at(index) & movable_pieces(board, level, effect)):
        return
    enterable, move = _enterable(board, level, effect), effect.move
    move = 1 + _way_ahead(state, level, cue, index, enterable) if move == MOVES_AHEAD else move
    target = nothing() if move == NO_MOVE else _neighbor(board, level, index, move) & enterable
    if any_set(target):
        _destroy(state, level, effect.destroys, target)
        trade(board, level, cell_at(index), target)
        _follow(state, level, index, first_index(target))
