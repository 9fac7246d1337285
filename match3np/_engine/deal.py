"""Laying tiles so that they make no match: the deal and the shuffle (rules 9 and 10)."""

from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import pick_color, roll
from match3np._engine.gravity.spawning import draw_colors
from match3np._engine.matches import matches_on, recolor
from match3np._engine.moves import list_moves_by_call
from match3np._engine.obstacles.sheets import review_barriers
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import colors_of, copy_board, of_color, plain_tiles, set_color, set_colorless
from match3np._engine.random import DEAL, REDRAWS, SHUFFLES
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._jit.bitboards.draws import in_all_lanes
from match3np._jit.bitboards.operations import N_ORDERS, any_set, count, first_cell
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

MAX_DEALS = 1000
MAX_SHUFFLES = 100


@inline
def _matched(board: Board, level: PackedLevel, free: Bitboard) -> Bitboard:
    return matches_on(board, level).cells


@inline
def lay_deal(state: State, level: PackedLevel, attempt: int) -> bool:
    """Every cell gets its first color at once. Only those that are in a match are then visited."""
    board, dealt = state.board, level.dealt
    offered, state.offered.n_drawn = state.offered.colors, in_all_lanes(MAX_SIDE * (attempt + 1) - 1)
    draw_colors(state.offered, level, level.deal_row, state.streams[DEAL], -1)
    copy_board(board, level.start, level)
    if uses(level, features.OBSTACLES):
        review_barriers(board, level)
    board.planes[COLOR_0] |= offered[0] & dealt
    board.planes[COLOR_1] |= offered[1] & dealt
    board.planes[COLOR_2] |= offered[2] & dealt
    board.planes[COLORED] |= dealt
    return recolor(state, level, REDRAWS, dealt, _matched) or not any_set(_matched(board, level, dealt) & dealt)


@inline
def _lay_stock(state: State, level: PackedLevel, cells: Bitboard) -> bool:
    board, refused, order = state.board, 0, roll(state, SHUFFLES, N_ORDERS)
    set_colorless(board, cells, 0)
    # Each round lays a tile or refuses a color, until none is left to pick.
    while any_set(cells):
        cell, color = first_cell(cells, order), pick_color(state, SHUFFLES, state.stock, refused)
        if color < 0:
            return False
        set_color(board, cell, color)
        if any_set(cell & matches_on(board, level).cells):
            refused |= 1 << color
        else:
            state.stock[color] -= 1
            cells, refused = cells ^ cell, 0
    return True


@subroutine
def shuffle_board(state: State, level: PackedLevel) -> bool:
    board = state.board
    (bit_0, bit_1, bit_2, present), cells = colors_of(board), plain_tiles(board, level)
    for _ in range(MAX_SHUFFLES):
        for color in range(MAX_COLORS):
            state.stock[color] = count(cells & of_color(board, color))
        if _lay_stock(state, level, cells) and list_moves_by_call(state, level):
            state.n_shuffles += 1
            return True
        board.planes[COLOR_0], board.planes[COLOR_1], board.planes[COLOR_2] = bit_0, bit_1, bit_2
        board.planes[COLORED] = present
    return False
