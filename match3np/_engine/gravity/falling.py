"""The steps of a fall, and slides into the cells diagonally ahead (rules 5, 31 and 47)."""

from match3np._engine import features
from match3np._engine.chance import roll
from match3np._engine.gravity.passing import pass_through
from match3np._engine.gravity.shifts import fall_by_route
from match3np._engine.gravity.spawning import add_tiles, avoid_runs, dropping_spawners, review_timed_drops, spawn
from match3np._engine.obstacles.sheets import note_all_losses, sheet_cells, total
from match3np._engine.packed_level import NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST, PackedLevel, may_use, uses
from match3np._engine.pieces import empty_cells, held, loose_pieces, move_few_pieces, move_pieces, remove_pieces
from match3np._engine.random import RULES, advance, below
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._jit.bitboards.operations import (
    BY_COLUMNS,
    N_ORDERS,
    above_topmost,
    any_set,
    as_many_top_rows,
    count,
    down,
    everywhere_if,
    left,
    nothing,
    peek,
    right,
    rows,
    up,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

Diagonals = tuple[Bitboard, Bitboard, Bitboard, Bitboard]


@inline
def _unbarred_below(board: Board, level: PackedLevel) -> tuple[Bitboard, Bitboard]:
    """The cells from which walls leave a way to the south-east, and to the south-west."""
    if not uses(level, features.WALL):
        return rows(-1), rows(-1)
    east, south = board.barriers.wall_right, board.barriers.wall_below
    west = right(east)
    return ~((south | up(east)) & (east | left(south))), ~((south | up(west)) & (west | right(south)))


@inline
def _slid_down(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    going_right, going_left = how
    return (plane & ~(going_right | going_left)) | down(right(plane & going_right) | left(plane & going_left))


@inline
def _slid(plane: Bitboard, how: Diagonals) -> Bitboard:
    south_east, south_west, north_east, north_west = how
    landed = down(right(plane & south_east) | left(plane & south_west))
    landed |= up(right(plane & north_east) | left(plane & north_west))
    return (plane & ~(south_east | south_west | north_east | north_west)) | landed


@inline
def _wanted_cells(board: Board, level: PackedLevel, empty: Bitboard, side: int) -> Diagonals:
    """The cells that pieces would slide into on one side, by the way that they would go."""
    loose, (to_south_east, to_south_west) = loose_pieces(board, level), _unbarred_below(board, level)
    return (
        empty & peek(loose & level.slides[4 * side + SOUTH_EAST] & to_south_east, -1, -1),
        empty & peek(loose & level.slides[4 * side + SOUTH_WEST] & to_south_west, -1, 1),
        empty & peek(loose & level.slides[4 * side + NORTH_EAST], 1, -1) & to_south_west,
        empty & peek(loose & level.slides[4 * side + NORTH_WEST], 1, 1) & to_south_east,
    )


@inline
def _turn_of(diagonal: int, order: int) -> int:
    """Where its start comes in this order, among the four corners of its end. Its bits are those of an order."""
    corner = diagonal ^ (order & 3)
    return corner >> 1 | (corner & 1) << 1 if order & BY_COLUMNS else corner


@inline
def _won(wanted: Diagonals, diagonal: int, order: int) -> Bitboard:
    cells = wanted[diagonal]
    for rival in range(4):
        cells &= ~(wanted[rival] & everywhere_if(_turn_of(rival, order) < _turn_of(diagonal, order)))
    return cells


@subroutine
def _slide_any_way(state: State, level: PackedLevel, empty: Bitboard) -> bool:
    sides, order = 0, state.fall_order
    for side in range(2):
        wanted = _wanted_cells(state.board, level, empty, side)
        sides |= any_set(wanted[0] | wanted[1] | wanted[2] | wanted[3]) << side
    if sides == 0:
        return False
    wanted = _wanted_cells(state.board, level, empty, roll(state, RULES, 2) if sides == 3 else sides - 1)
    south_east, south_west = peek(_won(wanted, SOUTH_EAST, order), 1, 1), peek(_won(wanted, SOUTH_WEST, order), 1, -1)
    north_east, north_west = peek(_won(wanted, NORTH_EAST, order), -1, 1), peek(_won(wanted, NORTH_WEST, order), -1, -1)
    move_pieces(state.board, level, _slid, (south_east, south_west, north_east, north_west))
    return True


@inline
def slide(state: State, level: PackedLevel, empty: Bitboard) -> bool:
    """Tells whether any piece slid."""
    if uses(level, features.TURNED):
        return _slide_any_way(state, level, empty)
    loose, (to_right, to_left) = loose_pieces(state.board, level), _unbarred_below(state.board, level)
    going_right = loose & level.slides[SOUTH_EAST] & to_right & peek(empty, 1, 1)
    going_left = loose & level.slides[4 + SOUTH_WEST] & to_left & peek(empty, 1, -1)
    if not any_set(going_right | going_left):
        return False
    # The draw is made either way and kept only if it is needed, which spares the processor a guess.
    is_drawn, key = any_set(going_right) & any_set(going_left), advance(state.streams[RULES])
    state.streams[RULES] = key if is_drawn else state.streams[RULES]
    from_right = below(key, 2) == 1
    if uses(level, features.TRACE) and is_drawn and state.script.is_on:
        from_right = roll(state, RULES, 2) == 1
    going_right &= ~everywhere_if(is_drawn & from_right)
    going_left &= ~everywhere_if(is_drawn & (not from_right))
    move_few_pieces(state.board, level, _slid_down, (going_right, going_left), going_right | going_left)
    return True


MAX_EXIT_STEPS = 10_000
# Levels with cycles are refused on loading, so no fall comes near this.
_MAX_STEPS = 1 << 24


@inline
def _dropped(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, vacated = how
    return plane + (plane & falling) * vacated


@inline
def _stops(board: Board, level: PackedLevel) -> Bitboard:
    """The cells at which the sky ends."""
    barriers = board.barriers
    stops = barriers.fixed | held(board, level)
    if may_use(level, features.WALL):
        stops |= down(barriers.wall_below) & ~level.spawner_cells
    if may_use(level, features.MOVING):
        stops |= board.planes[COLOR_1] & ~(board.planes[COLOR_0] | board.planes[COLORED])
    return stops


@inline
def _fill_from_sky(state: State, level: PackedLevel, place: int, sky: Bitboard, gaps: Bitboard) -> None:
    """Steps 1 and 2 at a stroke, where nothing is in the way: each round closes every column's topmost stretch of gaps.

    Multiplying a column by 2**n moves it n rows down, and n may differ from column to column. As a number, the top n
    rows are 2**n - 1.
    """
    while any_set(gaps):
        above = above_topmost(gaps)
        first = above + rows(1)
        vacated = as_many_top_rows(gaps & ~(gaps + first))
        falling = above & sky if may_use(level, features.SHELTERED) else above
        move_pieces(state.board, level, _dropped, (falling, vacated))
        add_tiles(state, level, place, vacated)
        gaps ^= first * vacated


@inline
def _fill_open_columns(state: State, level: PackedLevel, empty: Bitboard, dropping: Bitboard) -> Bitboard:
    """Wherever spawners can give plain tiles, with nothing in the way. Gives all cells under such an open sky."""
    if not may_use(level, features.SHELTERED):
        _fill_from_sky(state, level, 0, level.spawner_rows[0].sky, empty & level.spawner_rows[0].sky)
        return level.cells
    stops, skies = _stops(state.board, level) | dropping, nothing()
    for place in range(level.n_sky_rows):
        sky = level.spawner_rows[place].sky
        sky &= above_topmost(stops & sky)
        _fill_from_sky(state, level, place, sky, empty & sky)
        skies |= sky
    return skies


@inline
def _fallen(plane: Bitboard, how: tuple[Bitboard, Bitboard]) -> Bitboard:
    falling, holes = how
    # The addition carries a piece through any holes.
    return (plane & ~falling) | ((down(plane & falling) + holes) & ~holes)


@inline
def _fall_one_cell(board: Board, level: PackedLevel, empty: Bitboard) -> bool:
    loose, holes, unpropped = loose_pieces(board, level), ~level.cells, ~level.ledges
    if may_use(level, features.WALL):
        unpropped &= ~board.barriers.wall_below
    if not any_set((down(loose & unpropped) + (holes & unpropped)) & empty):
        return False
    # Spread upward from the empty cells, through loose pieces and holes, in doubling strides.
    passable, undermined = (loose | holes) & unpropped, empty
    undermined |= passable & up(undermined)
    passable &= up(passable)
    undermined |= passable & peek(undermined, 2, 0)
    passable &= peek(passable, 2, 0)
    undermined |= passable & peek(undermined, 4, 0)
    passable &= peek(passable, 4, 0)
    undermined |= passable & peek(undermined, 8, 0)
    falling = undermined & loose
    move_few_pieces(board, level, _fallen, (falling, holes), falling)
    return True


@inline
def _fall_and_spawn(state: State, level: PackedLevel, empty: Bitboard, sky: Bitboard, dropping: Bitboard) -> bool:
    """Steps 1 and 2, by one cell. For most spawners, doing both at once comes to the same."""
    board, has_moved = state.board, False
    if not uses(level, features.TURNED) and _fall_one_cell(board, level, empty):
        has_moved, empty = True, empty_cells(board, level)
    if may_use(level, features.PORTALS | features.TURNED) and any_set(empty & level.falls.targets):
        has_moved |= fall_by_route(board, level, empty, state.fall_order)
        empty = empty_cells(board, level)
    vacant = level.spawner_cells & empty & ~sky
    if not any_set(vacant):
        return has_moved
    if has_moved and uses(level, features.FALL_BEFORE_SPAWN):
        vacant &= ~(level.patient_spawners | dropping)
        if not any_set(vacant):
            return True
    spawn(state, level, vacant)
    return True


@subroutine
def _let_out(state: State, level: PackedLevel, leaving: Bitboard) -> None:
    board = state.board
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        if sheet.traits & features.EXITS:
            n_layers = total(board, sheet.layers, leaving)
            note_all_losses(state, sheet, count(leaving & sheet_cells(board, sheet)), n_layers, n_layers)
    remove_pieces(board, level, leaving)
    state.wave.collected |= leaving
    state.wave.n_collected += count(leaving)
    review_timed_drops(state, level)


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
    if uses(level, features.TURNED):
        state.fall_order = roll(state, RULES, N_ORDERS)
    if uses(level, features.TIMED_DROPS):
        review_timed_drops(state, level)
    for _ in range(_MAX_STEPS):
        empty = empty_cells(state.board, level)
        dropping = dropping_spawners(state, level, empty)
        sky = _fill_open_columns(state, level, empty, dropping)
        empty &= ~sky
        has_gaps = may_use(level, features.SHELTERED) and any_set(empty)
        if has_gaps and _fall_and_spawn(state, level, empty, sky, dropping):
            continue
        if has_gaps and uses(level, features.PASSABLE) and pass_through(state, level, empty):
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
