"""New pieces entering the board (rules 6 and 51)."""

from match3np._bitboard.operations import any_set, cell_at, everywhere_if, first_index, nothing, rows, whole_columns
from match3np._engine import features
from match3np._engine.chance import pick_color
from match3np._engine.gravity.drops import drop_on
from match3np._engine.gravity.tile_queue import take_tiles
from match3np._engine.matching.matches import completing_cells, find_matches, matching_colors
from match3np._engine.packed_level import NEW_RUNS, RUNS_BEHIND, PackedLevel, may_use, uses
from match3np._engine.pieces import ColorPlanes, color_at, is_bare, set_color
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._random.streams import EXTRAS


@inline
def add_tiles(state: State, level: PackedLevel, place: int, top_rows: Bitboard) -> None:
    """Put n new tiles from each spawner of a row on down, where its column has n of `top_rows`. The cells are empty."""
    planes, new = state.board.planes, take_tiles(state, level, place, top_rows)
    to_spawners = level.spawner_rows[place].cells if may_use(level, features.HOLES | features.SHELTERED) else rows(1)
    planes[COLOR_0] |= new.bit_0 * to_spawners
    planes[COLOR_1] |= new.bit_1 * to_spawners
    planes[COLOR_2] |= new.bit_2 * to_spawners
    if not is_bare(level):
        planes[COLORED] |= new.present * to_spawners
    if uses(level, features.AVOID_RUNS):
        state.board.extra[level.fresh_plane] |= new.present * to_spawners


@subroutine
def spawn(state: State, level: PackedLevel, vacant: Bitboard) -> None:
    """One piece enters at each of these spawners."""
    lucky = nothing()
    for place in range(level.n_spawner_rows):
        cells, queue = vacant & level.spawner_rows[place].cells, state.queues[place]
        if any_set(cells):
            lucky |= cells & whole_columns((queue.lucky | ~queue.present) & rows(1 << 15))
            add_tiles(state, level, place, rows(1) & whole_columns(cells))
    dropping = (vacant & state.timed_spawners) | (lucky & everywhere_if(uses(level, features.CHANCE_DROPS)))
    if any_set(dropping):
        drop_on(state, level, dropping)


@subroutine
def avoid_runs(state: State, level: PackedLevel) -> None:
    board, previous, refused = state.board, -1, 0
    fresh, board.extra[level.fresh_plane] = board.extra[level.fresh_plane], nothing()
    # This ends, since a new color can make only later tiles offend.
    while True:
        bit_0, bit_1, bit_2, present = matching_colors(board, level)
        colors = ColorPlanes(bit_0, bit_1, bit_2, present & fresh if level.avoided_runs == NEW_RUNS else present)
        among = level.cells if level.avoided_runs == RUNS_BEHIND else fresh
        offending = completing_cells(find_matches(colors, board, level), among, level) & fresh
        if not any_set(offending):
            return
        index = first_index(offending)
        refused = refused * (index == previous) | 1 << color_at(board, cell_at(index))
        previous, color = index, pick_color(state, EXTRAS, level.color_shares, refused)
        if color < 0:
            fresh ^= cell_at(index)
        else:
            set_color(board, cell_at(index), color)
