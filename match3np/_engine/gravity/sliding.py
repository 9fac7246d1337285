"""Pieces sliding into the cells diagonally ahead (rules 31 and 47)."""

from match3np._bitboard.operations import any_set, down, everywhere_if, left, peek, right, rows, up
from match3np._engine import features
from match3np._engine.chance import roll
from match3np._engine.moving import move_few_pieces, move_pieces
from match3np._engine.packed_level import NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST, PackedLevel, uses
from match3np._engine.pieces import loose_pieces
from match3np._engine.state import Board, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._random.streams import RULES, advance, below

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
def _sliders(board: Board, level: PackedLevel, empty: Bitboard, side: int) -> Diagonals:
    """Those that would slide to one side. Each takes its cell before those that come later in reading order."""
    loose, (to_south_east, to_south_west) = loose_pieces(board, level), _unbarred_below(board, level)
    south_east = loose & level.slides[4 * side + SOUTH_EAST] & to_south_east & peek(empty, 1, 1)
    empty &= ~peek(south_east, -1, -1)
    south_west = loose & level.slides[4 * side + SOUTH_WEST] & to_south_west & peek(empty, 1, -1)
    empty &= ~peek(south_west, -1, 1)
    north_east = loose & level.slides[4 * side + NORTH_EAST] & peek(empty & to_south_west, -1, 1)
    empty &= ~peek(north_east, 1, -1)
    north_west = loose & level.slides[4 * side + NORTH_WEST] & peek(empty & to_south_east, -1, -1)
    return south_east, south_west, north_east, north_west


@subroutine
def _slide_any_way(state: State, level: PackedLevel, empty: Bitboard) -> bool:
    sides = 0
    for side in range(2):
        going = _sliders(state.board, level, empty, side)
        sides |= any_set(going[0] | going[1] | going[2] | going[3]) << side
    if sides != 0:
        side = roll(state, RULES, 2) if sides == 3 else sides - 1
        move_pieces(state.board, level, _slid, _sliders(state.board, level, empty, side))
    return sides != 0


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
    going_right &= ~everywhere_if(is_drawn & from_right)
    going_left &= ~everywhere_if(is_drawn & (not from_right))
    move_few_pieces(state.board, level, _slid_down, (going_right, going_left), going_right | going_left)
    return True
