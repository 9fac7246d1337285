"""Pieces falling, sliding, passing portals and leaving by exits (rules 5 and 31)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import (
    above_topmost,
    any_set,
    as_many_top_rows,
    cell_at,
    down,
    everywhere_if,
    left,
    peek,
    right,
    rows,
    up,
)
from match3np._engine import features, goals
from match3np._engine.chance import roll
from match3np._engine.pieces import empty_cells, fixed_pieces, ingredients, loose_pieces, move_pieces, remove_pieces
from match3np._engine.spawning import add_tiles, spawn
from match3np._engine.state import Board, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard
from match3np._random.streams import RULES

MAX_EXIT_STEPS = 10_000
# Levels with cycles are refused on loading, so no fall comes near this.
_MAX_STEPS = 1 << 24


@inline
def _dropped(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, vacated = how
    return plane + (plane & falling) * vacated


@inline
def _fill_from_sky(state: State, rules: Rules, gaps: Bitboard) -> None:
    """Steps 1 and 2 at a stroke, where nothing is in the way: each round closes every column's topmost stretch of gaps.

    Multiplying a column by 2**n moves it n rows down, and n may differ from column to column. As a number, the top n
    rows are 2**n - 1.
    """
    while any_set(gaps):
        above = above_topmost(gaps)
        first = above + rows(1)
        vacated = as_many_top_rows(gaps & ~(gaps + first))
        move_pieces(state.board, rules, _dropped, (above, vacated))
        add_tiles(state, rules, vacated)
        gaps ^= first * vacated


@inline
def _fallen(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, holes = how
    # The addition carries a piece through any holes.
    return (plane & ~falling) | ((down(plane & falling) + holes) & ~holes)


@inline
def _fall_one_cell(board: Board, rules: Rules, empty: Bitboard) -> bool:
    loose, holes = loose_pieces(board, rules), ~rules.cells
    # Spread upward from the empty cells, through loose pieces and holes, in doubling strides.
    passable, undermined = (loose & ~rules.floors) | holes, empty
    undermined |= passable & up(undermined)
    passable &= up(passable)
    undermined |= passable & peek(undermined, 2, 0)
    passable &= peek(passable, 2, 0)
    undermined |= passable & peek(undermined, 4, 0)
    passable &= peek(passable, 4, 0)
    undermined |= passable & peek(undermined, 8, 0)
    falling = undermined & loose
    if not any_set(falling):
        return False
    move_pieces(board, rules, _fallen, (falling, holes))
    return True


@inline
def _teleported(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    entrance, outlet = how
    return (plane & ~entrance) | (outlet & everywhere_if(any_set(plane & entrance)))


@inline
def _pass_portals(board: Board, rules: Rules) -> bool:
    has_moved = False
    for portal in range(rules.n_portals):
        entrance, outlet = cell_at(rules.portal_entrances[portal]), cell_at(rules.portal_outlets[portal])
        if any_set(outlet & empty_cells(board, rules)) and any_set(entrance & loose_pieces(board, rules)):
            move_pieces(board, rules, _teleported, (entrance, outlet))
            has_moved = True
    return has_moved


@inline
def _fall_and_spawn(state: State, rules: Rules, empty: Bitboard) -> bool:
    """Steps 1 and 2, by one cell. Doing both at once comes to the same, unless pieces can fall into a spawner."""
    has_moved = _fall_one_cell(state.board, rules, empty)
    if uses(rules, features.PORTALS):
        has_moved |= _pass_portals(state.board, rules)
    if has_moved and uses(rules, features.FALL_BEFORE_SPAWN):
        return True
    return spawn(state, rules) | has_moved


@inline
def _collect_ingredients(state: State, rules: Rules) -> bool:
    board = state.board
    leaving = ingredients(board) & rules.exits & ~board.locks
    if not any_set(leaving):
        return False
    remove_pieces(board, rules, leaving)
    state.done[goals.INGREDIENTS] += count(leaving)
    state.wave.collected |= leaving
    return True


@inline
def _slid(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    going_right, going_left = how
    return (plane & ~(going_right | going_left)) | down(right(plane & going_right) | left(plane & going_left))


@inline
def _slide(state: State, rules: Rules, empty: Bitboard) -> bool:
    loose = loose_pieces(state.board, rules)
    going_right, going_left = loose & peek(empty, 1, 1), loose & peek(empty, 1, -1)
    if not any_set(going_right | going_left):
        return False
    if any_set(going_right) & any_set(going_left):
        from_left = everywhere_if(roll(state, RULES, 2) == 0)
        going_right, going_left = going_right & from_left, going_left & ~from_left
    move_pieces(state.board, rules, _slid, (going_right, going_left))
    return True


@inline
def settle(state: State, rules: Rules, are_exits_open: bool) -> None:
    """Rule 31."""
    board, n_exit_steps = state.board, 0
    for _ in range(_MAX_STEPS):
        _fill_from_sky(state, rules, empty_cells(board, rules) & rules.sky & above_topmost(fixed_pieces(board, rules)))
        empty = empty_cells(board, rules)
        has_gaps = uses(rules, features.SHELTERED) and any_set(empty)
        if has_gaps and _fall_and_spawn(state, rules, empty):
            continue
        if uses(rules, features.INGREDIENTS) and are_exits_open and _collect_ingredients(state, rules):
            n_exit_steps += 1
            if n_exit_steps == MAX_EXIT_STEPS:
                break
        elif not (has_gaps and uses(rules, features.SLIDE) and _slide(state, rules, empty)):
            return
    state.is_endless = True
