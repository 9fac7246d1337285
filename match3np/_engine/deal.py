"""Laying tiles so that they make no match: the deal and the shuffle (rules 9 and 10)."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, cell_at, down, first_index, left, peek, right, up
from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import pick_color
from match3np._engine.falling import settle
from match3np._engine.matches import Matches, find_matches
from match3np._engine.moves import list_moves
from match3np._engine.pieces import color_at, colors_of, of_color, plain_tiles, set_color, set_colorless
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Rules, State, uses
from match3np._engine.tile_queue import draw_colors, in_all_lanes
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import copy_into, local_copy
from match3np._jit.vectors import Bitboard
from match3np._random.streams import DEAL, REDRAWS, SHUFFLES

MAX_DEALS = 1000
MAX_SHUFFLES = 100


@inline
def _completing_cells(matches: Matches, dealt: Bitboard, rules: Rules) -> Bitboard:
    """Of every three in a line and every block, the cell that is dealt last."""
    across, along = matches.row_middles, matches.column_middles
    earlier_across, earlier_along = across & ~left(dealt), along & ~up(dealt)
    last = right(across) | earlier_across | left(earlier_across & ~dealt)
    last |= down(along) | earlier_along | up(earlier_along & ~dealt)
    if uses(rules, features.SQUARE):
        third = matches.corners & ~peek(dealt, 1, 1)
        second = third & ~up(dealt)
        last |= peek(matches.corners, -1, -1) | down(third) | right(second) | (second & ~left(dealt))
    return last & dealt


@inline
def _lay_deal(state: State, rules: Rules, attempt: int) -> bool:
    """Every cell gets its first color at once. Only those that complete a match are then visited, in reading order."""
    board, dealt = state.board, rules.dealt
    offered = state.offered
    draw_colors(offered, rules, state.streams[DEAL], in_all_lanes(MAX_SIDE * (attempt + 1) - 1), -1)
    copy_into(board, rules.start)
    board.planes[COLOR_0] |= offered[0] & dealt
    board.planes[COLOR_1] |= offered[1] & dealt
    board.planes[COLOR_2] |= offered[2] & dealt
    board.planes[COLORED] |= dealt
    previous, refused = -1, 0
    for _ in range(MAX_SIDE * MAX_SIDE * MAX_COLORS):
        completing = _completing_cells(find_matches(colors_of(board), rules), dealt, rules)
        if not any_set(completing):
            return True
        index = first_index(completing)
        refused = refused * (index == previous) | 1 << color_at(board, cell_at(index))
        previous, color = index, pick_color(state, REDRAWS, rules.color_shares, refused)
        if color < 0:
            break
        set_color(board, cell_at(index), color)
    return False


@subroutine
def _opening_fall(state: State, rules: Rules) -> None:
    settle(state, rules, False)


@inline
def deal(state: State, rules: Rules) -> bool:
    for attempt in range(MAX_DEALS):
        if _lay_deal(state, rules, attempt):
            if uses(rules, features.STARTS_WITH_GAPS):
                _opening_fall(state, rules)
            if list_moves(state, rules):
                return True
    return False


@inline
def _lay_stock(state: State, rules: Rules, cells: Bitboard) -> bool:
    board, refused = state.board, 0
    set_colorless(board, cells, 0)
    # Each round lays a tile or refuses a color, until none is left to pick.
    while any_set(cells):
        cell, color = cell_at(first_index(cells)), pick_color(state, SHUFFLES, state.stock, refused)
        if color < 0:
            return False
        set_color(board, cell, color)
        if any_set(cell & find_matches(colors_of(board), rules).cells):
            refused |= 1 << color
        else:
            state.stock[color] -= 1
            cells, refused = cells ^ cell, 0
    return True


@subroutine
def shuffle(state: State, rules: Rules) -> bool:
    original, cells = local_copy(state.board), plain_tiles(state.board, rules)
    for _ in range(MAX_SHUFFLES):
        for color in range(MAX_COLORS):
            state.stock[color] = count(cells & of_color(original, color))
        if _lay_stock(state, rules, cells) and list_moves(state, rules):
            state.n_shuffles += 1
            return True
    copy_into(state.board, original)
    return False
