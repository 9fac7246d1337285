"""Pieces that go other ways than straight down: by portals, turned gravity and conveyors (rules 31, 47 and 48)."""

from match3np._engine import features
from match3np._engine.obstacles.sheets import review_covers, walled_on
from match3np._engine.packed_level import THROUGH_WALLS, PackedLevel, Route, Shift, uses
from match3np._engine.pieces import are_mere_colors, colors_of, loose_pieces
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, DOWN, LEFT, N_PLANES, RIGHT, SPECIAL_0, UP, Board
from match3np._jit.bitboards.operations import (
    BY_COLUMNS,
    FROM_BOTTOM,
    FROM_RIGHT,
    any_set,
    nothing,
    pick_columns,
    rotated,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard


@inline
def _shifted(cells: Bitboard, shift: Shift) -> Bitboard:
    return rotated(pick_columns(cells, shift.source_columns), shift.factors)


@inline
def _forward(cells: Bitboard, shift: Shift) -> Bitboard:
    return _shifted(cells, shift) & shift.targets


@inline
def _backward(cells: Bitboard, shift: Shift) -> Bitboard:
    return rotated(pick_columns(cells, shift.target_columns), shift.back_factors) & shift.sources


@inline
def led_to(cells: Bitboard, route: Route) -> Bitboard:
    targets = nothing()
    for place in range(route.n_shifts):
        targets |= _forward(cells, route.shifts[place])
    return targets


@inline
def _carried(plane: Bitboard, route: Route, movers: Bitboard) -> Bitboard:
    return (plane & ~movers) | led_to(plane & movers, route)


@inline
def _carry_sparse(planes: Row[Bitboard], first: int, end: int, route: Route, movers: Bitboard) -> None:
    """For planes that seldom hold any of the movers."""
    for plane in range(first, end):
        if any_set(planes[plane] & movers):
            planes[plane] = _carried(planes[plane], route, movers)


@subroutine
def _carry(board: Board, level: PackedLevel, route: Route, movers: Bitboard, end_plane: int) -> None:
    planes, (bit_0, bit_1, bit_2, present) = board.planes, colors_of(board)
    if end_plane > level.end_carried or not are_mere_colors(board, level, movers):
        _carry_sparse(planes, SPECIAL_0, N_PLANES, route, movers)
        _carry_sparse(board.extra, level.first_carried, end_plane, route, movers)
    new_0, new_1, new_2, new_present = bit_0 & ~movers, bit_1 & ~movers, bit_2 & ~movers, present & ~movers
    for place in range(route.n_shifts):
        shift = route.shifts[place]
        landing = _forward(movers, shift)
        new_0 |= _shifted(bit_0, shift) & landing
        new_1 |= _shifted(bit_1, shift) & landing
        new_2 |= _shifted(bit_2, shift) & landing
        new_present |= _shifted(present, shift) & landing
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2], planes[COLORED] = new_0, new_1, new_2, new_present


@inline
def _way_in_turn(turn: int, order: int) -> int:
    """The way that a piece goes, if its cell is the first, second, ... in this order of the four around its target."""
    along, across = UP if order & FROM_BOTTOM else DOWN, LEFT if order & FROM_RIGHT else RIGHT
    is_across = (turn == 1 or turn == 2) != (order & BY_COLUMNS != 0)
    return (across if is_across else along) ^ (turn & 2)


@inline
def _pulled(board: Board, level: PackedLevel, shift: Shift, takers: Bitboard) -> Bitboard:
    if uses(level, features.WALL) and shift.way != THROUGH_WALLS:
        return _backward(takers & ~walled_on(board, shift.way ^ 2), shift) & ~walled_on(board, shift.way)
    return _backward(takers, shift)


@subroutine
def fall_by_route(board: Board, level: PackedLevel, takers: Bitboard, order: int) -> bool:
    """Each of these empty cells takes a piece, and so does each cell that this leaves empty. Tells whether any did."""
    loose, movers, falls = loose_pieces(board, level), nothing(), level.falls
    while any_set(takers & falls.targets):
        pulled = nothing()
        for turn in range(4 if falls.has_rivals else 1):
            for place in range(falls.n_shifts):
                shift = falls.shifts[place]
                if not falls.has_rivals or shift.way & 3 == _way_in_turn(turn, order):
                    taken = _pulled(board, level, shift, takers) & loose
                    if falls.has_rivals:
                        takers &= ~_forward(taken, shift)
                    pulled |= taken
        takers, movers = pulled, movers | pulled
    if not any_set(movers):
        return False
    _carry(board, level, level.falls, movers, level.end_carried)
    return True


@subroutine
def turn_conveyors(board: Board, level: PackedLevel) -> None:
    route = level.conveyors
    _carry(board, level, route, route.sources, level.end_conveyed)
    if level.end_conveyed > level.end_carried or uses(level, features.WIDE):
        board.barriers.fixed = _carried(board.barriers.fixed, route, route.sources)
        review_covers(board, level)
