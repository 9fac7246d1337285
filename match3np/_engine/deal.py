"""Laying tiles so that they make no match: the deal and the shuffle (rules 9 and 10)."""

from match3np._bitboard.counting import count
from match3np._bitboard.draws import in_all_lanes
from match3np._bitboard.operations import any_set, cell_at, first_index
from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import pick_color
from match3np._engine.gravity.tile_queue import draw_colors
from match3np._engine.matching.matches import completing_cells, matches_on
from match3np._engine.matching.moves import list_moves_by_call
from match3np._engine.obstacles.barriers import review_barriers
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import color_at, colors_of, copy_board, of_color, plain_tiles, set_color, set_colorless
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._random.streams import DEAL, REDRAWS, SHUFFLES

MAX_DEALS = 1000
MAX_SHUFFLES = 100


@inline
def lay_deal(state: State, level: PackedLevel, attempt: int) -> bool:
    """Every cell gets its first color at once. Only those that complete a match are then visited, in reading order."""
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
    previous, refused = -1, 0
    for _ in range(MAX_SIDE * MAX_SIDE * MAX_COLORS):
        completing = completing_cells(matches_on(board, level), dealt, level)
        if not any_set(completing):
            return True
        index = first_index(completing)
        refused = refused * (index == previous) | 1 << color_at(board, cell_at(index))
        previous, color = index, pick_color(state, REDRAWS, level.color_shares, refused)
        if color < 0:
            break
        set_color(board, cell_at(index), color)
    return False


@inline
def _lay_stock(state: State, level: PackedLevel, cells: Bitboard) -> bool:
    board, refused = state.board, 0
    set_colorless(board, cells, 0)
    # Each round lays a tile or refuses a color, until none is left to pick.
    while any_set(cells):
        cell, color = cell_at(first_index(cells)), pick_color(state, SHUFFLES, state.stock, refused)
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
def shuffle(state: State, level: PackedLevel) -> bool:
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
