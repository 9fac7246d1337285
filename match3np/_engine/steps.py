"""The matches that each tile would make by a step in each direction, for the whole board at once (rule 8)."""

from typing import NamedTuple

from match3np._basics.jit import inline
from match3np._engine import features
from match3np._engine.bits import down, left, nothing, peek, right, up
from match3np._engine.matches import down_colors, left_colors, same, twice_left_colors, up_colors
from match3np._engine.pieces import Colors
from match3np._engine.state import Rules, uses
from match3np._engine.vectors import Bitboard


class Step(NamedTuple):
    """The tiles whose step in one direction completes a three or a block, by where the other tiles lie."""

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
    w, n, ww, nn = right(e), down(s), peek(ee, 0, -2), peek(ss, -2, 0)
    nw, sw = peek(se, -1, -1), peek(ne, 1, -1)
    east = west = south = north = nothing()
    if uses(rules, features.SQUARE):
        east = ee & ((ne & peek(e, -1, 1)) | (se & peek(e, 1, 1)))
        west = ww & ((nw & peek(w, -1, -1)) | (sw & peek(w, 1, -1)))
        south = ss & ((sw & peek(s, 1, -1)) | (se & peek(s, 1, 1)))
        north = nn & ((nw & peek(n, -1, -1)) | (ne & peek(n, -1, 1)))
    return Steps(
        Step(ee & peek(e, 0, 2), ne & peek(n, -1, 1), ne & se, se & peek(s, 1, 1), east),
        Step(ww & peek(w, 0, -2), nw & peek(n, -1, -1), nw & sw, sw & peek(s, 1, -1), west),
        Step(ss & peek(s, 2, 0), sw & peek(w, 1, -1), sw & se, se & peek(e, 1, 1), south),
        Step(nn & peek(n, -2, 0), nw & peek(w, -1, -1), nw & ne, ne & peek(e, -1, 1), north),
        e,
        s,
    )


@inline
def matching(step: Step) -> Bitboard:
    return step.ahead | step.before | step.between | step.after | step.block


@inline
def matching_swaps(steps: Steps) -> tuple[Bitboard, Bitboard]:
    """The cells whose swap with an unlike piece, to the right and downward, makes a match."""
    across, along = matching(steps.east) | left(matching(steps.west)), matching(steps.south) | up(matching(steps.north))
    return across & ~steps.like_right, along & ~steps.like_below
