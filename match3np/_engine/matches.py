"""Runs, 2x2 blocks and chains (rules 2 and 4), by comparing the board with shifted copies of itself."""

from collections.abc import Callable
from typing import NamedTuple

from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.chance import pick_color, random_cell
from match3np._engine.obstacles.sheets import next_to
from match3np._engine.packed_level import PackedLevel, may_use, uses
from match3np._engine.pieces import ColorPlanes, color_at, colors_of, is_bare, set_color
from match3np._engine.state import Board, State
from match3np._jit.bitboards.operations import any_set, down, left, nothing, peek, right, up
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


class Matches(NamedTuple):
    row_middles: Bitboard  # the middle cell of every three in a row
    column_middles: Bitboard
    corners: Bitboard  # the top left cell of every block
    in_rows: Bitboard
    in_columns: Bitboard
    cells: Bitboard


@inline
def left_colors(colors: ColorPlanes) -> ColorPlanes:
    return ColorPlanes(left(colors.bit_0), left(colors.bit_1), left(colors.bit_2), left(colors.present))


@inline
def twice_left_colors(colors: ColorPlanes) -> ColorPlanes:
    bit_0, bit_1, bit_2, present = colors
    return ColorPlanes(peek(bit_0, 0, 2), peek(bit_1, 0, 2), peek(bit_2, 0, 2), peek(present, 0, 2))


@inline
def up_colors(colors: ColorPlanes) -> ColorPlanes:
    return ColorPlanes(up(colors.bit_0), up(colors.bit_1), up(colors.bit_2), up(colors.present))


@inline
def down_colors(colors: ColorPlanes) -> ColorPlanes:
    return ColorPlanes(down(colors.bit_0), down(colors.bit_1), down(colors.bit_2), down(colors.present))


@inline
def same(one: ColorPlanes, other: ColorPlanes) -> Bitboard:
    differ = (one.bit_0 ^ other.bit_0) | (one.bit_1 ^ other.bit_1) | (one.bit_2 ^ other.bit_2)
    return one.present & other.present & ~differ


@inline
def matching_colors(board: Board, level: PackedLevel) -> ColorPlanes:
    """The colors of the tiles that can be in a match."""
    bit_0, bit_1, bit_2, present = colors_of(board)
    return ColorPlanes(
        bit_0, bit_1, bit_2, present & ~board.barriers.hidden if may_use(level, features.HIDES) else present
    )


@inline
def _likes(colors: ColorPlanes, board: Board, level: PackedLevel) -> tuple[Bitboard, Bitboard]:
    """The tiles that are next to one of their color: on their right, and below."""
    like_right, like_below = same(colors, left_colors(colors)), same(colors, up_colors(colors))
    if may_use(level, features.WALL):
        return like_right & ~board.barriers.wall_right, like_below & ~board.barriers.wall_below
    return like_right, like_below


@inline
def matches_among(colors: ColorPlanes, board: Board, level: PackedLevel) -> Matches:
    """The board gives only its walls, so that a bot can try other colors on it."""
    like_right, like_below = _likes(colors, board, level)
    # Sideways shifts are slow. A bare level has no other work to do while one waits for another.
    row_starts = like_right & (same(colors, twice_left_colors(colors)) if is_bare(level) else left(like_right))
    row_middles, column_middles = right(row_starts), like_below & down(like_below)
    in_rows = row_starts | row_middles | peek(row_starts, 0, -2)
    in_columns = column_middles | up(column_middles) | down(column_middles)
    corners, cells = nothing(), in_rows | in_columns
    if uses(level, features.SQUARE):
        corners = like_right & like_below & up(like_right)
        if may_use(level, features.WALL):
            corners &= left(like_below)
        tops = corners | right(corners)
        cells |= tops | down(tops)
    return Matches(row_middles, column_middles, corners, in_rows, in_columns, cells)


@inline
def matches_on(board: Board, level: PackedLevel) -> Matches:
    return matches_among(matching_colors(board, level), board, level)


@inline
def _spread(cells: Bitboard, joined_right: Bitboard, joined_below: Bitboard) -> Bitboard:
    cells |= right(cells & joined_right) | (left(cells) & joined_right)
    return cells | down(cells & joined_below) | (up(cells) & joined_below)


@inline
def groups_of(matches: Matches, cells: Bitboard) -> Bitboard:
    """The whole groups (rule 14) that these matched cells are in."""
    corners = matches.corners
    joined_right = matches.row_middles | left(matches.row_middles) | corners | down(corners)
    joined_below = matches.column_middles | up(matches.column_middles) | corners | right(corners)
    for _ in range(MAX_CELLS):
        # Most groups are whole after three steps, so the loop's end is easy to predict.
        before = _spread(_spread(cells, joined_right, joined_below), joined_right, joined_below)
        cells = _spread(before, joined_right, joined_below)
        if not any_set(cells ^ before):
            break
    return cells


@subroutine
def chained(board: Board, level: PackedLevel, marked: Bitboard) -> Bitboard:
    """The marked cells, with the bent threes that they set off."""
    like_right, like_below = _likes(matching_colors(board, level), board, level)
    for _ in range(MAX_CELLS):
        east, south = like_right & ~(marked | left(marked)), like_below & ~(marked | up(marked))
        west, north = right(east), down(south)
        bends = next_to(marked, board, level) & ((east & west) | (north & south) | ((east | west) & (north | south)))
        if not any_set(bends):
            break
        marked |= bends | right(bends & east) | left(bends & west) | down(bends & south) | up(bends & north)
    return marked


Offenders = Callable[[Board, PackedLevel, Bitboard], Bitboard]


@inline
def recolor(state: State, level: PackedLevel, stream: int, free: Bitboard, offenders: Offenders) -> bool:
    """Change the free tiles that offend (rules 9 and 51). Tells whether each found a color that fits."""
    board, cell, refused, all_fit = state.board, nothing(), 0, True
    # This ends, since a tile that is let go is no longer free, or has made only tiles after it offend.
    while True:
        offending = offenders(board, level, free) & free
        if not any_set(offending):
            return all_fit
        if not any_set(offending & cell):
            cell, refused = random_cell(state, stream, offending), 0
        refused |= 1 << color_at(board, cell)
        color = pick_color(state, stream, level.color_weights, refused)
        if color < 0:
            free, all_fit = free ^ cell, False
        else:
            set_color(board, cell, color)


@inline
def pending_matches(state: State) -> Matches:
    seen = state.pending
    return Matches(seen.row_middles, seen.column_middles, seen.corners, seen.in_rows, seen.in_columns, seen.cells)
