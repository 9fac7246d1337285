"""Pieces that go other ways than straight down: by portals, turned gravity and conveyors (rules 31, 47 and 48)."""

from match3np._bitboard.operations import any_set, nothing, pick_columns, rotated
from match3np._engine import features
from match3np._engine.moving import are_mere_colors
from match3np._engine.obstacles.barriers import review_covers, walled_on
from match3np._engine.packed_level import THROUGH_WALLS, PackedLevel, Route, Shift, uses
from match3np._engine.pieces import colors_of, loose_pieces
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, KIND_0, N_PLANES, Board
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
        _carry_sparse(planes, KIND_0, N_PLANES, route, movers)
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


@subroutine
def fall_by_route(board: Board, level: PackedLevel, takers: Bitboard) -> bool:
    """Each of these empty cells takes a piece, and so does each cell that this leaves empty. Tells whether any did."""
    loose, movers = loose_pieces(board, level), nothing()
    while any_set(takers & level.falls.targets):
        pulled = nothing()
        for place in range(level.falls.n_shifts):
            shift = level.falls.shifts[place]
            if uses(level, features.WALL) and shift.way != THROUGH_WALLS:
                entered = takers & ~walled_on(board, (shift.way + 2) & 3)
                taken = _backward(entered, shift) & loose & ~walled_on(board, shift.way)
            else:
                taken = _backward(takers, shift) & loose
            if shift.has_rivals:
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
    if level.end_conveyed > level.end_carried:
        board.barriers.fixed = _carried(board.barriers.fixed, route, route.sources)
        review_covers(board, level)
