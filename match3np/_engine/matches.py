"""Runs, 2x2 blocks and chains (rules 2 and 4), by comparing the board with shifted copies of itself."""

from typing import NamedTuple

from match3np._bitboard.operations import any_set, down, left, neighbors, nothing, peek, right, up
from match3np._engine import features
from match3np._engine.pieces import Colors
from match3np._engine.state import MAX_CELLS, Rules, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard


class Matches(NamedTuple):
    row_middles: Bitboard  # the middle cell of every three in a row
    column_middles: Bitboard
    corners: Bitboard  # the top left cell of every block
    in_rows: Bitboard
    in_columns: Bitboard
    cells: Bitboard


@inline
def left_colors(colors: Colors) -> Colors:
    return Colors(left(colors.bit_0), left(colors.bit_1), left(colors.bit_2), left(colors.present))


@inline
def twice_left_colors(colors: Colors) -> Colors:
    bit_0, bit_1, bit_2, present = colors
    return Colors(peek(bit_0, 0, 2), peek(bit_1, 0, 2), peek(bit_2, 0, 2), peek(present, 0, 2))


@inline
def up_colors(colors: Colors) -> Colors:
    return Colors(up(colors.bit_0), up(colors.bit_1), up(colors.bit_2), up(colors.present))


@inline
def down_colors(colors: Colors) -> Colors:
    return Colors(down(colors.bit_0), down(colors.bit_1), down(colors.bit_2), down(colors.present))


@inline
def same(one: Colors, other: Colors) -> Bitboard:
    differ = (one.bit_0 ^ other.bit_0) | (one.bit_1 ^ other.bit_1) | (one.bit_2 ^ other.bit_2)
    return one.present & other.present & ~differ


@inline
def find_matches(colors: Colors, rules: Rules) -> Matches:
    like_right, like_below = same(colors, left_colors(colors)), same(colors, up_colors(colors))
    # Sideways shifts are slow, so as few as possible wait for each other.
    row_starts = like_right & same(colors, twice_left_colors(colors))
    row_middles, column_middles = right(row_starts), like_below & down(like_below)
    in_rows = row_starts | row_middles | peek(row_starts, 0, -2)
    in_columns = column_middles | up(column_middles) | down(column_middles)
    corners, cells = nothing(), in_rows | in_columns
    if uses(rules, features.SQUARE):
        corners = like_right & like_below & up(like_right)
        tops = corners | right(corners)
        cells |= tops | down(tops)
    return Matches(row_middles, column_middles, corners, in_rows, in_columns, cells)


@inline
def chained(colors: Colors, marked: Bitboard) -> Bitboard:
    """The marked cells, with the bent threes that they set off."""
    like_right, like_below = same(colors, left_colors(colors)), same(colors, up_colors(colors))
    for _ in range(MAX_CELLS):
        east, south = like_right & ~(marked | left(marked)), like_below & ~(marked | up(marked))
        west, north = right(east), down(south)
        bends = neighbors(marked) & ((east & west) | (north & south) | ((east | west) & (north | south)))
        if not any_set(bends):
            break
        marked |= bends | right(bends & east) | left(bends & west) | down(bends & south) | up(bends & north)
    return marked
