"""The steps of a fall (rules 5 and 31)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import (
    above_topmost,
    any_set,
    as_many_top_rows,
    down,
    everywhere_if,
    nothing,
    peek,
    rows,
    up,
)
from match3np._engine import features
from match3np._engine.gravity.drops import dropping_spawners, review_drops
from match3np._engine.gravity.routes import fall_by_route
from match3np._engine.gravity.sliding import slide
from match3np._engine.gravity.spawning import add_tiles, avoid_runs, spawn
from match3np._engine.obstacles.sheets import cells_of, note_losses, total
from match3np._engine.packed_level import PackedLevel, SpawnerRow, may_use, uses
from match3np._engine.pieces import empty_cells, held, loose_pieces, move_pieces, remove_pieces
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

MAX_EXIT_STEPS = 10_000
# Levels with cycles are refused on loading, so no fall comes near this.
_MAX_STEPS = 1 << 24


@inline
def _dropped(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, vacated = how
    return plane + (plane & falling) * vacated


@inline
def _open_sky(state: State, level: PackedLevel, row: SpawnerRow, dropping: Bitboard) -> Bitboard:
    """The cells that these spawners can fill with plain tiles, with nothing in the way."""
    if not may_use(level, features.SHELTERED):
        return row.sky
    board, barriers = state.board, state.board.barriers
    stops = barriers.fixed | barriers.held | dropping | (down(barriers.wall_below) & ~row.cells)
    if may_use(level, features.MOVING):
        stops |= board.planes[COLOR_1] & ~(board.planes[COLOR_0] | board.planes[COLORED])
    return row.sky & above_topmost(stops & row.sky)


@inline
def _fill_from_sky(state: State, level: PackedLevel, place: int, sky: Bitboard) -> None:
    """Steps 1 and 2 at a stroke, where nothing is in the way: each round closes every column's topmost stretch of gaps.

    Multiplying a column by 2**n moves it n rows down, and n may differ from column to column. As a number, the top n
    rows are 2**n - 1.
    """
    gaps = empty_cells(state.board, level) & sky
    while any_set(gaps):
        above = above_topmost(gaps)
        first = above + rows(1)
        vacated = as_many_top_rows(gaps & ~(gaps + first))
        falling = above & sky if may_use(level, features.SHELTERED) else above
        move_pieces(state.board, level, _dropped, (falling, vacated))
        add_tiles(state, level, place, vacated)
        gaps ^= first * vacated


@inline
def _fallen(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, holes = how
    # The addition carries a piece through any holes.
    return (plane & ~falling) | ((down(plane & falling) + holes) & ~holes)


@inline
def _fall_one_cell(board: Board, level: PackedLevel, empty: Bitboard) -> bool:
    loose, holes = loose_pieces(board, level), ~level.cells
    # Spread upward from the empty cells, through loose pieces and holes, in doubling strides.
    passable, undermined = (loose | holes) & ~(level.ledges | board.barriers.wall_below), empty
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
    move_pieces(board, level, _fallen, (falling, holes))
    return True


@inline
def _fall_and_spawn(state: State, level: PackedLevel, empty: Bitboard, sky: Bitboard, dropping: Bitboard) -> bool:
    """Steps 1 and 2, by one cell. For most spawners, doing both at once comes to the same."""
    board = state.board
    has_moved = not uses(level, features.TURNED) and _fall_one_cell(board, level, empty)
    if uses(level, features.PORTALS | features.TURNED) and any_set(empty_cells(board, level) & level.falls.targets):
        has_moved |= fall_by_route(board, level, empty_cells(board, level))
    vacant = level.spawner_cells & empty_cells(board, level) & ~sky
    if uses(level, features.FALL_BEFORE_SPAWN):
        vacant &= ~((level.patient_spawners | dropping) & everywhere_if(has_moved))
    if not any_set(vacant):
        return has_moved
    spawn(state, level, vacant)
    return True


@subroutine
def _let_out(state: State, level: PackedLevel, leaving: Bitboard) -> None:
    board = state.board
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        if sheet.traits & features.EXITS:
            n_layers = total(board, sheet.layers, leaving)
            note_losses(state, sheet, count(leaving & cells_of(board, sheet)), n_layers, n_layers)
    remove_pieces(board, level, leaving)
    state.wave.collected |= leaving
    review_drops(state, level)


@inline
def _take_exits(state: State, level: PackedLevel) -> bool:
    planes = state.board.planes
    leaving = planes[COLOR_2] & ~planes[COLORED] & level.exits & ~held(state.board, level)
    if not any_set(leaving):
        return False
    _let_out(state, level, leaving)
    return True


@inline
def settle(state: State, level: PackedLevel, are_exits_open: bool) -> None:
    """Let all pieces come to rest."""
    n_exit_steps, is_cut_off = 0, True
    if uses(level, features.DROPS):
        review_drops(state, level)
    for _ in range(_MAX_STEPS):
        sky, dropping = nothing(), dropping_spawners(state, level)
        for place in range(level.n_sky_rows if may_use(level, features.SHELTERED) else 1):
            own_sky = _open_sky(state, level, level.spawner_rows[place], dropping)
            _fill_from_sky(state, level, place, own_sky)
            sky |= own_sky
        empty = empty_cells(state.board, level)
        has_gaps = may_use(level, features.SHELTERED) and any_set(empty)
        if has_gaps and _fall_and_spawn(state, level, empty, sky, dropping):
            continue
        if uses(level, features.EXITS) and are_exits_open and _take_exits(state, level):
            n_exit_steps += 1
            if n_exit_steps == MAX_EXIT_STEPS:
                break
        elif not (has_gaps and uses(level, features.SLIDE) and slide(state, level, empty)):
            is_cut_off = False
            break
    if is_cut_off:
        state.is_endless = True
    if uses(level, features.AVOID_RUNS):
        avoid_runs(state, level)
