"""A cue is one effect that goes off on one cell, with all that it knows of its cause, in the bits of a number."""

from typing import Any

import numpy as np

from match3np._core.cells import MAX_CELLS, MAX_COLORS
from match3np._engine.chance import pick_color
from match3np._engine.obstacles.sheets import from_corners
from match3np._engine.packed_level import NONE, PackedEffect, PackedLevel
from match3np._engine.pieces import color_at, of_color
from match3np._engine.random import RULES
from match3np._engine.state import COLORED, MAX_CHANGES, MAX_WAITING, Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, count
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard

_COLOR_AT, _WAY_AT, _EFFECT_AT = 8, 12, 18
WET, PICKED, GONE = 1 << 15, 1 << 16, 1 << 17  # it paints; the cell is not its own; the wave has removed its obstacle
_INDEX = MAX_CELLS - 1


@inline
def new_cue(effect: int, index: int, color: int, way: int, is_wet: bool) -> int:
    """The color and the way may be NONE."""
    return effect << _EFFECT_AT | (color + 1) << _COLOR_AT | (way + 1) << _WAY_AT | WET * is_wet | index


@inline
def number_of(cue: int) -> int:
    return cue >> _EFFECT_AT


@inline
def effect_of(level: PackedLevel, cue: int) -> PackedEffect:
    return level.effects[number_of(cue)]


@inline
def color_of(cue: int) -> int:
    return (cue >> _COLOR_AT & 15) - 1


@inline
def way_of(cue: int) -> int:
    return (cue >> _WAY_AT & 7) - 1


@inline
def moved_to(cue: int, index: int) -> int:
    return cue & ~_INDEX | index


@inline
def own_cells(level: PackedLevel, cue: int) -> Bitboard:
    """Those of its obstacle, or else its one cell."""
    kind = effect_of(level, cue).kind
    if kind == NONE or cue & PICKED:
        return cell_at(cue)
    return from_corners(level.sheets[level.kinds[kind].sheets[0]], cell_at(cue))


@inline
def let_wait(state: State, cue: int) -> None:
    wave = state.wave
    if wave.n_waiting < MAX_WAITING:
        wave.waiting[wave.n_waiting] = np.uint32(cue)
        wave.n_waiting += 1


@inline
def plan_change(state: State, cue: int) -> None:
    wave = state.wave
    if wave.n_changes < MAX_CHANGES:
        wave.changes[wave.n_changes] = np.uint32(cue)
        wave.n_changes += 1


@inline
def cue_at(cues: Row[np.uint32], place: int) -> Any:
    return np.int64(cues[place])


@subroutine
def take_first(cues: Row[np.uint32], n_cues: int, cell: Bitboard, number: int) -> int:
    """Take out the first that is on this cell, and has that effect if one is named."""
    place = 0
    while not any_set(cell & cell_at(cue_at(cues, place))) or number not in (NONE, number_of(cue_at(cues, place))):
        place += 1
    cue = cue_at(cues, place)
    for later in range(place + 1, n_cues):
        cues[later - 1] = cues[later]
    return cue


UNDECIDED = -2


@subroutine
def _draw_commonest(state: State) -> int:
    most = 1
    for color in range(MAX_COLORS):
        state.stock[color] = count(of_color(state.board, color))
        most = max(most, state.stock[color])
    for color in range(MAX_COLORS):
        state.stock[color] = state.stock[color] == most
    return pick_color(state, RULES, state.stock, 0)


@inline
def color_for(state: State, cue: int) -> int:
    """Its own, or else the commonest (rule 18), or NONE."""
    if color_of(cue) != NONE:
        return color_of(cue)
    if state.wave.commonest == UNDECIDED:
        state.wave.commonest = _draw_commonest(state)
    return state.wave.commonest


@inline
def color_in(board: Board, cell: Bitboard) -> int:
    return color_at(board, cell) if any_set(cell & board.planes[COLORED]) else NONE
