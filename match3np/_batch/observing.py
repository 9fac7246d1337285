"""What a player can see of each game in a batch, as arrays. Policies and environments both get this."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from match3np._bitboard.byte_rows import store_row
from match3np._bitboard.counting import count, nth_index
from match3np._bitboard.operations import cell_at, down, nothing, rows, up_by
from match3np._core.cells import COLOR_NAMES, MAX_COLORS
from match3np._engine import goals
from match3np._engine.pieces import COLOR_BOMB, STRIPED_ROW, ingredients, of_color, of_kind, swirls
from match3np._engine.state import LIVE, N_DIRECTIONS, Rules, State, rules_in, state_in
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard
from match3np._packing.actions import action_at
from match3np._packing.packing import Memory

_FLAG_NAMES = (
    *COLOR_NAMES,
    *("striped_row", "striped_column", "wrapped", "fish", "color_bomb"),
    *("hole", "lock", "stone", "chocolate", "swirl", "ingredient"),
    *("exit", "spawner", "portal_entrance", "portal_outlet", "needed"),
)
PLANE_NAMES = (*_FLAG_NAMES, "crate_layers", "jelly_layers")
_N_FLAGS, _FIRST_OTHER = len(_FLAG_NAMES), _FLAG_NAMES.index("hole")


class Flags(Struct):
    """Room for the planes that hold only 0 and 1."""

    planes: Annotated[Row[Bitboard], _N_FLAGS]


_flags_in = viewer(Flags)


@inline
def _gather_flags(flags: Flags, state: State, rules: Rules) -> None:
    board = state.board
    for color in range(MAX_COLORS):
        flags.planes[color] = of_color(board, color)
    for kind in range(STRIPED_ROW, COLOR_BOMB + 1):
        flags.planes[MAX_COLORS + kind - STRIPED_ROW] = of_kind(board, kind)
    entrances = outlets = needed = nothing()
    for portal in range(rules.n_portals):
        entrances |= cell_at(rules.portal_entrances[portal])
        outlets |= cell_at(rules.portal_outlets[portal])
    for position in range(rules.n_goals):
        needed |= goals.needed_by(state, rules, rules.goals[position]) & rules.cells
    pieces = (~rules.cells, board.locks, rules.stones, board.chocolate, swirls(board), ingredients(board))
    for offset, cells in enumerate((*pieces, rules.exits, rules.spawner_cells, entrances, outlets, needed)):
        flags.planes[_FIRST_OTHER + offset] = cells


@inline
def _bit(cells: Bitboard, row: int) -> Bitboard:
    return up_by(cells, row) & rows(1)


@kernel
def write_planes(states: Memory, memory: Memory, room: Memory, flat: NDArray[np.uint8]) -> None:
    rules, flags, at = rules_in(memory, 0), _flags_in(room, 0), 0
    n_rows, n_cols = rules.n_rows, rules.n_cols
    for slot in range(len(states)):
        state = state_in(states, slot)
        _gather_flags(flags, state, rules)
        for plane in range(_N_FLAGS):
            cells = flags.planes[plane]
            for row in range(n_rows):
                store_row(flat, at, _bit(cells, row))
                at += n_cols
        crates, jelly = state.board.crates, state.board.jelly
        for ones, twos, fours in ((crates[0], crates[1], crates[2]), (jelly[0], jelly[1], nothing())):
            for row in range(n_rows):
                store_row(flat, at, _bit(ones, row) | down(_bit(twos, row) | down(_bit(fours, row))))
                at += n_cols


@kernel
def write_masks(states: Memory, memory: Memory, masks: NDArray[np.bool_]) -> None:
    for slot in range(len(states)):
        state = state_in(states, slot)
        for direction in range(N_DIRECTIONS if state.end == LIVE else 0):
            cells = state.legal[direction]
            for n in range(count(cells)):
                masks[slot, action_at(nth_index(cells, n), direction, rules_in(memory, 0))] = True


@kernel
def write_progress(states: Memory, memory: Memory, codes: NDArray[np.int64], progress: NDArray[Any]) -> None:
    for slot in range(len(states)):
        for position in range(len(codes)):
            progress[slot, position] = goals.progress_of(state_in(states, slot), rules_in(memory, 0), codes[position])
