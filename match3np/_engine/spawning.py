"""New pieces entering the board (rules 6 and 32)."""

import numpy as np

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, cell_at, nothing, rows, whole_columns
from match3np._core.cells import MAX_COLORS
from match3np._engine import features, goals
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    INGREDIENT_BITS,
    STRIPED_ROW,
    SWIRL_BITS,
    WRAPPED,
    empty_cells,
    is_bare,
    primed,
    set_color,
    set_colorless,
    set_kind,
)
from match3np._engine.state import ALL, COLOR_0, COLOR_1, COLOR_2, COLORED, Rules, Spawner, State, uses
from match3np._engine.tile_queue import reset_queue, take_tiles
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._level.layout import DROP_NAMES
from match3np._random.streams import DROPS, TILES, draw

_INGREDIENT, _SWIRL, _STRIPED, _WRAPPED, _COLOR_BOMB, _FISH, _PLAIN = range(len(DROP_NAMES) + 1)
_GOAL_FOR_DROP = (goals.INGREDIENTS, goals.SWIRLS, *range(goals.STRIPED_FIRED, goals.FISH_FIRED + 1))


@inline
def reset_spawners(state: State, rules: Rules) -> None:
    reset_queue(state)
    if uses(rules, features.OWN_SPAWNERS):
        for spawner in range(rules.n_spawners):
            state.n_spawned[spawner] = np.uint32(0)


@inline
def add_tiles(state: State, rules: Rules, top_rows: Bitboard) -> None:
    """Put n new tiles in the top n cells of each column that has n of `top_rows`. Those cells are empty."""
    planes, new = state.board.planes, take_tiles(state, rules, top_rows)
    past_holes = rules.spawner_cells if uses(rules, features.HOLES) else rows(1)
    planes[COLOR_0] |= new.bit_0 * past_holes
    planes[COLOR_1] |= new.bit_1 * past_holes
    planes[COLOR_2] |= new.bit_2 * past_holes
    if not is_bare(rules):
        planes[COLORED] |= new.present * past_holes


@inline
def _choose_drop(state: State, rules: Rules, spawner: Spawner, k: int) -> int:
    number, drop = draw(state.streams[DROPS], spawner.lane, k), 0
    while drop < _PLAIN and number >= spawner.drop_bounds[drop]:
        drop += 1
    if drop == _PLAIN:
        return _PLAIN
    also = primed(state.board) if drop == _WRAPPED else nothing()
    n_in_play = count(goals.subject_of(state.board, _GOAL_FOR_DROP[drop]) | also)
    is_capped = spawner.caps[drop] != ALL and n_in_play >= spawner.caps[drop]
    are_enough = (
        drop == _INGREDIENT and 0 < rules.amounts[goals.INGREDIENTS] <= n_in_play + state.done[goals.INGREDIENTS]
    )
    return _PLAIN if is_capped or are_enough else drop


@inline
def _spawn_at(state: State, rules: Rules, spawner: Spawner, k: int) -> None:
    board, cell, drop = state.board, cell_at(spawner.index), _choose_drop(state, rules, spawner, k)
    if drop <= _SWIRL:
        set_colorless(board, cell, INGREDIENT_BITS if drop == _INGREDIENT else SWIRL_BITS)
        return
    if drop != _PLAIN:
        set_kind(board, cell, (STRIPED_ROW + k % 2, WRAPPED, COLOR_BOMB, FISH)[drop - _STRIPED])
        if drop == _COLOR_BOMB or uses(rules, features.COLORLESS):
            return
    number, color = draw(state.streams[TILES], spawner.lane, k), 0
    for bound in range(MAX_COLORS - 1):
        color += number >= spawner.color_bounds[bound]
    set_color(board, cell, color)


@subroutine
def _spawn_one_by_one(state: State, rules: Rules, vacant: Bitboard) -> None:
    for spawner in range(rules.n_spawners):
        if any_set(vacant & cell_at(rules.spawners[spawner].index)):
            k = int(state.n_spawned[spawner])
            _spawn_at(state, rules, rules.spawners[spawner], k)
            state.n_spawned[spawner] = np.uint32(k + 1)


@inline
def spawn(state: State, rules: Rules) -> bool:
    """One piece enters at each spawner whose cell is empty. Tells whether any did."""
    vacant = rules.spawner_cells & empty_cells(state.board, rules)
    if not any_set(vacant):
        return False
    if uses(rules, features.OWN_SPAWNERS):
        _spawn_one_by_one(state, rules, vacant)
    else:
        add_tiles(state, rules, rows(1) & whole_columns(vacant))
    return True
