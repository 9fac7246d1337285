"""Picking the cells of an effect that has `at` (rule 54)."""

from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.chance import random_cell
from match3np._engine.effects.cues import color_of, effect_of, way_of
from match3np._engine.effects.shapes import shape_from, ways_of
from match3np._engine.goals import needed_cells
from match3np._engine.obstacles.putting import uncovered_plain_tiles
from match3np._engine.obstacles.sheets import cells_of_kinds, cells_with, next_to, sheet_cells
from match3np._engine.packed_level import (
    ALL,
    ALL_CELLS,
    BARE_CELLS,
    BEST_FIRST,
    FREE_CELLS,
    NEAREST_FIRST,
    NEEDED_CELLS,
    NO_SHAPE,
    OBSTACLE_CELLS,
    PLAIN_CELLS,
    TILE_CELLS,
    PackedLevel,
    PackedSet,
)
from match3np._engine.pieces import of_color, plain_tiles, tiles, with_codes
from match3np._engine.random import RULES
from match3np._engine.state import Board, State
from match3np._jit.bitboards.operations import any_set, cell_at, count, everywhere_if, first_index, lowest_bit, nothing
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

_NEEDED_WORTH = 2 * MAX_CELLS  # in obstacles


@inline
def _damageable_cells(board: Board, level: PackedLevel) -> Bitboard:
    cells = nothing()
    for place in range(level.end_walls, level.end_floors):
        if level.sheets[place].traits & features.DAMAGEABLE:
            cells |= sheet_cells(board, level.sheets[place])
    return cells


@inline
def cells_in(state: State, level: PackedLevel, members: PackedSet) -> Bitboard:
    board, words, colors = state.board, members.words, members.colors
    cells = with_codes(board, level, members.specials) | cells_of_kinds(board, level, members.kinds)
    while colors:
        cells, colors = cells | of_color(board, lowest_bit(colors)), colors & (colors - 1)
    if words & NEEDED_CELLS:
        cells |= needed_cells(state, level)
    if words & (FREE_CELLS | BARE_CELLS):
        free = uncovered_plain_tiles(board, level) & ~level.conveyors.sources
        cells |= free & ~cells_with(board, level, features.FLOOR) if words & BARE_CELLS else free
    if words & PLAIN_CELLS:
        cells |= plain_tiles(board, level)
    if words & OBSTACLE_CELLS:
        cells |= _damageable_cells(board, level)
    return (
        cells | (tiles(board, level) & everywhere_if(words & TILE_CELLS != 0)) | everywhere_if(words & ALL_CELLS != 0)
    )


@inline
def _within(board: Board, level: PackedLevel, cells: Bitboard, n_steps: int, enough: Bitboard) -> Bitboard:
    """The cells that so many steps reach, or fewer if those reach any that are `enough`."""
    for _ in range(n_steps):
        wider = cells | (next_to(cells, board, level) & level.frame)
        if any_set(wider & enough) or not any_set(wider ^ cells):
            return wider
        cells = wider
    return cells


@inline
def _footprint(board: Board, level: PackedLevel, cue: int, cell: Bitboard) -> Bitboard:
    """Where the effect would act from this cell, as far as that takes no draw."""
    effect, color, way = effect_of(level, cue), color_of(cue), way_of(cue)
    shape = effect.blast if effect.blast.form != NO_SHAPE else effect.area
    cells = shape_from(board, level, shape, cell, ways_of(shape, way), color, nothing())
    fired = level.specials[effect.fire.code].on_fired
    for number in range(fired.first, fired.end):
        shape = level.effects[number].blast
        if level.effects[number].pick == 0:
            cells |= shape_from(board, level, shape, cell, ways_of(shape, way), color, nothing())
    return cells


@subroutine
def _best(state: State, level: PackedLevel, cue: int, choices: Bitboard, useful: Bitboard) -> Bitboard:
    needed, obstacles = needed_cells(state, level) & useful, _damageable_cells(state.board, level) & useful
    best, most = nothing(), -1
    while any_set(choices):
        cell = cell_at(first_index(choices))
        cells, choices = _footprint(state.board, level, cue, cell), choices ^ cell
        worth = _NEEDED_WORTH * count(cells & needed) + count(cells & obstacles)
        best, most = cell if worth > most else best | cell if worth == most else best, max(worth, most)
    return best


@inline
def pick_cells(
    state: State, level: PackedLevel, cue: int, origin: Bitboard, choices: Bitboard, useful: Bitboard
) -> Bitboard:
    """One of the choices, or all that are left. `useful` are the cells in which the action would do something."""
    board, effect = state.board, effect_of(level, cue)
    if effect.has_of:
        choices &= cells_in(state, level, effect.of)
    if effect.within:
        choices &= _within(board, level, origin, effect.within - 1, nothing())
    for place in range(effect.prefer.first, effect.prefer.end):
        preferred = choices & cells_in(state, level, level.sets[place])
        if any_set(preferred):
            choices = preferred
            break
    if effect.order == NEAREST_FIRST and any_set(choices):
        choices &= _within(board, level, origin, MAX_CELLS, choices & ~origin) & ~origin
    elif effect.order == BEST_FIRST:
        choices = _best(state, level, cue, choices, useful)
    return random_cell(state, RULES, choices) if effect.pick != ALL and any_set(choices) else choices
