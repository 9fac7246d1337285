"""What effects do after a wave's removals and before its fall: become, put, recolor and move (rule 56)."""

import numpy as np

from match3np._engine import features
from match3np._engine.chance import random_bit, random_cell, roll
from match3np._engine.effects.aiming import pick_cells
from match3np._engine.effects.cues import GONE, PICKED, color_for, cue_at, effect_of, number_of, own_cells, take_first
from match3np._engine.effects.moving import movable_pieces, move_piece
from match3np._engine.effects.shapes import area_of
from match3np._engine.goals import is_met
from match3np._engine.obstacles.putting import count_like, lift, put, put_large, room_for
from match3np._engine.obstacles.sheets import sheet_at, stepped
from match3np._engine.packed_level import (
    MAX_EFFECTS,
    MOVES_AHEAD,
    NEEDED_RECIPE,
    NO_MOVE,
    NO_SHAPE,
    NONE,
    OWN_COLOR,
    PLAIN_RECIPE,
    RENEWED_RECIPE,
    PackedChoice,
    PackedEffect,
    PackedLevel,
)
from match3np._engine.pieces import of_color, plain_tiles, set_color
from match3np._engine.random import EXTRAS, RULES
from match3np._engine.state import COLORED, Board, State
from match3np._jit.bitboards.draws import DRAW_BITS
from match3np._jit.bitboards.operations import any_set, cell_at, count, everywhere_if, first_index, nothing, nth_index
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def _needed_recipe(state: State, level: PackedLevel) -> int:
    unmet = 0
    for place in range(level.n_goals):
        unmet |= (level.goals[place].recipe != NONE and not is_met(state, level, level.goals[place])) << place
    return level.goals[random_bit(state, EXTRAS, unmet)].recipe if unmet else PLAIN_RECIPE


@subroutine
def _next_recipe(state: State, level: PackedLevel, choice: PackedChoice) -> int:
    place = choice.options.first
    if choice.is_weighted:
        number = roll(state, EXTRAS, 1 << DRAW_BITS)
        while number >= level.options[place].bound:
            place += 1
    elif choice.options.end > place + 1:
        place += state.memos[choice.memo]
    recipe = level.options[place].recipe
    return _needed_recipe(state, level) if recipe == NEEDED_RECIPE else recipe


@inline
def _go_on(state: State, choice: PackedChoice) -> None:
    n_options = choice.options.end - choice.options.first
    if n_options > 1 and not choice.is_weighted:
        state.memos[choice.memo] = (state.memos[choice.memo] + 1) % n_options


@inline
def is_capped(state: State, level: PackedLevel, effect: PackedEffect, recipe: int) -> bool:
    return effect.at_most > 0 and count_like(state, level, level.recipes[recipe]) >= effect.at_most


@inline
def _is_there(board: Board, level: PackedLevel, cue: int) -> bool:
    """Whether the obstacle whose effect this is still stands."""
    kind = effect_of(level, cue).kind
    return kind != NONE and not cue & GONE and sheet_at(board, level, kind, cell_at(cue)) != NONE


@inline
def _become(state: State, level: PackedLevel, cue: int) -> None:
    board, effect, cells = state.board, effect_of(level, cue), own_cells(level, cue)
    if _is_there(board, level, cue):
        lift(board, level, level.sheets[sheet_at(board, level, effect.kind, cell_at(cue))], cells)
    elif effect.kind != NONE and (effect.gives_way or not (cue & GONE and effect.outlives)):
        return
    recipe = _next_recipe(state, level, effect.becomes)
    _go_on(state, effect.becomes)
    if level.recipes[recipe].traits & features.LARGE:
        put_large(state, level, recipe, cell_at(cue))
        return
    for n in range(count(cells)):
        put(state, level, recipe, cell_at(nth_index(cells, n)), nothing(), True)


@subroutine
def _put_on(state: State, level: PackedLevel, cue: int, cells: Bitboard, recipe: int) -> None:
    """The recipe, unless it is NONE, is that for the first cell."""
    effect, cells = effect_of(level, cue), cells & level.open_cells
    is_drawn = effect.at_most > 0 or effect.put.options.end > effect.put.options.first + 1
    while any_set(cells):
        cell = random_cell(state, RULES, cells) if is_drawn and count(cells) > 1 else cell_at(nth_index(cells, 0))
        recipe = _next_recipe(state, level, effect.put) if recipe == NONE else recipe
        if recipe == RENEWED_RECIPE:
            put(state, level, level.renewed[first_index(cell)], cell, cell, True)
        elif not is_capped(state, level, effect, recipe):
            put(state, level, recipe, cell, nothing(), False)
            _go_on(state, effect.put)
        cells, recipe = cells ^ cell, NONE


@inline
def _new_color(state: State, effect: PackedEffect, cue: int) -> int:
    return color_for(state, cue) if effect.recolor == OWN_COLOR else effect.recolor - 1


@subroutine
def _change_cells(state: State, level: PackedLevel, cue: int, starts: Bitboard, recipe: int) -> None:
    board, effect = state.board, effect_of(level, cue)
    cells = starts if effect.area.form == NO_SHAPE else area_of(state, level, cue, starts)
    if effect.put.options.end > 0:
        _put_on(state, level, cue, cells, recipe)
    if effect.recolor:
        color = _new_color(state, effect, cue)
        set_color(board, cells & board.planes[COLORED] & everywhere_if(color != NONE), max(color, 0))
    if effect.move and (effect.pick != 0 or _is_there(board, level, cue)):
        move_piece(state, level, cue, first_index(starts))


@inline
def _choices(state: State, level: PackedLevel, cue: int, recipe: int) -> Bitboard:
    """The cells in which the first of its changes would do something."""
    board, effect = state.board, effect_of(level, cue)
    if effect.area.form != NO_SHAPE:
        return level.cells
    if recipe != NONE:
        cells = room_for(board, level, recipe)
        is_floor = (
            level.recipes[recipe].traits & features.OBSTACLES == features.FLOOR and not level.recipes[recipe].has_piece
        )
        return cells if effect.has_of or is_floor else cells & plain_tiles(board, level)
    if effect.recolor:
        color = _new_color(state, effect, cue)
        cells = board.planes[COLORED] if effect.has_of else plain_tiles(board, level)
        return nothing() if color == NONE else cells & ~of_color(board, color)
    return movable_pieces(board, level, effect)


@inline
def _next_in_turn(state: State, effect: PackedEffect, cells: Bitboard) -> Bitboard:
    """A piece that moves waits for the one in its way."""
    if NO_MOVE < effect.move < MOVES_AHEAD:
        cells &= ~stepped(cells, (effect.move + 1) & 3)
    return (
        random_cell(state, RULES, cells) if effect.is_order_drawn and count(cells) > 1 else cell_at(nth_index(cells, 0))
    )


@subroutine
def change_picks(state: State, level: PackedLevel, cue: int, origin: Bitboard) -> Bitboard:
    """Gives the cells that it picked."""
    effect, picked = effect_of(level, cue), nothing()
    for _ in range(abs(effect.pick)):
        recipe = _next_recipe(state, level, effect.put) if effect.put.options.end > 0 else NONE
        choices = _choices(state, level, cue, recipe)
        cells = pick_cells(state, level, cue, origin, choices & ~picked, choices)
        if not any_set(cells):
            break
        picked |= cells
        while any_set(cells):
            cell = _next_in_turn(state, effect, cells)
            _change_cells(state, level, cue, cell, recipe)
            cells, recipe = cells ^ cell, NONE
    return picked


@inline
def _change(state: State, level: PackedLevel, cue: int) -> None:
    effect, cells = effect_of(level, cue), own_cells(level, cue)
    if cue & PICKED:
        _change_cells(state, level, cue, cells, NONE)
        return
    if effect.becomes.options.end > 0:
        _become(state, level, cue)
    if effect.pick == 0:
        _change_cells(state, level, cue, cells, NONE)
    elif not effect.strikes:
        change_picks(state, level, cue, cells)


@subroutine
def make_changes(state: State, level: PackedLevel) -> None:
    """Effect by effect, and within one cell by cell."""
    wave = state.wave
    for place in range(wave.n_changes):
        cue = cue_at(wave.changes, place)
        if not (cue & PICKED or _is_there(state.board, level, cue)):
            wave.changes[place] = np.uint32(cue | GONE)
    while wave.n_changes > 0:
        number, cells = MAX_EFFECTS, nothing()
        for place in range(wave.n_changes):
            cue = cue_at(wave.changes, place)
            if number_of(cue) <= number:
                number, cells = number_of(cue), cell_at(cue) | (cells & everywhere_if(number_of(cue) == number))
        cue = take_first(wave.changes, wave.n_changes, _next_in_turn(state, level.effects[number], cells), number)
        wave.n_changes -= 1
        _change(state, level, cue)
