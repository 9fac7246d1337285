"""The matches that each tile would make by a step in each direction, for the whole board at once (rule 8)."""

from typing import NamedTuple

from match3np._bitboard.operations import down, left, nothing, peek, right, up
from match3np._engine import features
from match3np._engine.matches import down_colors, left_colors, same, twice_left_colors, up_colors
from match3np._engine.pieces import Colors
from match3np._engine.state import Rules, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard


class Step(NamedTuple):
    """The swaps in which the tile that steps in one direction completes a three or a block, by where the others lie.

    A swap is named by its left or upper cell.
    """

    ahead: Bitboard
    before: Bitboard  # both above, or both to the left, of where it lands
    between: Bitboard
    after: Bitboard
    block: Bitboard


class Steps(NamedTuple):
    east: Step
    west: Step
    south: Step
    north: Step
    like_right: Bitboard
    like_below: Bitboard


@inline
def find_steps(colors: Colors, rules: Rules) -> Steps:
    # Compass points name the cells that are like the one there: `ne` is one up and one right, `ee` two right.
    from_east, from_south = left_colors(colors), up_colors(colors)
    e, s = same(colors, from_east), same(colors, from_south)
    ee, ss = same(colors, twice_left_colors(colors)), same(colors, up_colors(from_south))
    se, ne = same(colors, up_colors(from_east)), same(colors, down_colors(from_east))
    # Every term is one shift of those six, since shifts that wait for each other are what takes the time.
    sw, ne_below, se_above, ww, nn = peek(ne, 1, -1), up(ne), down(se), right(ee), down(ss)
    east = west = south = north = nothing()
    if uses(rules, features.SQUARE):
        east = ee & ((ne & peek(e, -1, 1)) | (se & peek(e, 1, 1)))
        west = ww & ((se_above & peek(e, -1, -1)) | (ne_below & peek(e, 1, -1)))
        south = ss & ((sw & peek(s, 1, -1)) | (se & peek(s, 1, 1)))
        north = nn & ((right(se) & peek(s, -1, -1)) | (ne_below & peek(s, -1, 1)))
    return Steps(
        Step(ee & peek(e, 0, 2), ne & peek(s, -2, 1), ne & se, se & peek(s, 1, 1), east),
        Step(ww & peek(e, 0, -2), se_above & peek(s, -2, 0), se_above & ne_below, ne_below & up(s), west),
        Step(ss & peek(s, 2, 0), sw & peek(e, 1, -2), sw & se, se & peek(e, 1, 1), south),
        Step(nn & peek(s, -2, 0), right(se) & peek(e, 0, -2), right(se) & ne_below, ne_below & left(e), north),
        e,
        s,
    )


@inline
def matching(step: Step) -> Bitboard:
    return step.ahead | step.before | step.between | step.after | step.block


@inline
def matching_swaps(steps: Steps) -> tuple[Bitboard, Bitboard]:
    """The cells whose swap with an unlike piece, to the right and downward, makes a match."""
    across, along = matching(steps.east) | matching(steps.west), matching(steps.south) | matching(steps.north)
    return across & ~steps.like_right, along & ~steps.like_below
